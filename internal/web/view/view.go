// Package view holds what the dashboard looks like: its templates, styles and script, all embedded.
package view

import (
	"embed"
	"html/template"
	"io"
	"net/http"
	"strings"
	"sync"

	"relaybay/internal/web/gate"
	"relaybay/internal/web/legible"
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
	Login string
	// Key is the session's, for a request that presented it. NeedsKey is set for one that had only the cookie.
	Key      string
	NeedsKey bool
	// Once tells this showing of the page's forms from any other, so that each submission acts once.
	Once string
	// Waiting counts what the Inbox holds for the viewer.
	Waiting int
	// Notice says what the last form did.
	Notice gate.Notice
	// Here is the page's own address, and Path is that without its query.
	Here, Path string
	// Kind tells the scripts what they have been given: "page", "question", "problem" or "sign-in".
	Kind   string
	Viewer Viewer
	Data   any
}

// Viewer says which controls are worth showing.
type Viewer interface {
	May(permission access.Permission, project string) bool
	ServesTeam() bool
	MayAudit() bool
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
	if page.Kind = "page"; name == "question" || name == "problem" || name == "sign-in" {
		page.Kind = name
	}
	var html strings.Builder
	if err := tmpl.ExecuteTemplate(&html, "layout", page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, legible.Text(html.String())) // fails only when the browser has gone
	return nil
}
