package pages

import (
	"cmp"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

const (
	chartDays     = 30
	maxChartDays  = 92
	eventsPerPage = 50
)

type activityData struct {
	Project       *store.Project
	Search        *form.Field
	Filters, More []*form.Field
	// Filtered is set when any filter is, and MoreFiltered when one of More is.
	Filtered, MoreFiltered, Paged bool
	*store.Page
	store.Tally
	Chart view.Chart
	// Addresses, each with the filters.
	Newest, Older, JSON, CSV string
}

func with(address string, query url.Values, key, value string) string {
	query = maps.Clone(query)
	if value != "" {
		query.Set(key, value)
	}
	return strings.TrimSuffix(address+"?"+query.Encode(), "?")
}

func activity(v *visit.Visit) error {
	project, err := projectOf(v)
	if err != nil {
		return err
	}
	chosen, err := chooseEvents(v)
	if err != nil {
		return err
	}
	filter, query, slug := chosen.Filter, chosen.query, v.PathValue("project")
	filter.Project, filter.BeforeID, filter.Limit = strings.ToLower(cmp.Or(slug, filter.Project)), v.Field("before"), eventsPerPage
	data := activityData{Project: project, Filtered: len(query) > 0, Paged: filter.BeforeID != 0}
	if data.Page, err = v.Store.Journal(v.Context(), filter); err != nil {
		return err
	}
	if data.Filtered {
		data.Tally, err = v.Store.Tally(v.Context(), filter, daysCharted(filter))
	} else {
		data.Days, err = v.Store.Days(v.Context(), filter.Project, chartDays)
	}
	if err != nil {
		return err
	}
	fields := chosen.fields(data.Events)
	data.Chart, data.Search, data.Filters, data.More = view.NewChart(data.Days), fields[0], fields[1:filtersInView], fields[filtersInView:]
	if project != nil {
		data.Filters = data.Filters[1:]
	}
	data.MoreFiltered = slices.ContainsFunc(data.More, func(field *form.Field) bool { return field.Value != "" })
	data.Newest, data.Older = with(v.URL.EscapedPath(), query, "", ""), with(v.URL.EscapedPath(), query, "before", strconv.FormatInt(data.Next, 10))
	data.JSON, data.CSV = with("/activity/export.json", query, "project", slug), with("/activity/export.csv", query, "project", slug)
	return v.Show("activity", titled("Activity", project), data)
}

// daysCharted has the chart span a filter's days, or as many of the last ones as fit.
func daysCharted(filter store.Filter) int {
	if filter.Since.IsZero() {
		return chartDays
	}
	last := time.Now()
	if !filter.Until.IsZero() && filter.Until.Before(last) {
		last = filter.Until.Add(-12 * time.Hour) // noon, which no change of the clocks moves to another day
	}
	return min(max(1, int(math.Ceil(last.Sub(filter.Since).Hours()/24))), maxChartDays)
}

func event(v *visit.Visit) error {
	e, err := v.Store.Event(v.Context(), v.Number("id"))
	if err != nil {
		return err
	}
	return v.Show("event", "Event "+strconv.FormatInt(e.ID, 10), e)
}
