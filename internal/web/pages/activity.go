package pages

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

const (
	chartDays     = 30
	eventsPerPage = 50
)

type activityData struct {
	Project  *store.Project
	Filter   store.Filter
	Filters  []*form.Field
	Filtered bool
	*store.Page
	Chart view.Chart
	// Addresses, each with the filters.
	Newest, Older, JSON, CSV string
}

// activityQuery gives the filters that are set.
func activityQuery(v *visit.Visit) url.Values {
	query := url.Values{}
	for _, key := range []string{"q", "project", "environment", "agent", "verdict", "effect"} {
		if value := strings.TrimSpace(v.Form.Get(key)); value != "" {
			query.Set(key, value)
		}
	}
	return query
}

func activityFilter(query url.Values) store.Filter {
	return store.Filter{
		Search: query.Get("q"), Project: strings.ToLower(query.Get("project")), Environment: query.Get("environment"),
		Agent: query.Get("agent"), Verdict: query.Get("verdict"), Effect: query.Get("effect"),
	}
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
	query, slug := activityQuery(v), v.PathValue("project")
	filter := activityFilter(query)
	filter.Project, filter.BeforeID, filter.Limit = cmp.Or(strings.ToLower(slug), filter.Project), v.Field("before"), eventsPerPage
	page, journalErr := v.Store.Journal(v.Context(), filter)
	days, daysErr := v.Store.Days(v.Context(), filter.Project, chartDays)
	if err := cmp.Or(journalErr, daysErr); err != nil {
		return err
	}
	data := activityData{
		Project: project, Filter: filter, Filtered: len(query) > 0, Page: page, Chart: view.NewChart(days),
		Filters: []*form.Field{
			suggest("project", "Project", filter.Project, page.Events, func(e *store.Event) string { return e.Project }),
			suggest("environment", "Environment", filter.Environment, page.Events, func(e *store.Event) string { return e.Environment }),
			suggest("agent", "Agent", filter.Agent, page.Events, func(e *store.Event) string { return e.Agent }),
			form.Select("verdict", "Verdict", filter.Verdict, form.Choices("Any verdict", policy.VerdictNames...)),
			form.Select("effect", "Effect", filter.Effect, form.Choices("Any effect", policy.EffectNames[policy.Read:]...)),
		},
		Newest: with(v.URL.EscapedPath(), query, "", ""),
		Older:  with(v.URL.EscapedPath(), query, "before", strconv.FormatInt(page.Next, 10)),
		JSON:   with("/activity/export.json", query, "project", slug),
		CSV:    with("/activity/export.csv", query, "project", slug),
	}
	if project != nil {
		data.Filters = data.Filters[1:]
	}
	return v.Watch("activity", titled("Activity", project), data)
}

// suggest makes a filter that offers the names on this page. Listing every project or agent would make its cost grow with them.
func suggest(name, label, value string, events []store.Event, of func(*store.Event) string) *form.Field {
	seen := map[string]bool{}
	for i := range events {
		seen[of(&events[i])] = true
	}
	delete(seen, "")
	field := form.Text(name, label, value).Like(label)
	field.Prose, field.Choices = true, form.Choices("", slices.Sorted(maps.Keys(seen))...)
	return field
}

func event(v *visit.Visit) error {
	e, err := v.Store.Event(v.Context(), v.Number("id"))
	if err != nil {
		return err
	}
	return v.Watch("event", "Event "+strconv.FormatInt(e.ID, 10), e)
}
