package view

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"relaybay/pkg/store"
)

// OldAfter is the age at which an entry is marked as one that may no longer be true.
const OldAfter = 90 * 24 * time.Hour

func functions() template.FuncMap {
	return template.FuncMap{
		"asset": assetURL, "path": Path, "agent": AgentPath, "own": ownName, "key": Key,
		"clickable": clickable, "pack": pack, "excerpt": Excerpt, "topic": topic, "spans": spans,
		"ago": ago, "left": left, "old": func(t time.Time) bool { return !t.IsZero() && time.Since(t) > OldAfter },
		"number": func(n int) string { return humanize.Comma(int64(n)) }, "count": Count, "join": strings.Join,
	}
}

// Path joins the segments of an address, escaping each.
func Path(segments ...any) string {
	var path strings.Builder
	for _, segment := range segments {
		path.WriteString("/" + url.PathEscape(fmt.Sprint(segment)))
	}
	return path.String()
}

// AgentPath is the address of an agent. The slashes in its slug stay, since some proxies would undo their escaping.
func AgentPath(slug string) string { return "/agents" + strings.ReplaceAll(Path(slug), "%2F", "/") }

// Key makes a short name for an id or an address out of any text.
func Key(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// ownName leaves out of a slug what only repeats its parent's.
func ownName(slug, parent string) string { return strings.TrimPrefix(slug, parent+"/") }

// clickable reports whether text from an agent or a file may be a link.
func clickable(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// pack names several values, since a template takes only one.
func pack(pairs ...any) map[string]any {
	named := map[string]any{}
	for i := 0; i+1 < len(pairs); i += 2 {
		named[fmt.Sprint(pairs[i])] = pairs[i+1]
	}
	return named
}

// Count gives "1 entry" or "3 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}

// excerptRunes is more than a table's cell shows, and keeps a page of huge commands small.
const excerptRunes = 300

// Excerpt gives the start of a long text.
func Excerpt(text string) string {
	if short := fmt.Sprintf("%.*s", excerptRunes, text); short != text {
		return short + "…"
	}
	return text
}

type span struct {
	Text string
	Code bool
}

// spans splits a sentence at its backticks, unless they do not pair up.
func spans(sentence string) []span {
	if strings.Count(sentence, "`")%2 != 0 {
		return []span{{Text: sentence}}
	}
	var parts []span
	for i, text := range strings.Split(sentence, "`") {
		parts = append(parts, span{text, i%2 == 1})
	}
	return parts
}

// topic gives one word for an event that is not a live action.
func topic(kind store.EventType) string {
	subject, verb, _ := strings.Cut(string(kind), ".")
	if subject == "environment" {
		return verb
	}
	return subject
}

func ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", int(age.Minutes()))
	case age < 24*time.Hour:
		return fmt.Sprintf("%d h ago", int(age.Hours()))
	case age < 30*24*time.Hour:
		return Count(int(age.Hours()/24), "day", "days") + " ago"
	}
	return t.Local().Format("Jan 2, 2006")
}

// left gives the time until t, rounded up so that it never says zero while time remains.
func left(t time.Time) string {
	minutes := max(0, int((time.Until(t)+time.Minute-1)/time.Minute))
	switch {
	case minutes < 60:
		return fmt.Sprintf("%d min left", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%d h left", minutes/60)
	}
	return fmt.Sprintf("%d h %d min left", minutes/60, minutes%60)
}
