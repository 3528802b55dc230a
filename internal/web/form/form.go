// Package form describes HTML forms as lists of fields, so that one description shows a value,
// reads it back and marks what the store refused. It judges nothing itself.
package form

import "strings"

// Form is a set of fields that are saved together.
type Form struct {
	Fields []*Field
	// Problem is a refusal that belongs to no single field.
	Problem string
	// Changes lists what someone else has changed since the form was loaded; see Read.
	Changes []Change
	// Lacks names the permission without which the visitor can only look at the form.
	Lacks string
}

// New makes a form.
func New(fields ...*Field) *Form { return &Form{Fields: fields} }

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

// Disable shows the form as one that cannot be changed.
func (f *Form) Disable() {
	for _, field := range f.Fields {
		field.Disable()
	}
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
