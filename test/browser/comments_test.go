package browser

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/pkg/config"
)

// agree posts a form, and says yes if it is met with a question.
func (v *visitor) agree(path string, pairs ...string) page {
	v.T.Helper()
	p := v.post(path, pairs...)
	if strings.Contains(p.body, `data-kind="question"`) {
		return v.post(path, append(pairs, "confirm", p.field("confirm"))...)
	}
	return p
}

func TestEditsThroughThePageKeepEveryComment(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if checks := flag.Lookup("rapid.checks"); checks.Value.String() == checks.DefValue {
		testkit.Must(t, checks.Value.Set("30")) // each one saves through the real program; pkg/config tries far more layouts
	}
	testkit.Property(t, func(t *rapid.T) {
		text, comments := testkit.CommentedPolicy(t)
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		d.SetPolicy(strings.ReplaceAll(text, "\n", newline))
		for step := range 2 {
			path, fields := drawEdit(t, text, fmt.Sprint("new", step))
			if p := v.agree(path, fields...); p.status != http.StatusSeeOther {
				t.Fatalf("%s %q was not saved: %s\n%s", path, fields, p.text(), text)
			}
			before := text
			text = strings.ReplaceAll(d.Read("~/.relaybay/policy.toml"), newline, "\n")
			for _, comment := range comments {
				if strings.Count(text, comment+"\n") != 1 {
					t.Fatalf("%s %q lost %s, from:\n%s\nto:\n%s", path, fields, comment, before, text)
				}
			}
		}
	})
}

// drawEdit gives one of the forms of the Policy page, filled in.
func drawEdit(t *rapid.T, text, freshID string) (path string, fields []string) {
	lines := func(of ...string) string {
		return strings.Join(rapid.SliceOfDistinct(rapid.SampledFrom(of), rapid.ID).Draw(t, "lines"), "\r\n")
	}
	rule := func(id string) []string {
		return []string{"id", id, "program", "shopctl", "effect", "write", "matches", lines("shopctl a", "shopctl b", "shopctl c")}
	}
	edits := [][]string{
		{"/policy", "form", "guard", "guard.mode", rapid.SampledFrom([]string{"", "ask"}).Draw(t, "mode"), "levels.live.ssh", "none"},
		{"/policy", "form", "team", "floor.mode", "ask", "notify.webhook.env", "TEAM_WEBHOOK"},
		{"/policy", "form", "disabled", "guard.disable_rules", lines("kubectl", "helm", "ssh")},
		{"/policy", "form", "detection", "secrets.excuse", lines("^sample$", "^example$")},
		{"/policy/new-detector", "id", freshID, "pattern", "nd-[0-9]{8}"},
		append([]string{"/policy/new-rule"}, rule(freshID)...),
	}
	current, err := config.ParsePolicy("policy.toml", text)
	if err != nil {
		t.Fatal(err)
	}
	for _, old := range current.Rules {
		at := []string{"/policy/rules/" + old.ID}
		edits = append(edits, slices.Concat(at, rule(old.ID)), slices.Concat(at, rule(freshID)), []string{at[0] + "/remove"})
	}
	for _, old := range current.Secrets.Detectors {
		edits = append(edits, []string{"/policy/detectors/" + old.ID + "/remove"})
	}
	edit := rapid.SampledFrom(edits).Draw(t, "edit")
	return edit[0], edit[1:]
}
