// Package view holds what the dashboard looks like: its templates, styles and script, all embedded.
package view

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"sync"
	"unicode"
	"unicode/utf8"

	"relaybay/pkg/access"
)

// A file named _*.html holds parts that any page may use. Every other one is a page, and defines "content".
//
//go:embed templates/*.html
var templates embed.FS

// Page is what a template is given.
type Page struct {
	Title string
	// Section is the sidebar's current item.
	Section string
	// Login is empty for a visitor who has not signed in, who gets no sidebar.
	Login, CSRF string
	// Waiting counts what the Inbox holds for the viewer.
	Waiting int
	// Notice says what the last form did.
	Notice string
	// Here is the page's own address, and Path is that without its query.
	Here, Path string
	// Follow is the address from which the page's live regions are refreshed.
	Follow string
	Viewer Viewer
	Data   any
}

// Viewer says which controls are worth showing.
type Viewer interface {
	May(permission access.Permission, project string) bool
}

// parsed holds each page from its first use. Parsing at start-up would slow every other command of the program.
var parsed sync.Map

func load(name string) (*template.Template, error) {
	if page, found := parsed.Load(name); found {
		return page.(*template.Template), nil
	}
	page, err := template.New(name).Funcs(functions()).ParseFS(templates, "templates/_*.html", "templates/"+name+".html")
	if err == nil {
		parsed.Store(name, page)
	}
	return page, err
}

// Render writes a page, or writes nothing and gives an error.
func Render(w http.ResponseWriter, status int, name string, page Page) error {
	tmpl, err := load(name)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := tmpl.ExecuteTemplate(&html, "layout", page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(reveal(html.Bytes())) // fails only when the browser has gone
	return nil
}

// reveal spells out control characters. Escaping keeps an agent's text from being markup, but one of these
// could still make a command read differently from what it runs.
func reveal(html []byte) []byte {
	hidden := func(r rune) bool {
		return unicode.IsControl(r) && !unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)
	}
	shown := make([]byte, 0, len(html))
	for at := bytes.IndexFunc(html, hidden); at >= 0; at = bytes.IndexFunc(html, hidden) {
		r, size := utf8.DecodeRune(html[at:])
		shown, html = fmt.Appendf(append(shown, html[:at]...), `\u%04x`, r), html[at+size:]
	}
	return append(shown, html...)
}
