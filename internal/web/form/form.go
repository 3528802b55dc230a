// Package form describes HTML forms as lists of fields, so that one description shows a value,
// reads it back and marks what the store refused. It judges nothing itself.
package form

import (
	"hash/fnv"
	"net/url"
	"strings"
)

// Form is a set of fields that are saved together.
type Form struct {
	Fields []*Field
	// Version is that of the thing edited when the form was first shown, by which the store knows a stale form.
	Version int64
	// Problem is a refusal that belongs to no single field.
	Problem string
	// Stale is set when the form can only be loaded again.
	Stale bool
	// Pinned is set when Version comes from Pin.
	Pinned bool
}

// New makes a form.
func New(fields ...*Field) *Form { return &Form{Fields: fields} }

// Pin gives the form a version made of the values that it shows, for editing what has no version in the store.
func (f *Form) Pin() *Form {
	hash := fnv.New32a()
	for _, field := range f.Fields {
		_, _ = hash.Write([]byte(field.Value + "\x00")) // a hash never fails to write
	}
	f.Version, f.Pinned = int64(hash.Sum32())+1, true
	return f
}

// Add appends fields.
func (f *Form) Add(fields ...*Field) { f.Fields = append(f.Fields, fields...) }

// Field finds a field by name, or gives nil.
func (f *Form) Field(name string) *Field {
	for _, field := range f.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// Read takes in what was posted.
func (f *Form) Read(posted url.Values) {
	for _, field := range f.Fields {
		field.Value = strings.TrimSpace(strings.ReplaceAll(strings.Join(posted[field.Name], "\n"), "\r\n", "\n"))
	}
}

// Get gives a field's text.
func (f *Form) Get(name string) string { return f.Field(name).Value }

// List gives the items of a list, without blank ones.
func (f *Form) List(name string) []string {
	var items []string
	for line := range strings.Lines(f.Get(name)) {
		line = strings.TrimSpace(line)
		if line != "" {
			items = append(items, line)
		}
	}
	return items
}

// Words gives the items of a list that may also be set apart by commas or spaces.
func (f *Form) Words(name string) []string {
	return strings.Fields(strings.ReplaceAll(f.Get(name), ",", " "))
}

// Disable shows the form as one that cannot be changed, and says why under its first field.
func (f *Form) Disable(why string) {
	for _, field := range f.Fields {
		field.Disabled = true
	}
	f.Fields[0].Hint = why
}

// Texts gives every field but the checkboxes, by name.
func (f *Form) Texts() map[string]string {
	texts := map[string]string{}
	for _, field := range f.Fields {
		if field.Control != Checkbox {
			texts[field.Name] = field.Value
		}
	}
	return texts
}

// At finds the field that a path such as "database[0].secret.env" or "hosts[2]" ends in, or gives nil.
func (f *Form) At(path string) *Field {
	if strings.HasSuffix(path, "]") {
		path = path[:max(0, strings.LastIndexByte(path, '['))]
	}
	for ; path != ""; _, path, _ = strings.Cut(path, ".") {
		if field := f.Field(path); field != nil {
			return field
		}
	}
	return nil
}
