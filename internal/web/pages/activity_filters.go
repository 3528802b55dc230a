package pages

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"relaybay/internal/client/adapters"
	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// eventFilter is one parameter of Activity and of its exports.
type eventFilter struct {
	field *form.Field
	// apply narrows a store's filter to a value that is not empty.
	apply func(f *store.Filter, value string) error
	// of, for a filter that takes a name, gives an event's. The names on the page are suggested:
	// listing every project or agent would make its cost grow with them.
	of func(*store.Event) string
}

// The first few filters are always in view, and the rest under "More filters".
const filtersInView = 5

func eventFilters() []eventFilter {
	text := func(field *form.Field, into func(*store.Filter) *string) eventFilter {
		return eventFilter{field: field, apply: func(f *store.Filter, value string) error { *into(f) = value; return nil }}
	}
	name := func(key, label string, into func(*store.Filter) *string, of func(*store.Event) string) eventFilter {
		filter := text(form.Text(key, label, "").Like(label), into)
		filter.field.Prose, filter.of = true, of
		return filter
	}
	menu := func(key, label string, choices []string, into func(*store.Filter) *string) eventFilter {
		return text(form.Select(key, label, "", form.Choices("Any "+strings.ToLower(label), choices...)), into)
	}
	outcomes := texts([]store.Outcome{store.Ran, store.Failed, store.Blocked, store.NotRun})
	return []eventFilter{
		text(form.Text("q", "Search", ""), func(f *store.Filter) *string { return &f.Search }),
		name("project", "Project", func(f *store.Filter) *string { return &f.Project }, func(e *store.Event) string { return e.Project }),
		name("environment", "Environment",
			func(f *store.Filter) *string { return &f.Environment }, func(e *store.Event) string { return e.Environment }),
		name("agent", "Agent", func(f *store.Filter) *string { return &f.Agent }, func(e *store.Event) string { return e.Agent }),
		menu("verdict", "Verdict", policy.VerdictNames, func(f *store.Filter) *string { return &f.Verdict }),
		menu("effect", "Effect", policy.EffectNames[policy.Read:], func(f *store.Filter) *string { return &f.Effect }),
		menu("outcome", "Outcome", outcomes, func(f *store.Filter) *string { return (*string)(&f.Outcome) }),
		{
			field: form.Select("reveals", "Secrets", "", []form.Choice{{Label: "Any call"}, {Value: "true", Label: "Reveals a live secret"}}),
			apply: func(f *store.Filter, value string) error { f.Reveals = value != "false"; return nil },
		},
		dayFilter("since", "From", func(f *store.Filter, day time.Time) { f.Since = day }),
		dayFilter("until", "To", func(f *store.Filter, day time.Time) { f.Until = day.AddDate(0, 0, 1) }),
		menu("client", "Client", adapters.Names(), func(f *store.Filter) *string { return &f.Client }),
		name("person", "Person", func(f *store.Filter) *string { return &f.Person }, func(e *store.Event) string { return e.Person }),
		name("machine", "Machine", func(f *store.Filter) *string { return &f.Machine }, func(e *store.Event) string { return e.Machine }),
	}
}

func dayFilter(key, label string, apply func(*store.Filter, time.Time)) eventFilter {
	return eventFilter{field: form.Date(key, label), apply: func(f *store.Filter, value string) error {
		day, err := time.ParseInLocation(time.DateOnly, value, time.Local)
		if err != nil {
			return config.Problems{{Field: key, Message: "must be a day, such as 2026-03-31"}}
		}
		apply(f, day)
		return nil
	}}
}

// chosenEvents is the filters that a request sets.
type chosenEvents struct {
	store.Filter
	query   url.Values
	filters []eventFilter
}

func chooseEvents(v *visit.Visit) (chosenEvents, error) {
	chosen := chosenEvents{query: url.Values{}, filters: eventFilters()}
	for _, filter := range chosen.filters {
		if value := strings.TrimSpace(v.Form.Get(filter.field.Name)); value != "" {
			chosen.query.Set(filter.field.Name, value)
			filter.field.Value = value
			if err := filter.apply(&chosen.Filter, value); err != nil {
				return chosen, err
			}
		}
	}
	return chosen, nil
}

// fields gives the filters' fields, with the names in a page of events as suggestions.
func (c chosenEvents) fields(events []store.Event) (fields []*form.Field) {
	for _, filter := range c.filters {
		if filter.of != nil {
			seen := map[string]bool{}
			for i := range events {
				seen[filter.of(&events[i])] = true
			}
			delete(seen, "")
			filter.field.Choices = form.Choices("", slices.Sorted(maps.Keys(seen))...)
		}
		fields = append(fields, filter.field)
	}
	return fields
}
