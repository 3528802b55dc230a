//go:build sweep

package browser

import (
	"cmp"
	"database/sql"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/browser"
	"relaybay/internal/web/pages"
	"relaybay/internal/web/visit"
)

// The sweep holds every page and form to the same promises. It starts from the router's routes, and fails if it meets
// no page or button for one of them, so what is added later is covered too. Run it with `make test-browsers`.

//go:embed testdata/sweep.js
var sweepScript string

// button is one way to post a form.
type button struct {
	Page, Form, Action, Does, Shape string
	Removes, Leaves                 bool
}

func (b button) String() string { return strings.TrimSpace(b.Action[1:] + " " + b.Does) }

type site struct {
	*dashboard
	window *browser.Window
	// pages has one page for each route, and buttons one button of each sort.
	pages   []string
	buttons []button
	db      *sql.DB
}

// furnish gives the dashboard one of everything that a page can show.
func furnish(d *dashboard) {
	d.SetPolicy("[[rule]]\nid = 'ops.wipe'\nprogram = 'ops'\neffect = 'destroy'\n[[secrets.detector]]\nid = 'ops'\npattern = 'ops-[0-9]{9}'\n")
	d.Write("relaybay.toml", d.Read("relaybay.toml")+`
[[environment]]
name = "scratch"
kind = "test"
hosts = ["a.scratch.example", "b.scratch.example", "c.scratch.example"]
[[policy.rule]]
id = "shopctl.wipe"
program = "shopctl"
effect = "destroy"
[[policy.secrets.detector]]
id = "shop"
pattern = "shop-[0-9]{9}"
`)
	d.CLI("apply", "--yes", "relaybay.toml")
	d.CLI("unlock", "production", "--capability", "ssh", "--for", "1h", "--yes")
	for _, login := range []string{"zed", "zia", "zoe"} {
		d.account(login, "relaybay-member")
		d.CLI("account", "token", login)
	}
	server := d.Serve()
	testkit.Join(d.T, server.URL, "laptop", strings.TrimSpace(d.CLI("account", "token", "zed")))
	testkit.Must(d.T, server.Stop())
	owner := d.owner()
	for _, name := range []string{"one", "two"} {
		owner.post("/team/groups", "name", name).shows("Saved")
		owner.post("/team/roles", "name", name, "permissions", "workspace.read").shows("Saved")
		owner.post("/team/service-profiles", "name", name).shows("Saved")
		owner.post("/team/steering-policies", "name", name, "association", "member").shows("Saved")
		d.propose("production", "Host "+name, map[string]any{"hosts": []string{name + ".prod.example"}})
	}
	d.awaitApproval("first", "second")
	for _, slug := range []string{"idle", "busy", "asleep", "stopped"} {
		d.CLI("spawn", slug, "Look around.")
		d.CLI("agent", "task", slug, "add", "Tidy up")
	}
	d.settle()
	d.CLI("agent", "sleep", "asleep")
	d.CLI("agent", "stop", "stopped")
}

func explore(t *testing.T) *site {
	s := world(t)
	s.Patience = 15 * time.Minute
	found := &site{dashboard: serve(s)}
	furnish(found.dashboard)
	found.dashboard = serve(s) // for a link that is not used up
	found.window = found.open("/")
	var err error
	found.db, err = sql.Open("sqlite", "file:"+s.Path("~/.relaybay/relaybay.db")+"?mode=ro")
	testkit.Must(t, err)
	found.db.SetMaxOpenConns(1) // data_version is that of one connection
	t.Cleanup(func() { testkit.Must(t, found.db.Close()) })

	var crawled []struct {
		Path    string
		IsPage  bool
		Buttons []button
	}
	found.visit(found.window, "/")
	routes, sorts := newRouteTable(), map[string][]button{}
	found.window.Eval(fmt.Sprintf("sweep.crawl(%q.split(' '))", routes.plainPages()), &crawled)
	var order []string
	for _, page := range crawled {
		if _, first := routes.meet(http.MethodGet, page.Path); first && page.IsPage {
			found.pages = append(found.pages, page.Path)
		}
		for _, b := range page.Buttons {
			route, _ := routes.meet(http.MethodPost, b.Action)
			if sort := route + b.Does + b.Shape; !b.Leaves {
				if sorts[sort] == nil {
					order = append(order, sort)
				}
				sorts[sort] = append(sorts[sort], b)
			}
		}
	}
	if len(routes.unmet) > 0 {
		t.Fatalf("no link or form leads to %q: add to furnish what they need", routes.unmet)
	}
	for _, sort := range order {
		found.buttons = append(found.buttons, found.leastUsed(sorts[sort]))
	}
	return found
}

// leastUsed picks a button that, if possible, has its page or at least its form to itself.
func (s *site) leastUsed(candidates []button) button {
	uses := func(b button) (uses int) {
		for _, taken := range s.buttons {
			if taken.Page == b.Page {
				uses++
			}
			if taken.Form == b.Form && (taken.Page == b.Page || strings.HasPrefix(b.Form, "decide-")) { // a request may be on several pages
				uses += 100
			}
		}
		return uses
	}
	slices.Reverse(candidates)
	return slices.MinFunc(candidates, func(a, b button) int { return cmp.Compare(uses(a), uses(b)) })
}

// routeTable tells which of the dashboard's routes an address belongs to.
type routeTable struct {
	mux   *http.ServeMux
	unmet []string
}

func newRouteTable() *routeTable {
	router := visit.NewRouter(nil, nil, "")
	pages.Register(router)
	table := &routeTable{http.NewServeMux(), router.Routes()}
	for _, route := range table.unmet {
		table.mux.Handle(route, http.NotFoundHandler())
	}
	return table
}

// plainPages gives the addresses that need no name in them, set apart by spaces.
func (r *routeTable) plainPages() string {
	paths := "/"
	for _, route := range r.unmet {
		if path, isPage := strings.CutPrefix(route, "GET "); isPage && !strings.Contains(path, "{") {
			paths += " " + path
		}
	}
	return paths
}

func (r *routeTable) meet(method, address string) (route string, first bool) {
	_, route = r.mux.Handler(httptest.NewRequest(method, address, nil))
	first = slices.Contains(r.unmet, route)
	r.unmet = slices.DeleteFunc(r.unmet, func(other string) bool { return other == route })
	return route, first
}

func (s *site) visit(w *browser.Window, path string) {
	w.Go(s.origin + path)
	w.Eval("(() => {"+sweepScript+"})()", nil)
}

// each opens every button's page with that button aimed at.
func (s *site) each(t *testing.T, test func(*testing.T, *browser.Window, button)) {
	for _, b := range s.buttons {
		t.Run(b.String(), func(t *testing.T) {
			w := s.window.In(t)
			s.visit(w, b.Page)
			described, err := json.Marshal(b)
			testkit.Must(t, err)
			w.Eval(fmt.Sprintf("(sweep.pause(), sweep.listen(), sweep.aim(%s))", described), nil)
			test(t, w, b)
		})
	}
}

// state changes whenever anything that is stored does.
func (s *site) state(t *testing.T) (state string) {
	testkit.Must(t, s.db.QueryRow("PRAGMA data_version").Scan(&state))
	return state + s.Read("~/.relaybay/policy.toml")
}

func holds(w *browser.Window, condition string) (yes bool) {
	w.Eval("Boolean("+condition+")", &yes)
	return yes
}

func keepsTyping(t *testing.T, w *browser.Window, after string) {
	t.Helper()
	var lost []string
	if w.Eval("sweep.lost(sweep.refusedField)", &lost); len(lost) > 0 {
		t.Errorf("after %s, typing is lost in %q", after, lost)
	}
}

const aimed = "[data-aimed]"

func TestEveryFormSubmittedTwiceActsOnce(t *testing.T) {
	s := explore(t)
	// What removes things goes last, from the smallest thing to the whole project.
	slices.SortStableFunc(s.buttons, func(a, b button) int {
		rank := func(b button) int {
			if !b.Removes {
				return 0
			}
			return map[bool]int{true: 200, false: 100}[strings.HasPrefix(b.Action, shop)] - strings.Count(b.Action, "/")
		}
		return cmp.Compare(rank(a), rank(b))
	})
	s.each(t, func(t *testing.T, w *browser.Window, b button) {
		before := s.state(t)
		w.Eval("(sweep.fillIn(), sweep.typeEverywhere(sweep.form))", nil)
		w.DoubleClick(aimed)
		for holds(w, `$("dialog").open`) {
			w.DoubleClick("#confirm")
		}
		if holds(w, fmt.Sprintf("location.pathname === %q.split('?')[0]", b.Page)) && !b.Removes {
			keepsTyping(t, w, "another form was sent")
		}
		if b.Does == "try" { // it changes nothing, and says so
			w.Reads("#judgement", "pass")
			return
		}
		var said string
		w.Eval(`$$("[role=alert], #refused:not([hidden])").map((alert) => alert.innerText).join()`, &said)
		s.settle()
		after := s.state(t)
		if !holds(w, "sweep.acted().length === 1") || after == before {
			var statuses []int
			w.Eval("sweep.posts.map((post) => post.status)", &statuses)
			t.Fatalf("a double click must act once, and its posts were answered %v: %s", statuses, said)
		}
		if !holds(w, "await sweep.acted()[0].again() === 204") || s.state(t) != after {
			t.Error("the same submission, sent again, must succeed and change nothing")
		}
	})
}

func TestEveryFormRefusedOrCancelledKeepsItsTyping(t *testing.T) {
	s := explore(t)
	s.window.Resize(500, 500) // a small window, so that a reason is not in view by luck
	s.each(t, func(t *testing.T, w *browser.Window, b button) {
		before := s.state(t)
		w.Eval("(sweep.fillIn(), sweep.typeEverywhere())", nil)
		w.Find(aimed)
		w.Eval(`(sweep.key = localStorage.sessionKey, localStorage.sessionKey = sweep.form.elements.csrf.value = "ended")`, nil)
		w.Click(aimed)
		w.Eval("localStorage.sessionKey = sweep.key", nil)
		w.Sees(`sweep.inView("#signed-out")`)
		keepsTyping(t, w, "the session ended")
		w.Eval(`$("#signed-out").hidden = true`, nil)

		switch {
		case b.Does == "try":
		case b.Removes, holds(w, `$("[data-aimed]").innerText.endsWith("…")`):
			w.Click(aimed)
			w.Click("dialog #cancel")
			keepsTyping(t, w, "Cancel")
		case holds(w, "sweep.texts(sweep.form).length"):
			w.Eval(fmt.Sprintf("sweep.set(sweep.refusedField = sweep.texts(sweep.form).at(-1), %q)", fakeSecret), nil)
			w.Click(aimed)
			w.Sees(`sweep.inView("main [role=alert], #refused")`)
			keepsTyping(t, w, "a refusal")
		}
		if s.state(t) != before {
			t.Error("something was changed")
		}
	})
}

func TestEveryPageFitsAPhone(t *testing.T) {
	s := explore(t)
	s.window.Resize(360, 700)
	for _, path := range s.pages {
		s.visit(s.window, path)
		var beyond []string
		s.window.Eval(`($$("details").forEach((fold) => (fold.open = true)), $$(".tip").forEach((tip) => (tip.dataset.tip = "tapped")),
			$$(".shell *").filter((e) => e.checkVisibility() && !e.closest(".skip, .unseen, .clip, .cut, .crumbs, .scrolls, svg"))
			.filter((e) => e.getBoundingClientRect().left < 0 || e.getBoundingClientRect().right > innerWidth).map((e) => e.outerHTML.slice(0, 80)))`, &beyond)
		if len(beyond) > 0 {
			t.Errorf("%s has beyond the screen: %q", path, beyond)
		}
	}
}

func TestEveryPageLeftOpenFollowsTheStore(t *testing.T) {
	s := explore(t)
	for i, path := range s.pages {
		t.Run(path, func(t *testing.T) {
			w, word := s.window.In(t), fmt.Sprint("word", i)
			s.visit(w, path)
			// None of this may hold an update back, and no update may undo it.
			w.Eval(`($$("details").forEach((fold) => (fold.open = true)), $$(".menu").forEach((menu) => (menu.open = false)),
				sweep.focused = $$("main :is(button, a)").findLast((control) => control.checkVisibility() && !control.disabled),
				sweep.focused.dataset.aimed = "", sweep.pause())`, nil)
			w.Hover(aimed)
			w.Eval(`(sweep.focused.focus(), getSelection().selectAllChildren($("[aria-label=Sections] a")), sweep.before = sweep.reading(document))`, nil)

			s.propose("production", word, map[string]any{"hosts": []string{word + ".example"}})
			s.CLI("env", "set", "production", "--notes", word)
			s.CLI("policy", "set", "guard.mode", []string{"block", "ask"}[i%2], "--yes")
			s.CLI("agent", "task", "first", "add", word)
			s.CLI("account", "add", word)
			s.Ask(scale + " # " + word)

			w.Eval(`(delete document.hidden, sweep.refreshNow())`, nil)
			w.Sees(`sweep.reading(document) !== sweep.before && sweep.reading(document) === sweep.reading(await sweep.fresh(location))`)
			if !holds(w, `document.activeElement === sweep.focused || !sweep.focused.isConnected && document.activeElement !== document.body`) {
				t.Error("the focus has moved")
			}
			if !holds(w, `String(getSelection()).includes("Projects")`) {
				t.Error("the selection is gone")
			}
		})
	}
}
