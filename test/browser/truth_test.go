package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/pkg/store"
)

// awaits loads a page until it shows a text, for what is examined in the background.
func (v *visitor) awaits(path, text string) (p page) {
	v.T.Helper()
	testkit.Eventually(v.T, path+" shows "+text, func() bool {
		p = v.get(path)
		return strings.Contains(p.text(), text)
	})
	return p
}

func TestProjectsShowsWhetherTheGuardIsInForce(t *testing.T) {
	d := serve(world(t))
	d.SetPolicy("")
	d.CLI("install", "--yes", "--client", "claude")
	v := d.owner()
	v.awaits("/", "guarded").shows("The guard is in force.")
	d.CLI("uninstall", "--yes")
	v.awaits("/", "hook off").shows("The guard is not in force.", "relaybay install").lacks("The guard is in force.")
	v.awaits(shop, "The guard is not in force.")
}

func (v *visitor) events(query string) (events []store.Event) {
	v.T.Helper()
	testkit.Must(v.T, json.Unmarshal([]byte(v.get("/activity/export.json?"+query).body), &events))
	return events
}

func TestActivityCountsAndFindsWhatWasReallyDone(t *testing.T) {
	d := serve(world(t))
	d.SetPolicy("[guard]\nmode = 'block'\ndisable_rules = ['kubectl.scale']\n")
	d.CLI("env", "add", "europe", "--kind", "live", "--hosts", "eu.shop.example")
	d.Write("tidy.sql", "DELETE FROM sessions; DROP TABLE old_carts;")
	d.judges("psql -h db.prod.acme.example -f tidy.sql", "deny")
	d.judges(scale, "silent")
	d.Send(d.ToolCall(testkit.Case{Command: "curl https://eu.shop.example; kubectl --context acme-prod delete ns shop"}).
		With("agent_id", "helper").With("agent_type", "Explore"))
	v, today := d.owner(), time.Now().Format(time.DateOnly)

	v.get("/activity?q=old_carts").shows("1 match", "tidy.sql", "deny 1", "pass 0")
	v.get("/activity?verdict=pass").shows("1 match", scale, "rule disabled")
	v.get("/activity?agent=session-0b0e7c1e&outcome=blocked").shows("3 matches", "deny 3", "delete ns shop")
	v.get("/activity?effect=destroy&since=" + today + "&until=" + today).shows("2 matches")
	v.get("/activity?until=2001-01-01").shows("Nothing matches", "deny 0")
	v.get("/activity?since=yesterday").is(http.StatusUnprocessableEntity).shows("must be a day")
	read := v.events("environment=europe&verdict=deny")[0]
	v.get(fmt.Sprint("/activity/", read.ID)).shows("Deciding rule kubectl.delete for what the call does to production", "Rule here curl")
}

func TestTheTryBoxJudgesAsTheHookWould(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	try := func(command, project string) page {
		return v.post("/policy", "form", "try", "command", command, "in", project)
	}
	try("echo ready\r\n"+scale, "acme-shop").shows("kubectl.scale")
	try("RAILS_ENV=production rails db:migrate", "acme-shop").shows("production live acme-shop")
	try("echo ready", "").shows("reaches no registered environment")
	d.CLI("policy", "set", "guard.disable_rules", "kubectl.scale", "--yes")
	try(scale, "acme-shop").shows("the rule kubectl.scale is disabled").lacks("reaches no registered")
}

func TestPolicySaysWhatDoesNotHold(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.post("/policy/new-rule", "id", "ops", "program", "ops", "effect", "write", "environment", "prodution").
		is(http.StatusUnprocessableEntity).shows(`did you mean "production"?`)
	v.post("/policy", "form", "disabled", "guard.disable_rules", "kubctl.delet").
		is(http.StatusUnprocessableEntity).shows("line 1 is the id of no rule", `did you mean "kubectl"?`)

	d.SetPolicy("guard.disable_rules = ['kubctl']\nfloor.mode = 'ask'\nrule = [{ id = 'ops', program = 'ops', effect = 'write', environment = 'prodution' }]")
	d.CLI("env", "set", "production", "--level", "none")
	v.post(shop+"/policy", "form", "guard", "guard.mode", "block").shows("Saved")
	v.get("/policy").shows("no environment is called prodution", "disables nothing: kubctl",
		"Overridden: acme-shop has block (project policy)", "in acme-shop production (environment level)")
	v.confirm("from block to ask", shop+"/policy", "form", "guard", "guard.mode", "off").shows("Overridden: what holds is ask (floor)")
}

func TestARenameWithANewAddressKeepsTheUnlock(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.post(production+"/unlock", "for", "1h").is(http.StatusOK)
	renamed := []string{"name", "live", "kind", "live", "base_url", "https://www.acme.example"}
	v.post(production, renamed...).shows("shop.acme.example is no longer guarded").lacks("is removed")
	v.confirm("This loosens live", production, renamed...).shows("live is unlocked")
}

func TestAChangeThatHoldsIsNeverCalledRefused(t *testing.T) {
	d := serve(world(t))
	d.awaitApproval("cleaner")
	v := d.owner()
	testkit.Must(t, os.Rename(d.Project, d.Project+"-moved"))
	v.post("/inbox/approvals/1/approve", "back", "/inbox").is(http.StatusOK).shows("Approved once", "cannot be started").lacks("Nothing was changed")
	v.send("cleaner").is(http.StatusOK).shows("Sent.", "cannot be started", "cleaner failed", "Its client failed")
	v.get("/agents").shows("failed").lacks(">idle<")
	v.confirm("2 follow-ups that have not reached it are dropped", "/agents/cleaner", "do", "stop").shows("Stopped cleaner. 2 follow-ups")
	testkit.Must(t, os.Rename(d.Project+"-moved", d.Project))
}

func TestARefusalChangesNothingAndAdvisesNoFlag(t *testing.T) {
	admin, author, reviewer, _ := team(t)
	admin.post("/team/accounts/author", "login", "reviewer", "github_id", "4242").is(http.StatusUnprocessableEntity).shows("reviewer is taken")
	admin.post("/team/groups", "name", "on-call", "members", "ops").shows("Saved")
	admin.post("/team/groups", "name", "On-Call", "members", "author").is(http.StatusUnprocessableEntity).shows("on-call is taken")
	if accounts := admin.get("/team/accounts").lacks(">4242<").text(); strings.Count(accounts, "on-call") != 1 {
		t.Error(accounts)
	}
	author.spawn("lead", "access", "selected", "more", "reviewer").shows("Started")
	author.spawn("lead").shows("lead is taken; choose another").lacks("--force-new")
	author.setAccess("lead", "selected", "nobody").shows("there is no account nobody").lacks("relaybay account list")
	author.setAccess("lead", "selected", "").shows("only its owner and tenant admins")
	reviewer.send("lead").is(http.StatusForbidden)
}

func TestAViewerIsOfferedNoFormThatWouldBeRefused(t *testing.T) {
	d := serve(world(t))
	d.awaitApproval("cleaner")
	d.propose("production", "One more.", map[string]any{"hosts": []string{"more.example"}})
	viewer := d.holder(d.account("viewer", "relaybay-viewer"))
	for _, p := range d.owner().crawl() {
		seen := viewer.get(p.path)
		_, content, _ := strings.Cut(seen.body, "<main")
		for _, button := range buttonPattern.FindAllString(content, -1) {
			ownToken := strings.HasPrefix(p.path, "/team/accounts/viewer")
			if !ownToken && !strings.Contains(button, `value="try"`) && !strings.Contains(button, `type="button"`) && !strings.HasSuffix(button, ">Filter") {
				t.Errorf("%s offers %s", p.path, button)
			}
		}
	}
}

func TestAPersonIsNotOfferedTheirOwnRequestWhenItNeedsAnother(t *testing.T) {
	d := serve(world(t))
	d.CLI("policy", "set", "guard.approval", "other")
	d.awaitApproval("cleaner")
	d.owner().get("/inbox").shows("A teammate must approve this").lacks("Approve once")
	d.holder(d.account("ops", "relaybay-admin")).get("/inbox").shows("Approve once")
}

var buttonPattern = regexp.MustCompile(`<button[^>]*>[^<]*`)

func TestAnAddressNeverOpensAnotherItem(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	stage := v.get(shop).link("Edit Stage production")
	v.confirm("Remove production from production?", stage+"/remove")
	v.get(stage).is(http.StatusNotFound)
	v.confirm("Add it as a new entry?", stage, "was.value", "production", "value", "release").shows("release")
	v.get(shop).link("Edit Stage prod")
}

func TestAnEndedSessionCanBePurged(t *testing.T) {
	d := serve(world(t))
	d.Send(d.Event("SessionStart").With("source", "startup"))
	d.Send(d.Event("SessionEnd"))
	v, session := d.owner(), "/agents/session-0b0e7c1e"
	v.get(session).shows("ended", "Purge…")
	v.confirm("Purge", session, "do", "purge").shows("Purged")
}
