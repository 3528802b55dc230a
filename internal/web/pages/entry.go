package pages

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// entryRow is one line of an access map.
type entryRow struct {
	store.Entry
	Key, Label, Headline, Notes, Address string
	Details                              []detail
	// Last is set on the last entry of its kind.
	Last bool
}

type detail struct{ Label, Value string }

func entryRows(env *store.Environment) []entryRow {
	rows, keys := make([]entryRow, len(env.Entries)), entryKeys(env)
	for i, entry := range env.Entries {
		fields := entry.Fields()
		first := headline(fields)
		rows[i] = entryRow{
			Entry: entry, Key: keys[i], Label: describeKind(entry.Kind).Label, Headline: fields[first], Notes: fields["notes"],
			Address: environmentAddress(env) + view.Path(entry.Kind, keys[i]),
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

// entryKeys names each entry by what it points at, or where several point at the same thing, by all that it says.
// Unlike its position, that never comes to mean another entry.
func entryKeys(env *store.Environment) []string {
	titled := map[string]int{}
	for _, entry := range env.Entries {
		titled[entry.Kind+" "+entry.Title()]++
	}
	keys := make([]string, len(env.Entries))
	for i, entry := range env.Entries {
		name := entry.Kind + " " + entry.Title()
		if titled[name] > 1 {
			name = entry.Kind + " " + entry.Text()
		}
		keys[i] = view.Key(name)
	}
	return keys
}

// entry gives the entry that the address names, or nil. There is only one sign_in, so adding one edits it.
func (p place) entry(v *visit.Visit) *store.Entry {
	for i, key := range entryKeys(p.Environment) {
		if entry := &p.Environment.Entries[i]; entry.Kind == v.PathValue("kind") && (key == v.PathValue("entry") || entry.Kind == "sign_in") {
			return entry
		}
	}
	return nil
}

type entryData struct {
	place
	Kind entryKind
	// Entry is nil for one that is being added.
	Entry           *store.Entry
	Form            *form.Form
	General, Secret []*form.Field
}

// editEntry also adds one, under the key "new".
func editEntry(v *visit.Visit, p place) error {
	kind, index := v.PathValue("kind"), config.NewEntry
	if !slices.Contains(config.EntryKinds, kind) {
		return visit.ErrNoPage
	}
	data := entryData{place: p, Kind: describeKind(kind), Entry: p.entry(v), Form: form.New()}
	var values map[string]string
	if data.Entry != nil {
		index, values = data.Entry.Index, data.Entry.Fields()
	} else if v.PathValue("entry") != "new" {
		if err := v.Vanished("entry"); err != nil {
			return err
		}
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
	if v.Submit(v.Offer(data.Form, access.EnvironmentEdit, p.Project.Slug), p.Project.Slug, func() error {
		return p.edit(v, "Saved the "+data.Kind.Label+" entry in "+p.Environment.Name+". It holds from the next call.", func(env *policy.Environment) error {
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
	entry := p.entry(v)
	if entry == nil {
		return visit.ErrNoPage
	}
	return p.edit(v, "", func(env *policy.Environment) error {
		return config.MoveEntry(env, entry.Kind, entry.Index, entry.Index+int(v.Field("by")))
	})
}

func removeEntry(v *visit.Visit, p place) error {
	entry, name := p.entry(v), p.Environment.Name
	if entry == nil {
		return visit.ErrNoPage
	}
	what := cmp.Or(entry.Title(), "the entry") + " from " + name
	return v.Remove(what, anchor(p.Project, name), p.Environment.Version, func(options store.Options) (config.Difference, error) {
		return v.Store.EditEnvironment(v.Context(), p.Project.Slug, name, options, func(env *policy.Environment) error {
			return config.RemoveEntry(env, entry.Kind, entry.Index)
		})
	})
}
