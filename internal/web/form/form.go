// Package form ties HTML inputs to Go variables, so that one list of fields shows a value, reads it back
// and marks what the store refused. It judges nothing beyond whether a number is a number.
package form

import (
	"net/url"
	"strings"
)

// Form is the fields of one page.
type Form struct {
	Fields []*Field
	// Problem is a refusal that belongs to no single field.
	Problem string
}

// New makes a form.
func New(fields ...*Field) *Form { return &Form{Fields: fields} }

// Field finds a field by name, or gives nil.
func (f *Form) Field(name string) *Field {
	for _, field := range f.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// Read stores what was posted in the fields' variables, and reports whether all of it could be stored.
func (f *Form) Read(posted url.Values) bool {
	ok := true
	for _, field := range f.Fields {
		if field.Disabled {
			continue
		}
		field.Value = strings.TrimSpace(strings.ReplaceAll(strings.Join(posted[field.Name], "\n"), "\r\n", "\n"))
		if err := field.store(field.Value); err != nil {
			field.Problem, ok = err.Error(), false
		}
	}
	return ok
}

// Refuse marks the field that a path such as "production.database[0].secret.env" ends in,
// or the form as a whole when there is none.
func (f *Form) Refuse(path, problem string) {
	if strings.HasSuffix(path, "]") {
		path = path[:max(0, strings.LastIndexByte(path, '['))] // an item of a list belongs to the list's field
	}
	for ; path != ""; _, path, _ = strings.Cut(path, ".") {
		if field := f.Field(path); field != nil {
			field.Problem = problem
			return
		}
	}
	f.Problem = problem
}

// Refused reports whether anything is marked.
func (f *Form) Refused() bool {
	for _, field := range f.Fields {
		if field.Problem != "" {
			return true
		}
	}
	return f.Problem != ""
}
