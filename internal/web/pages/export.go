package pages

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

// exportPatience is how long a browser may take over each page of an export, however many there are.
const exportPatience = 30 * time.Second

// export streams every event that the filters choose, a page at a time.
func export(v *visit.Visit, name, contentType, opening string, write func(*store.Event) error, closing func() error) error {
	chosen, err := chooseEvents(v)
	if err != nil {
		return err
	}
	filter := chosen.Filter
	filter.Limit = store.MaxPage
	page, err := v.Store.Journal(v.Context(), filter)
	if err != nil {
		return err
	}
	v.Writer.Header().Set("Content-Type", contentType)
	v.Writer.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	_, err = io.WriteString(v.Writer, opening)
	for err == nil {
		err = http.NewResponseController(v.Writer).SetWriteDeadline(time.Now().Add(exportPatience))
		for i := 0; i < len(page.Events) && err == nil; i++ {
			err = write(&page.Events[i])
		}
		filter.BeforeID = page.Next
		if err != nil || page.Next == 0 {
			break
		}
		page, err = v.Store.Journal(v.Context(), filter)
	}
	if err != nil || closing() != nil {
		panic(http.ErrAbortHandler) // a broken download, rather than a short file that looks whole
	}
	return nil
}

func exportJSON(v *visit.Visit) error {
	encoder, separator := json.NewEncoder(v.Writer), ""
	return export(v, "relaybay-activity.json", "application/json", "[\n", func(e *store.Event) error {
		if _, err := io.WriteString(v.Writer, separator); err != nil {
			return err
		}
		separator = ","
		return encoder.Encode(e)
	}, func() error {
		_, err := io.WriteString(v.Writer, "]\n")
		return err
	})
}

const csvHeader = "id,at,type,project,environment,agent,task,by,text,capability,effect,verdict,outcome,route,rule,level,layer,reveals,statement\n"

func exportCSV(v *visit.Visit) error {
	rows := csv.NewWriter(v.Writer)
	return export(v, "relaybay-activity.csv", "text/csv; charset=utf-8", csvHeader, func(e *store.Event) error {
		cells := []string{
			strconv.FormatInt(e.ID, 10), e.At.UTC().Format(time.RFC3339), string(e.Type), e.Project, e.Environment, e.Agent, e.Task,
			e.By, e.Text(), string(e.Capability), e.Effect, e.Verdict, string(e.Outcome), e.Route, e.Rule, string(e.Level), string(e.Layer),
			strconv.FormatBool(e.Reveals), e.Statement,
		}
		for i := range cells {
			cells[i] = asText(cells[i])
		}
		return rows.Write(cells)
	}, func() error {
		rows.Flush()
		return rows.Error()
	})
}

// asText keeps a spreadsheet from running a cell as a formula. Some ignore leading space, and some take full-width signs.
func asText(cell string) string {
	trimmed := strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	if strings.IndexAny(trimmed, "=+-@＝＋－＠") == 0 {
		return "'" + cell
	}
	return cell
}
