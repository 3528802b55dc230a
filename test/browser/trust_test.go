package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit/browser"
)

// awaitApproval starts agents that each ask to delete the job of their own name, one after the other.
func (d *dashboard) awaitApproval(slugs ...string) {
	d.T.Helper()
	for _, slug := range slugs {
		d.scriptAgent("kubectl --context acme-prod delete job "+slug, "Done.")
		d.CLI("spawn", slug, "Clean up.")
		d.settle()
	}
	d.StandIn("claude", "cat >/dev/null")
}

func TestNothingMovesUnderAFingerInTheInbox(t *testing.T) {
	d := serve(world(t))
	d.awaitApproval("first", "second", "third")
	b := d.open("/inbox")
	const places = `$$("#a2 .primary, #a3 .primary").map((button) => Math.round(button.getBoundingClientRect().y + scrollY))`
	var before, after []int
	b.Eval(places, &before)

	b.Write("#a1 [name=note]", "Only this once."+browser.Enter) // which decides nothing
	b.Write("#a3 [name=note]", "Half a thought")
	finger := b.Find("#a1 .primary")
	b.ClickAt(finger)
	b.Reads("#notice", "Approved once, for first: kubectl --context acme-prod delete job first")
	time.Sleep(time.Second) // so late that only the list's holding still can keep this tap off the next request
	b.ClickAt(finger)
	b.Settle()
	if waiting := d.CLI("inbox", "list"); strings.Contains(waiting, "job first") || strings.Count(waiting, "asks to run") != 2 {
		t.Errorf("one call must be approved, and two still wait:\n%s", waiting)
	}
	if history := d.CLI("agent", "history", "first"); strings.Count(history, "Only this once.") != 1 {
		t.Errorf("the note must reach the agent:\n%s", history)
	}

	d.settle()
	d.awaitApproval("fourth")
	d.CLI("inbox", "reject", "a2")
	b.Sees(`$("#a4") && $("#a2 .primary").disabled && $("#a3 [name=note]").value === "Half a thought"`)
	if b.Eval(places, &after); !slices.Equal(before, after) {
		t.Errorf("the buttons have moved from %v to %v", before, after)
	}
	b.Reads("#decided tr", "job second")
}

func TestAConflictShowsWhatChangedAndThenSaves(t *testing.T) {
	d := serve(world(t))
	b := d.open(production)
	b.Write("#notes", "Mine.")
	d.CLI("env", "set", "production", "--notes", "Theirs.", "--level", "none")
	b.Sees(`$("#level").value === "none" && $("#notes").value === "Mine." && document.activeElement === $("#notes")`)
	b.Click("#save")
	b.Reads(".conflict", "Theirs.")
	b.Click("#save")
	b.Reads("#env-production", "Mine.")
	if shown := d.CLI("export"); !strings.Contains(shown, `level = "none"`) {
		t.Errorf("the other change is undone:\n%s", shown)
	}

	// Back must not bring the old values into a form that would then save them.
	d.CLI("env", "set", "production", "--notes", "Theirs again.")
	b.Back()
	b.Sees(`$("#notes").value === "Theirs again."`)

	b.Write("#notes", "Looser.")
	b.Choose("#level", "full")
	b.Click("#save")
	b.Reads("dialog", "This loosens live")
	b.Keys(browser.Escape)
	b.Sees(`!$("dialog").open && $("#notes").value === "Looser." && $("#level").value === "full" && document.activeElement === $("#save")`)

	b.Choose("#level", "none")
	d.CLI("env", "set", "production", "--name", "live")
	b.Click("#save")
	b.Reads(".conflict", "live")
	b.Click("#save")
	b.Reads("#env-live", "Looser.")
}

func TestTypingOutlivesItsSession(t *testing.T) {
	d := serve(world(t))
	token := d.account("ops", "relaybay-admin")
	b := d.open(production)
	b.Write("#notes", "A long thought.")
	b.Eval(`fetch("/sign-out", { method: "POST", headers: { "Relaybay-Key": localStorage.sessionKey } }).then(() => null)`, nil)
	b.Reads("#signed-out", "Your session has ended")
	b.Follow("#signed-out a")
	b.Write("#token", token)
	b.Follow(".door button")
	b.Sees(`$("#notes").value === "A long thought."`)
	b.Click("#save")
	b.Reads("#env-production", "A long thought.")

	if err := d.stop(); err != nil {
		t.Fatal(err)
	}
	b.Reads("#offline", "no longer updating")
}

// visitOtherPort has the browser open a development server beside the dashboard, and gives what that server was sent.
func visitOtherPort(t *testing.T, b *browser.Window) http.Header {
	t.Helper()
	received := make(chan http.Header, 8)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			received <- r.Header
		}
		_, _ = fmt.Fprint(w, "<!doctype html><title>another port</title>")
	}))
	defer other.Close()
	b.Eval(fmt.Sprintf(`$("main").insertAdjacentHTML("afterbegin", '<a id="other" href="%s/">another port</a>')`, other.URL), nil)
	b.Follow("#other")
	return <-received
}

func TestWhatAnotherPortReceivesIsUseless(t *testing.T) {
	d := serve(world(t))
	d.withstandsAnotherPort(t, d.open("/"))
}

// withstandsAnotherPort sends the dashboard all that a development server beside it learns from the owner's browser.
func (d *dashboard) withstandsAnotherPort(t *testing.T, b *browser.Window) {
	t.Helper()
	b.Follow(`a[href="` + shop + `"]`)
	b.Reads("h1", "Acme Shop")
	b.Eval(`Object.defineProperty(document, "hidden", { value: true }) && null`, nil) // or an update would take the link away
	header := visitOtherPort(t, b)
	if header.Get("Cookie") == "" {
		t.Fatal("the browser sent no cookie, so this test shows nothing")
	}
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		other := d.stranger()
		request := other.request(method, production+"/unlock", "for", "1h")
		request.Header.Set("Cookie", header.Get("Cookie"))
		request.Header.Set("Referer", header.Get("Referer"))
		other.do(request).shows("Sign in").lacks("Acme", `name="csrf"`, "data-key")
	}
	d.judges(scale, "warn")
}

func TestAScriptsCookieAloneChangesNothing(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.get(production + "/unlock").shows("Unlock production").lacks(v.csrf)
	v.do(v.request(http.MethodPost, production+"/unlock", "for", "1h")).is(http.StatusForbidden)
}
