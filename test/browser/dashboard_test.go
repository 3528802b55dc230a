// Package browser tests the dashboard of the real `relaybay ui`: stories and a sweep of every form in a browser, and the rest over plain HTTP.
package browser

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/browser"
	"relaybay/pkg/store"
)

const (
	shop       = "/projects/acme-shop"
	production = shop + "/environments/production"
	// scale is a write on production, which the policy of world warns about.
	scale = "kubectl --context acme-prod scale deployment/web --replicas=2"
)

// fakeSecret is built at run time, so that no scanner finds one in this file.
var fakeSecret = "ghp_" + strings.Repeat("a1B2c3", 6)

// dashboard is a running `relaybay ui`.
type dashboard struct {
	*testkit.Sandbox
	link, origin string
	stop         func() error
}

// world gives the sample project, with a `claude` that ends at once. Its mode is warn, which tells a broken level from the level ask.
func world(t *testing.T) *testkit.Sandbox {
	t.Helper()
	t.Parallel()
	s := testkit.World(t)
	s.StandIn("claude", "cat >/dev/null")
	s.SetPolicy("[guard]\nmode = \"warn\"\n")
	return s
}

func serve(s *testkit.Sandbox, flags ...string) *dashboard {
	s.T.Helper()
	ui := s.Dashboard(flags...)
	d := &dashboard{s, ui.Link, ui.Origin, ui.Stop}
	s.T.Cleanup(d.settle)
	return d
}

// open signs the owner in, in a browser, and goes to a page.
func (d *dashboard) open(path string) *browser.Window {
	d.T.Helper()
	b := browser.Open(d.T, d.link)
	if path != "/" {
		b.Go(d.origin + path)
	}
	return b
}

// settle waits until no spawned agent is still running, and so writing in the sandbox.
func (d *dashboard) settle() {
	d.T.Helper()
	running := func(a store.Agent) bool { return a.Kind == store.Spawned && a.State == store.Working }
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		var agents []store.Agent
		testkit.Must(d.T, json.Unmarshal([]byte(d.CLI("agent", "list", "--json")), &agents))
		if !slices.ContainsFunc(agents, running) {
			return
		}
	}
	d.T.Fatal("an agent is still working")
}

// judges checks what the next hook call makes of a command.
func (d *dashboard) judges(command, want string) {
	d.T.Helper()
	if reply := d.Ask(command); reply.Answer != want {
		d.T.Fatalf("%s: got %s, want %s\n%s%s", command, reply.Answer, want, reply.Stdout, reply.Stderr)
	}
}

func (d *dashboard) propose(environment, reason string, change map[string]any) {
	d.T.Helper()
	d.MCP().Call("environment_propose", map[string]any{"environment": environment, "reason": reason, "change": change})
}

// account adds a person with a role on the sample project, and gives their token.
func (d *dashboard) account(login, role string) string {
	d.T.Helper()
	d.CLI("account", "add", login)
	d.CLI("grant", "add", role, "--user", login, "--workspace", "acme-shop")
	return strings.TrimSpace(d.CLI("account", "token", login))
}

// visitor is an HTTP client with its own cookies.
type visitor struct {
	*dashboard
	client *http.Client
	csrf   string
}

func (d *dashboard) stranger() *visitor {
	jar, _ := cookiejar.New(nil)
	// A redirect to anywhere else is reported, never followed.
	stayHome := func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != via[0].URL.Host {
			return fmt.Errorf("redirected to %s", next.URL)
		}
		return nil
	}
	return &visitor{dashboard: d, client: &http.Client{Jar: jar, Transport: &http.Transport{}, CheckRedirect: stayHome}}
}

func (d *dashboard) owner() *visitor {
	d.T.Helper()
	v := d.stranger()
	v.csrf = v.get(strings.TrimPrefix(d.link, d.origin)).is(http.StatusOK).field("csrf")
	return v
}

func (d *dashboard) holder(token string) *visitor {
	d.T.Helper()
	v := d.stranger()
	v.csrf = v.post("/sign-in", "token", token).is(http.StatusOK).field("csrf")
	return v
}

// page is an answer, after any redirects.
type page struct {
	t          testing.TB
	path, body string
	status     int
	header     http.Header
}

func (v *visitor) request(method, path string, pairs ...string) *http.Request {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Add(pairs[i], pairs[i+1])
	}
	request, err := http.NewRequest(method, v.origin+path, strings.NewReader(form.Encode()))
	testkit.Must(v.T, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func (v *visitor) do(request *http.Request) page {
	v.T.Helper()
	response, err := v.client.Do(request)
	testkit.Must(v.T, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.Must(v.T, err)
	return page{v.T, request.URL.RequestURI(), string(body), response.StatusCode, response.Header}
}

func (v *visitor) get(path string) page {
	v.T.Helper()
	return v.do(v.request(http.MethodGet, path))
}

// post sends names and values, with the session's CSRF token.
func (v *visitor) post(path string, pairs ...string) page {
	v.T.Helper()
	return v.do(v.request(http.MethodPost, path, append(pairs, "csrf", v.csrf)...))
}

// confirm posts a form that must be met with a question, and says yes to it.
func (v *visitor) confirm(question, path string, pairs ...string) page {
	v.T.Helper()
	asked := v.post(path, pairs...).shows("Nothing has changed yet", question)
	return v.post(path, append(pairs, "confirm", asked.field("confirm"))...).is(http.StatusOK)
}

var (
	linkPattern = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
	tagPattern  = regexp.MustCompile(`<[^>]*>`)
)

// crawl gives every page that links lead to from the home page, exports included.
func (v *visitor) crawl() []page {
	v.T.Helper()
	var pages []page
	seen := map[string]bool{"/": true}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		p := v.get(queue[0]).is(http.StatusOK)
		pages = append(pages, p)
		for _, match := range linkPattern.FindAllStringSubmatch(p.body, -1) {
			if path := html.UnescapeString(match[1]); !seen[path] {
				seen[path], queue = true, append(queue, path)
			}
		}
	}
	return pages
}

// text is what a person reads.
func (p page) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tagPattern.ReplaceAllString(p.body, " "))), " ")
}

func (p page) is(status int) page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("%s: status %d, want %d\n%s", p.path, p.status, status, p.text())
	}
	return p
}

func (p page) shows(texts ...string) page {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			p.t.Fatalf("%s (status %d) does not show %q:\n%s", p.path, p.status, text, p.text())
		}
	}
	return p
}

// lacks looks at the source, so attributes count too.
func (p page) lacks(texts ...string) page {
	p.t.Helper()
	for _, text := range texts {
		if at := strings.Index(p.body, text); at >= 0 {
			p.t.Fatalf("%s holds %q:\n%s", p.path, text, p.body[max(0, at-200):min(len(p.body), at+200)])
		}
	}
	return p
}

// link gives the address of the link with a label.
func (p page) link(label string) string {
	p.t.Helper()
	match := regexp.MustCompile(`<a [^>]*href="([^"]*)" aria-label="` + regexp.QuoteMeta(label) + `"`).FindStringSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("%s has no link %q:\n%s", p.path, label, p.text())
	}
	return html.UnescapeString(match[1])
}

// field gives the value of the first input with a name.
func (p page) field(name string) string {
	p.t.Helper()
	input := regexp.MustCompile(`<input [^>]*name="` + regexp.QuoteMeta(name) + `"[^>]*>`).FindString(p.body)
	_, value, found := strings.Cut(input, ` value="`)
	if !found {
		p.t.Fatalf("%s has no field %s:\n%s", p.path, name, p.text())
	}
	value, _, _ = strings.Cut(value, `"`)
	return html.UnescapeString(value)
}
