package view

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"time"

	"relaybay/pkg/store"
)

// Templates are parsed on first use, so nothing else would notice a broken one on a page that is rarely opened.
func TestEveryPageParses(t *testing.T) {
	files, _ := fs.Glob(templates, "templates/[a-z]*.html")
	if len(files) == 0 {
		t.Fatal("no pages are embedded")
	}
	for _, file := range files {
		if _, err := load(strings.TrimSuffix(path.Base(file), ".html")); err != nil {
			t.Error(err)
		}
	}
}

func part(t *testing.T, name string, data any) string {
	t.Helper()
	var html strings.Builder
	page, err := load("stands")
	if err == nil {
		err = page.ExecuteTemplate(&html, name, data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestOnlyWebAddressesAreLinks(t *testing.T) {
	for address, want := range map[string]bool{
		"https://logs.example/a": true, "HTTP://localhost:3000": true,
		"javascript:alert(1)": false, "javascript://x/%0aalert(1)": false, "data:text/html,x": false,
		"mailto:a@example.com": false, "//example.com": false, "/sign-out": false, "db.example.com": false,
	} {
		if html := part(t, "address", address); strings.Contains(html, "<a ") != want {
			t.Errorf("%s became %s", address, html)
		}
	}
}

func TestOldEntriesAreMarked(t *testing.T) {
	for age, want := range map[time.Duration]bool{OldAfter - time.Hour: false, OldAfter + time.Hour: true} {
		if html := part(t, "stamp", store.Stamp{ChangedAt: time.Now().Add(-age)}); strings.Contains(html, ">old<") != want {
			t.Errorf("at %v: %s", age, html)
		}
	}
}

func TestChartStacksVerdictsUnderARoundTop(t *testing.T) {
	chart := NewChart([]store.Day{{}, {Counts: [4]int{20, 0, 5, 10}}})
	segments := chart.Bars[1].Segments
	if chart.Top != 40 || chart.Total != 35 || len(chart.Bars[0].Segments) != 0 || len(segments) != 3 {
		t.Fatalf("%+v", chart)
	}
	if pass, deny := segments[0], segments[2]; pass.Y != 50 || pass.Height != 50 || deny.Y != 12.5 || deny.Height != 25 {
		t.Errorf("%+v", segments)
	}
}
