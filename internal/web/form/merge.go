package form

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"relaybay/internal/web/legible"
)

// wasPrefix names each field's hidden twin, which holds the stored value that the person started from.
const wasPrefix = "was."

// Change is a field that someone else has changed since the person loaded the form.
type Change struct {
	Label, Before, After string
	// Clash is set when the person has typed a third value there.
	Clash bool
}

// Read takes in what was posted, over the stored values that the form was made with. A field that the person left alone
// keeps what is stored now, so that a stale form puts nothing back. What changed under them is listed in Changes.
func (f *Form) Read(posted url.Values) {
	text := func(name string) string { return strings.Join(posted[name], "\n") }
	hasTwins := slices.ContainsFunc(f.Fields, func(field *Field) bool { return posted.Has(wasPrefix + field.Name) })
	for _, field := range f.Fields {
		stored, typed, was := field.Value, text(field.Name), text(wasPrefix+field.Name)
		field.stored = &stored
		// A browser leaves a disabled field out of what it posts.
		if field.same(typed, stored) || field.Disabled && !posted.Has(field.Name) {
			continue
		}
		touched := !hasTwins || !field.same(typed, was)
		if touched {
			field.Value = tidy(typed)
		}
		if hasTwins && !field.same(was, stored) {
			f.Changes = append(f.Changes, Change{field.Label, field.Wording(tidy(was)), field.Wording(stored), touched})
		}
	}
}

// ForgetStored makes a posted form one that started from nothing, so that all of it counts as typed.
func ForgetStored(posted url.Values) {
	maps.DeleteFunc(posted, func(name string, _ []string) bool { return strings.HasPrefix(name, wasPrefix) })
}

// Stored gives the value that the store has, whatever was posted.
func (f *Field) Stored() string {
	if f.stored != nil {
		return *f.stored
	}
	return f.Value
}

func tidy(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

// same compares two values as they come back from a page, where ticks have no order.
func (f *Field) same(a, b string) bool {
	lines := func(value string) []string {
		lines := strings.Split(legible.Text(tidy(value)), "\n")
		if f.Control == Ticks {
			slices.Sort(lines)
		}
		return lines
	}
	return slices.Equal(lines(a), lines(b))
}

// Wording gives a value as its control puts it.
func (f *Field) Wording(value string) string {
	if i := slices.IndexFunc(f.Choices, func(c Choice) bool { return c.Value == value && c.Label != "" }); i >= 0 {
		return f.Choices[i].Label
	}
	return value
}
