package browser

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// team gives the tenant admin, two members, and an administrator of the workspace.
func team(t *testing.T) (admin, author, reviewer, ops *visitor) {
	t.Helper()
	d := serve(world(t))
	return d.owner(), d.holder(d.account("author", "relaybay-member")), d.holder(d.account("reviewer", "relaybay-member")),
		d.holder(d.account("ops", "relaybay-admin"))
}

func (v *visitor) spawn(slug string, pairs ...string) page {
	v.T.Helper()
	return v.post("/spawn", append(pairs, "slug", slug, "workspace", "acme-shop", "prompt", "Look around.")...)
}

func (v *visitor) send(slug string) page {
	v.T.Helper()
	return v.post("/agents/"+slug, "do", "send", "text", "Carry on.")
}

func (v *visitor) setAccess(slug, mode, people string) page {
	v.T.Helper()
	return v.post("/agents/"+slug, "do", "access", "access", mode, "more", people)
}

func TestRules1To3AccessHoldsForTheTreeAndGivesOnlyUse(t *testing.T) {
	admin, author, reviewer, _ := team(t)
	viewer := admin.holder(admin.account("viewer", "relaybay-viewer"))
	admin.post("/team/groups", "name", "readers", "members", "viewer").shows("Saved")
	author.spawn("lead", "access", "private").shows("Started lead")
	author.spawn("lead/tests").shows("Started lead/tests", "Access is set on the top-level agent")

	reviewer.send("lead/tests").is(http.StatusForbidden)
	admin.send("lead/tests").shows("Sent.") // rule 2
	author.setAccess("lead", "selected", "reviewer, @readers").shows("Saved Access", "@readers")
	reviewer.send("lead/tests").shows("Sent.", "follow-up reviewer") // rule 1
	viewer.get("/agents/lead").shows("Look around.").lacks(`value="send"`)
	viewer.send("lead").is(http.StatusForbidden).shows(`permission "agent.edit" denied`) // rule 3
}

func TestRules4To7AWorkspaceAdminSeesAndStopsButDoesNotDirect(t *testing.T) {
	admin, author, reviewer, ops := team(t)
	admin.scriptAgent("kubectl --context acme-prod delete ns quiet-plan", "Done.")
	author.spawn("quiet-plan", "access", "private").is(http.StatusOK)
	admin.settle()
	author.get("/inbox").shows("quiet-plan", "1 waiting")
	author.get("/activity").shows("ask 1")
	author.get(shop + "/activity").shows("ask 1")
	for _, p := range reviewer.crawl() { // rule 6
		p.lacks("quiet-plan", `class="count"`)
	}
	reviewer.get("/agents").shows("0 agents")
	reviewer.get("/activity?q=quiet").shows("ask 0", "Nothing matches")

	ops.get("/agents/quiet-plan").shows("changed only by its owner, author")                            // rule 5
	const refusal = `permission "agent.edit" denied: permission "agent.use" denied on agent quiet-plan` // rule 7
	ops.send("quiet-plan").is(http.StatusForbidden).shows(refusal)                                      // rule 4
	ops.setAccess("quiet-plan", "shared", "").is(http.StatusForbidden)
	ops.confirm("Stop quiet-plan?", "/agents/quiet-plan", "do", "stop").shows("stopped")
	author.post("/agents/quiet-plan", "do", "purge", "confirm", "yes").is(http.StatusForbidden)
	ops.confirm("Purge quiet-plan?", "/agents/quiet-plan", "do", "purge")
	admin.get("/agents?all=1").lacks("quiet-plan")
}

func TestRules8And9And11And12OnePartyControlsAccess(t *testing.T) {
	admin, author, reviewer, ops := team(t)
	author.spawn("shared").shows("Started")
	reviewer.setAccess("shared", "private", "").is(http.StatusForbidden) // rule 9
	admin.setAccess("shared", "private", "").is(http.StatusForbidden)
	reviewer.post("/agents/shared", "do", "steering", "steering", "relaybay-owner-only-steering-policy").is(http.StatusForbidden) // rule 12
	reviewer.spawn("guest", "under", "shared").shows("Started")                                                                   // rule 8
	author.setAccess("shared", "private", "").shows("Saved Access")
	reviewer.spawn("intruder", "under", "shared").is(http.StatusForbidden)

	admin.post("/team/service-profiles", "name", "nightly", "repository", "acme/shop").shows("Saved")
	ops.spawn("job", "service-profile", "nightly", "access", "selected", "more", "reviewer").shows("Started")
	reviewer.setAccess("job", "shared", "").is(http.StatusForbidden)
	ops.send("job").is(http.StatusForbidden) // rule 11
	ops.setAccess("job", "selected", "ops").shows("Saved Access")
	ops.send("job").shows("Sent.")
}

func TestRules13To15BroadRolesStartPrivateAndNamesAreIDs(t *testing.T) {
	admin, author, reviewer, _ := team(t)
	author.spawn("plain").shows("Access: Shared").lacks("shared-tag")
	author.spawn("director", "role", "relaybay-director").shows("Access: Private").lacks("shared-tag")
	author.spawn("merger", "github-role", "relaybay-unrestricted", "access", "shared").shows("This broad role is shared with")

	author.setAccess("director", "selected", "reviewer").shows("shared with reviewer")
	admin.post("/team/accounts/reviewer", "login", "auditor").shows("Saved")
	reviewer.get("/agents/director").shows("shared with auditor")
	admin.holder(admin.account("reviewer", "relaybay-member")).get("/agents").lacks("director")
}

func TestApprovalInTheInbox(t *testing.T) {
	admin, author, _, _ := team(t)
	admin.scriptAgent("kubectl --context acme-prod delete job export", "Done.")
	author.spawn("cleaner").is(http.StatusOK)
	admin.settle()
	author.get("/inbox").shows("needs approval", "delete job export").lacks("Approve once")
	author.post("/inbox/approvals/1/approve").is(http.StatusForbidden)
	if answer := admin.Read("~/answer.json"); !strings.Contains(answer, `"deny"`) {
		t.Fatalf("before the approval: %s", answer)
	}
	admin.post("/inbox/approvals/1/approve", "minutes", "15").shows("Approved once, for cleaner: kubectl --context acme-prod delete job export")
	admin.settle() // it has been resumed, and has made the call again
	if answer := admin.Read("~/answer.json"); strings.Contains(answer, `"deny"`) {
		t.Fatalf("after the approval: %s", answer)
	}
	author.send("cleaner").shows("Sent.")
	admin.settle()
	admin.get("/inbox").shows("needs approval", "used")
	admin.StandIn("claude", "cat >/dev/null") // the refusal resumes it, and it must not ask a third time
	admin.post("/inbox/approvals/2/refuse", "note", "Once was enough.", "back", "/inbox").shows("Nothing is waiting", "Once was enough.")
}

func TestDirectingASessionHasEffect(t *testing.T) {
	d := serve(world(t))
	d.Send(d.Event("SessionStart").With("source", "startup"))
	v, session := d.owner(), "/agents/session-0b0e7c1e"
	v.post(session, "do", "send", "text", fakeSecret).is(http.StatusUnprocessableEntity).lacks(fakeSecret)
	v.post(session, "do", "send", "text", "Use staging.").shows("1 follow-up waits")
	if reply := d.Ask("ls"); !strings.Contains(reply.Stdout, "Use staging.") {
		t.Errorf("the follow-up did not arrive: %s", reply.Stdout)
	}
	v.post(session, "do", "add-task", "title", "Tidy up").shows("Tidy up pending")
	task := v.get(session).field("task")
	v.post(session, "do", "tick-task", "task", task, "status", "done").shows("Tidy up done")
	v.post(session, "do", "tick-task", "task", task, "status", "pending").shows("Tidy up pending")
	renamed := v.post(session, "do", "rename-task", "task", task, "title", "Sweep").shows("Sweep pending").field("task")
	v.post(session, "do", "tick-task", "task", task, "status", "done").is(http.StatusNotFound)
	v.confirm("Remove this task?", session, "do", "remove-task", "task", renamed).shows("No tasks yet")
	v.post(session, "do", "sleep").shows("asleep")
	d.judges("ls", "deny")
	v.post(session, "do", "wake").is(http.StatusOK)
	if reply := d.Ask("ls"); reply.Answer == "deny" {
		t.Errorf("still asleep: %s", reply.Reason)
	}
	v.confirm("Stop", session, "do", "stop")
	d.judges("ls", "deny")
}

func TestTeamPages(t *testing.T) {
	d := serve(world(t))
	admin := d.owner()
	admin.post("/team/accounts", "login", "ops", "github_id", "many").is(http.StatusUnprocessableEntity).shows("GitHub id: must be a number")
	admin.post("/team/accounts", "login", "ops", "github_id", "42").shows("ops 42 no token yet")
	token := regexp.MustCompile(`rbt_\w+`).FindString(admin.post("/team/accounts/ops", "do", "new-token").body)
	admin.get("/team/accounts/ops").lacks(token)
	spare := regexp.MustCompile(`rbt_\w+`).FindString(admin.post("/team/accounts/ops", "do", "new-token").body)
	elsewhere, ending := d.holder(spare), spare[len(spare)-6:]
	elsewhere.get("/team/accounts/ops").shows("…" + ending)
	admin.confirm("Revoke the token", "/team/accounts/ops", "ending", ending).shows("Revoked the token")
	elsewhere.get("/").is(http.StatusUnauthorized)
	ops := d.holder(token)
	ops.get("/").shows("No project is open to you")
	ops.post("/team/grants", "holder", "user ops", "role", "relaybay-admin").is(http.StatusForbidden)

	admin.post("/team/roles", "name", "unlocker", "permissions", "workspace.read", "permissions", "environment.unlock").shows("Saved")
	admin.post("/team/groups", "name", "on-call", "members", "ops").shows("on-call ops")
	admin.post("/team/grants", "holder", "group on-call", "role", "unlocker", "workspace", "acme-shop").shows("unlocker acme-shop")
	ops.post(production+"/unlock", "for", "15m").shows("granted by ops")
	admin.post("/team/steering-policies", "name", "members", "association", "member", "github_ids", "7, 8").shows("members member 7, 8")
	admin.post("/team/steering-policies/members", "association", "anyone").shows("members anyone")
	admin.crawl()
	ops.crawl()

	admin.post("/team/groups/on-call").shows("Saved")
	ops.get(shop).is(http.StatusNotFound)
	for _, item := range []string{"grants/2", "roles/unlocker", "groups/on-call", "steering-policies/members", "accounts/ops"} {
		admin.confirm("Remove the", "/team/"+item, "do", "remove").shows("Removed the")
		admin.get("/team/" + item).is(http.StatusNotFound)
	}
	ops.get("/").is(http.StatusUnauthorized)
}

func TestAStaleFormPutsNobodyBack(t *testing.T) {
	admin, author, reviewer, _ := team(t)
	author.spawn("lead", "access", "selected", "more", "reviewer").shows("Started")
	old := []string{"do", "access", "access", "selected", "named", "reviewer", "was.access", "selected", "was.named", "reviewer"}
	author.post("/agents/lead", old...).shows("Saved Access")
	author.setAccess("lead", "private", "").shows("Saved Access")
	author.post("/agents/lead", old...).is(http.StatusConflict).shows("has changed since you loaded it")
	reviewer.get("/agents").lacks("lead")

	admin.CLI("group", "add", "on-call", "reviewer")
	old = []string{"members", "reviewer", "was.members", "reviewer"}
	admin.CLI("group", "rm", "on-call", "reviewer")
	admin.post("/team/groups/on-call", old...).is(http.StatusConflict)
}
