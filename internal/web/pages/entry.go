package pages

import (
	"slices"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// entryRow is one line of an access map.
type entryRow struct {
	store.Entry
	Label, Headline, Notes, Address string
	Details                         []detail
	// Last is set on the last entry of its kind.
	Last bool
}

type detail struct{ Label, Value string }

func entryRows(env *store.Environment) []entryRow {
	rows := make([]entryRow, len(env.Entries))
	for i, entry := range env.Entries {
		fields := entry.Fields()
		first := headline(fields)
		rows[i] = entryRow{
			Entry: entry, Label: describeKind(entry.Kind).Label, Headline: fields[first], Notes: fields["notes"],
			Address: environmentAddress(env) + view.Path(entry.Kind, entry.Index),
			Last:    i == len(rows)-1 || env.Entries[i+1].Kind != entry.Kind,
		}
		for _, key := range config.EntryFields(entry.Kind) {
			if key != first && key != "notes" && fields[key] != "" {
				rows[i].Details = append(rows[i].Details, detail{shortLabel(key), fields[key]})
			}
		}
	}
	return rows
}

type entryData struct {
	place
	Kind entryKind
	// Entry is nil for one that is being added.
	Entry           *store.Entry
	Form            *form.Form
	General, Secret []*form.Field
}

// editEntry also adds one, at the index "new".
func editEntry(v *visit.Visit, p place) error {
	kind, index := v.PathValue("kind"), int(v.Number("index"))
	if !slices.Contains(config.EntryKinds, kind) {
		return visit.ErrNoPage
	}
	data := entryData{place: p, Kind: describeKind(kind), Form: &form.Form{Version: p.Environment.Version}}
	var values map[string]string
	for _, entry := range p.Environment.Entries {
		if entry.Kind == kind && (entry.Index == index || kind == "sign_in") { // there is only one of those
			data.Entry, values = &entry, entry.Fields()
		}
	}
	if data.Entry == nil && index != config.NewEntry && !v.Posted() {
		return visit.ErrNoPage
	}
	for _, key := range config.EntryFields(kind) {
		field := entryField(data.Kind, key, values[key])
		if kind+"."+key == signInField {
			field = signInFlag(&p.Environment.Environment)
		}
		data.Form.Add(field)
		if strings.HasPrefix(key, "secret.") {
			data.Secret = append(data.Secret, field)
		} else {
			data.General = append(data.General, field)
		}
	}
	if v.Submit(data.Form, p.Project.Slug, func() error {
		return p.edit(v, "Saved the entry in "+p.Environment.Name+". It holds from the next call.", func(env *policy.Environment) error {
			if err := config.SetEntry(env, kind, index, data.Form.Texts()); err != nil || kind != "sign_in" {
				return err
			}
			return setSignIn(env, data.Form)
		})
	}) {
		return nil
	}
	return v.Show("entry", titled(data.Kind.Label+" · "+p.Environment.Name, p.Project), data)
}

func moveEntry(v *visit.Visit, p place) error {
	from := int(v.Number("index"))
	return p.edit(v, "", func(env *policy.Environment) error {
		return config.MoveEntry(env, v.PathValue("kind"), from, from+int(v.Field("by")))
	})
}

func removeEntry(v *visit.Visit, p place) error {
	return p.edit(v, "Removed the entry from "+p.Environment.Name+".", func(env *policy.Environment) error {
		return config.RemoveEntry(env, v.PathValue("kind"), int(v.Number("index")))
	})
}
