package browser

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

func TestActivityFiltersPagesAndExports(t *testing.T) {
	d := serve(world(t))
	events := make([]spool.Event, store.MaxPage+5)
	for i := range events {
		events[i] = spool.Event{
			Type: spool.LiveAction, At: time.Now().Add(time.Duration(i-len(events)) * time.Second), Project: "acme-shop",
			Environment: "production", Command: spooled.Text(fmt.Sprintf("read number %d.", i)), Effect: policy.Read,
		}
	}
	_, err := spool.Append(home.Dir(d.Data), events...)
	testkit.Must(t, err)
	d.judges(scale, "warn")
	v := d.owner()

	for _, query := range []string{"verdict=warn", "effect=write", "q=REPLICAS", "agent=session-0b0e7c1e", "project=acme-shop&verdict=warn"} {
		v.get("/activity?" + query).shows(scale).lacks("read number")
	}
	for _, query := range []string{"project=other", "environment=staging", "q=%22unbalanced", "verdict=nonsense"} {
		v.get("/activity?" + query).shows("Nothing matches")
	}
	first := v.get(shop+"/activity?verdict=pass").shows("pass 1,005", "warn 0", "1,005 matches", "number 1004.", "number 955.").lacks("number 954.")
	older := regexp.MustCompile(`rel="next" href="([^"]*)"`).FindStringSubmatch(first.body)[1]
	v.get(html.UnescapeString(older)).shows("number 954.").lacks("number 955.", "--replicas")

	var exported []store.Event
	testkit.Must(t, json.Unmarshal([]byte(v.get("/activity/export.json?verdict=pass").body), &exported))
	if len(exported) != len(events) || exported[len(events)-1].Command != "read number 0." {
		t.Errorf("exported %d of %d events", len(exported), len(events))
	}
	testkit.Must(t, json.Unmarshal([]byte(v.get("/activity/export.json?verdict=warn").body), &exported))
	v.get(fmt.Sprintf("/activity/%d", exported[0].ID)).shows(scale, "would run on acme-prod", "Deciding rule kubectl.scale")
	v.get("/activity/999999").is(http.StatusNotFound)
}

func TestExportedFormulaStaysText(t *testing.T) {
	d := serve(world(t))
	starts := []string{"=1", "+1", "-1", "@SUM", " =1", "\t=1"}
	for _, start := range starts {
		d.judges(start+"; "+scale, "warn")
	}
	rows, err := csv.NewReader(strings.NewReader(d.owner().get("/activity/export.csv?verdict=warn").body)).ReadAll()
	if err != nil || len(rows) != 1+len(starts) || rows[0][8] != "text" {
		t.Fatalf("%q, %v", rows, err)
	}
	for _, row := range rows[1:] {
		if !strings.HasPrefix(row[8], "'") || !strings.HasSuffix(row[8], scale) {
			t.Errorf("a spreadsheet would run %q", row[8])
		}
	}
}

// unattended plays a spawned agent's client: it shows the call in ~/call.json to the hook, and prints ~/said.jsonl.
const unattended = `for session; do :; done; cat >/dev/null
sed "s/` + testkit.SessionID + `/$session/; s/toolu_/toolu_$$/" "$HOME/call.json" | relaybay-hook >"$HOME/answer.json"
cat "$HOME/said.jsonl"`

func (d *dashboard) scriptAgent(command, says string) {
	call, callErr := json.Marshal(d.ToolCall(testkit.Case{Command: command}))
	said, saidErr := json.Marshal(says)
	if callErr != nil || saidErr != nil {
		d.T.Fatal(callErr, saidErr)
	}
	d.StandIn("claude", unattended)
	d.Write("~/call.json", string(call))
	d.Write("~/said.jsonl", `{"type":"assistant","message":{"content":[{"type":"text","text":`+string(said)+"}]}}\n")
}

func TestMarkupFromAgentsIsShownAsText(t *testing.T) {
	d := serve(world(t))
	var planted []string
	markup := func(field string) string {
		planted = append(planted, `"></textarea><xmp `+field+`>`)
		return planted[len(planted)-1]
	}
	d.propose("production", markup("reason"), map[string]any{
		"notes": markup("notes"), "paths": []string{markup("path")},
		"kubectl": []map[string]any{{"context": markup("context"), "notes": markup("entry-notes")}},
		"link":    []map[string]any{{"url": "https://logs.example/" + markup("url"), "kind": markup("kind")}},
		"cloud":   []map[string]any{{"provider": "x", "id": "javascript:alert(1)", "secret": map[string]string{"vault": markup("vault")}}},
	})
	d.CLI("inbox", "accept", "1", "--yes")
	d.propose("production", markup("waiting-reason"), map[string]any{"notes": markup("waiting-notes")})
	d.Show(testkit.Case{Command: scale + " # \u202e" + markup("command"), Cwd: "<xmp dir>"})
	d.Send(d.ToolCall(testkit.Case{Command: scale}).With("agent_id", markup("subagent")).With("agent_type", markup("agent-type")))
	d.Show(testkit.Case{Tool: "mcp__live-db__<xmp tool>", Input: json.RawMessage(`{"sql":"<xmp input>"}`)})
	d.scriptAgent("kubectl --context acme-prod delete ns shop # "+markup("approval"), markup("output"))
	d.CLI("spawn", "helper", markup("prompt"))
	d.settle()
	d.CLI("agent", "task", "helper", "start", markup("task"))
	d.CLI("agent", "send", "helper", markup("follow-up"))
	d.settle()

	var everything strings.Builder
	for _, p := range d.owner().crawl() {
		if strings.HasPrefix(p.header.Get("Content-Type"), "text/html") {
			everything.WriteString(p.lacks("<xmp", `href="javascript`, "\u202e").text())
		}
	}
	for _, text := range append(planted, "<xmp dir>", "<xmp tool>", `\u202e`, "javascript:alert(1)") {
		if !strings.Contains(everything.String(), text) {
			t.Errorf("no page shows %s", text)
		}
	}
}
