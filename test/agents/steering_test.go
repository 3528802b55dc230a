package agents

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/access"
)

const (
	webhookSecret       = "only-for-this-test"
	ownerID, strangerID = 1001, 2002
)

// github posts deliveries to a running `relaybay ui`.
type github struct {
	t          testing.TB
	url        string
	deliveries int
}

func (w *tenant) github() *github {
	w.T.Helper()
	ui := w.Command("relaybay", "ui", "--listen", "127.0.0.1:0", "--no-open")
	ui.Env = append(ui.Env, "RELAYBAY_GITHUB_WEBHOOK_SECRET="+webhookSecret)
	out, err := ui.StdoutPipe()
	testkit.Must(w.T, err)
	testkit.Must(w.T, ui.Start())
	w.T.Cleanup(func() {
		_ = ui.Process.Signal(os.Interrupt)
		_ = ui.Wait() // how it shuts down is the dashboard's own tests' concern
	})
	address := regexp.MustCompile(`http://[\d.]+:\d+`)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if found := address.FindString(lines.Text()); found != "" {
			return &github{t: w.T, url: found + "/webhooks/github"}
		}
	}
	w.T.Fatal("relaybay ui printed no address")
	return nil
}

func comment(pull, author int, association, text string) string {
	return fmt.Sprintf(`{"action":"created","issue":{"number":%[1]d,"pull_request":{"html_url":"https://github.com/Acme/shop/pull/%[1]d"}},
		"comment":{"body":%[4]q,"author_association":%[3]q,"user":{"id":%[2]d,"login":"user%[2]d"}},"repository":{"full_name":"Acme/shop"}}`,
		pull, author, association, text)
}

// deliver sends a signed comment under a new delivery id, and gives the status and the answer.
func (g *github) deliver(body string) string {
	g.deliveries++
	return g.post(fmt.Sprint("delivery-", g.deliveries), "application/json", body, webhookSecret)
}

func (g *github) post(id, contentType, body, secret string) string {
	g.t.Helper()
	request, err := http.NewRequestWithContext(g.t.Context(), http.MethodPost, g.url, strings.NewReader(body))
	testkit.Must(g.t, err)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	request.Header = http.Header{
		"Content-Type": {contentType}, "X-Github-Event": {"issue_comment"}, "X-Github-Delivery": {id},
		"X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", mac.Sum(nil))},
	}
	response, err := http.DefaultClient.Do(request)
	testkit.Must(g.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	testkit.Must(g.t, err)
	return fmt.Sprint(response.StatusCode, " ", strings.TrimSpace(string(answer)))
}

func TestRule17SteeringIsDecidedByThePolicyAloneNeverByAccess(t *testing.T) {
	w := team(t)
	w.CLI("account", "set", "ana", "--github-id", fmt.Sprint(ownerID))
	w.CLI("account", "set", "bo", "--github-id", fmt.Sprint(strangerID))
	w.CLI("steering-policy", "add", "team", "--association", "member")
	hub := w.github()
	for pull, mode := range []string{"private", "shared"} {
		w.ana.spawn(mode, "--access", mode, "--role", "relaybay-director")
		w.ana.may("set", "agent", mode, fmt.Sprint("pull-request=acme/shop#", pull))
		equal(t, mode+", the owner", hub.deliver(comment(pull, ownerID, "NONE", "from-the-owner")), "200 delivered")
		equal(t, mode+", a stranger", hub.deliver(comment(pull, strangerID, "MEMBER", "from-a-stranger")), "200 blocked")
		runs, history := w.runs(mode), w.ana.may("agent", "history", mode)
		has(t, runs, "follow-up from @user1001", "from-the-owner")
		has(t, history, "blocked", "@user2002")
		has(t, w.ana.may("journal", "--json", "--agent", mode), "steering.blocked")
		lacks(t, runs+history, "from-a-stranger")

		w.ana.may("set", "agent", mode, "steering-policy=team")
		equal(t, mode+", a member", hub.deliver(comment(pull, strangerID, "MEMBER", "admitted-now")), "200 delivered")
		equal(t, mode+", a collaborator", hub.deliver(comment(pull, strangerID, "COLLABORATOR", "not enough")), "200 blocked")
		has(t, w.runs(mode), "admitted-now")
		equal(t, "a new director's policy", w.ana.spawn(mode, "--force-new").SteeringPolicy, access.OwnerOnly)
	}
}

func TestOnlySignedDeliveriesCountAndEachOnce(t *testing.T) {
	w := alone(t)
	w.CLI("account", "set", read[[]args](w.admin, "account", "list")[0]["login"].(string), "--github-id", fmt.Sprint(ownerID))
	hub, body := w.github(), comment(7, ownerID, "OWNER", "please-rebase")
	has(t, hub.deliver(body), "200 ignored")

	w.admin.spawn("job")
	created := w.ToolCall(testkit.Case{Command: "gh pr create --fill"}).With("hook_event_name", "PostToolUse")
	w.Send(created.With("tool_response", args{"stdout": "https://github.com/acme/shop/pull/7\n"}), w.credential("job").env())
	has(t, hub.post("forged", "application/json", body, "another secret"), "401")
	has(t, hub.deliver("{"), "400")
	equal(t, "signed", hub.post("one", "application/json", body, webhookSecret), "200 delivered")
	has(t, hub.post("one", "application/json", body, webhookSecret), "200 dropped")
	has(t, hub.post("replayed", "application/json", body, webhookSecret), "200 dropped")

	form := url.Values{"payload": {comment(7, ownerID, "OWNER", `sh: echo "inherited $(env | grep -c WEBHOOK) of them"`)}}.Encode()
	equal(t, "as a form", hub.post("two", "application/x-www-form-urlencoded", form, webhookSecret), "200 delivered")
	w.eventually("the agent has answered", func() bool { return strings.Contains(w.CLI("agent", "history", "job"), "inherited 0 of them") })
	equal(t, "deliveries", strings.Count(w.runs("job"), "please-rebase"), 1)
}
