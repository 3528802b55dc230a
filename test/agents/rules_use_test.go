package agents

import (
	"testing"

	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

func TestRule01AccessSitsOnTheTopAndHoldsForTheTree(t *testing.T) {
	w := team(t)
	w.ana.spawn("top")
	w.ana.spawn("below", "--under", "top")
	w.bo.may("agent", "send", "below", "shared")
	w.ana.may("access", "top", "me")
	w.bo.mayNot(noUse, "agent", "send", "below", "private")
	w.ana.may("access", "top", "selected", "--user", "bo")
	w.bo.may("agent", "send", "below", "named")

	w.admin.may("group", "add", "ops", "wes")
	has(t, w.ana.may("access", "top", "selected", "--group", "ops"), "Selected (group ops)")
	w.bo.mayNot(noUse, "agent", "send", "below", "the list was replaced")
	w.admin.may("group", "add", "ops", "bo")
	w.bo.may("agent", "send", "below", "in the group")

	w.ana.mayNot("top-level agent", "access", "below", "shared")
	w.ana.mayNot("selected only", "access", "top", "shared", "--user", "bo")
}

func TestRule02WhoHasUseWhateverTheSetting(t *testing.T) {
	w := team(t)
	w.ana.spawn("top", "--access", "me")
	w.ana.spawn("below", "--under", "top")
	w.ana.spawn("other", "--role", "relaybay-director")
	for _, who := range []caller{w.ana, w.admin, w.credential("below"), w.credential("top")} {
		who.may("check-permissions", "--agent", "below", "agent.use")
	}
	w.credential("top").mcp().Call("agent_send", args{"agent": "below", "text": "from above"})

	w.bo.mayNot(noUse, "check-permissions", "--agent", "below", "agent.use")
	w.credential("below").mcp().mayNot(noUse, "agent_send", args{"agent": "top", "text": "from below"})
	w.credential("other").mcp().mayNot(noUse, "agent_send", args{"agent": "top", "text": "the same owner, another tree"})
}

func TestRule03AnActionNeedsUseAndItsOwnPermission(t *testing.T) {
	w := team(t)
	vi := w.person("vi", "relaybay-viewer")
	w.ana.spawn("job", "--access", "selected", "--user", "vi,bo")
	vi.may("agent", "history", "job")
	for _, action := range [][]string{{"send", "job", "hello"}, {"sleep", "job"}, {"wake", "job"}, {"task", "job", "add", "x"},
		{"attach", "job"}} {
		vi.mayNot(`permission "agent.edit" denied on agent job`, append([]string{"agent"}, action...)...)
	}
	vi.mayNot(`permission "agent.delete" denied on agent job`, "agent", "stop", "job")
	w.bo.may("agent", "stop", "job")
	w.bo.mayNot(`permission "agent.purge" denied on agent job`, "agent", "purge", "job")

	w.ana.spawn("shared")
	w.ana.spawn("plain")
	w.ana.spawn("director", "--role", "relaybay-director")
	plain := w.credential("plain").mcp()
	has(t, plain.Call("agent_list", nil), `"slug":"shared"`)
	plain.mayNot(`permission "agent.delete" denied on agent shared`, "agent_stop", args{"agent": "shared"})
	w.credential("director").mcp().Call("agent_stop", args{"agent": "shared"})
	equal(t, "state", w.ana.agent("shared").State, store.Stopped)
}

func TestRule04NoGrantOnAWorkspaceGivesUse(t *testing.T) {
	w := team(t)
	w.admin.may("role", "add", "all-agents", "agent.*", "agent.use")
	w.admin.may("grant", "add", "all-agents", "--user", "bo", "--workspace", "acme-shop")
	w.ana.spawn("job", "--access", "me")
	for _, who := range []caller{w.bo, w.wes} {
		who.mayNot(noUse, "agent", "send", "job", "hello")
		who.mayNot("never from a grant", "check-permissions", "agent.use")
	}
	w.ana.may("access", "job", "shared")
	w.bo.may("agent", "send", "job", "hello")
}

func TestRule05AdministratorsSeeStopAndPurgeButDoNotDirect(t *testing.T) {
	w := team(t)
	w.ana.spawn("job", "--access", "me")
	equal(t, "what wes may do", w.wes.agent("job").May, store.May{Stop: true, Purge: true})
	w.wes.mayNot(noUse, "agent", "send", "job", "hello")
	w.bo.mayNot(noUse, "agent", "stop", "job")
	w.ana.may("access", "job", "selected", "--user", "wes")
	w.wes.may("agent", "send", "job", "hello")
	w.ana.may("access", "job", "me")
	w.wes.may("agent", "stop", "job")
	w.wes.may("agent", "purge", "job")
}

func TestRule06AHiddenAgentIsAbsentEverywhere(t *testing.T) {
	w := team(t)
	w.ana.spawn("hidden-job", "--access", "me")
	w.bo.spawn("watcher", "--role", "relaybay-director")
	hidden, watcher := w.credential("hidden-job"), w.credential("watcher").mcp()
	hidden.ask(liveDelete)
	hidden.mcp().Call("environment_propose", args{"environment": "staging", "change": args{"notes": "x"}, "reason": "hidden-reason"})
	views := func(c caller) []string {
		return []string{
			c.may("agent", "list"), c.may("agent", "tree", "--json"), c.may("journal", "--json"), c.may("inbox", "list", "--json"),
			c.may("journal", "--json", "--search", "delete"),
		}
	}
	for _, view := range append(views(w.bo), watcher.Call("agent_list", nil), watcher.Call("project_snapshot", nil)) {
		lacks(t, view, "hidden-", "delete ns")
	}
	w.bo.mayNot("no agent of that name", "journal", "--agent", "hidden-job") // as for one that does not exist
	w.bo.mayNot(noUse, "agent", "history", "hidden-job")
	w.bo.mayNot("there is no request", "inbox", "show", "a1")
	w.bo.mayNot("there is no proposal", "inbox", "show", "1")

	w.ana.may("access", "hidden-job", "shared")
	has(t, w.bo.may("journal", "--agent", "hidden-job"), "delete ns")
	for _, view := range append(views(w.bo), watcher.Call("agent_list", nil), watcher.Call("project_snapshot", nil)) {
		has(t, view, "hidden-")
	}
}

func TestRule06AHiddenAgentIsNotNamedWhereItActsOnOthers(t *testing.T) {
	w := team(t)
	w.ana.spawn("hidden-boss", "--role", "relaybay-director")
	boss := w.credential("hidden-boss").mcp()
	boss.Call("agent_start", args{"agent": "worker", "prompt": "Begin.", "top_level": true})
	boss.Call("agent_send", args{"agent": "worker", "text": "Carry on."})
	has(t, w.runs("worker"), "follow-up from agent hidden-boss")
	boss.Call("agent_stop", args{"agent": "worker"})
	for _, view := range [][]string{{"agent", "history", "worker"}, {"journal"}, {"journal", "--json"}} {
		has(t, w.ana.may(view...), "agent hidden-boss")
		has(t, w.bo.may(view...), "an agent")
		lacks(t, w.bo.may(view...), "hidden-")
	}
	equal(t, "a search for it", w.bo.may("journal", "--json", "--search", "hidden"), "[]\n")

	// Its accepted proposal changes the map, which is everyone's to see.
	boss.Call("environment_propose", args{"environment": "staging", "change": args{"notes": "reset nightly"}, "reason": "hidden-reason"})
	w.CLI("inbox", "accept", "1")
	has(t, w.bo.may("journal", "--json"), "accepted proposal 1", "reset nightly")
	lacks(t, w.bo.may("journal", "--json"), "hidden-")
}

func TestRule07ARefusalNamesWhatWasAskedFor(t *testing.T) {
	w := team(t)
	w.ana.spawn("job", "--access", "me")
	w.bo.spawn("director", "--role", "relaybay-director")
	const refusal = `permission "agent.edit" denied: permission "agent.use" denied on agent job`
	equal(t, "the CLI's refusal", w.bo.try("agent", "send", "job", "hello").Stderr, "relaybay: "+refusal+"\n")
	w.credential("director").mcp().mayNot(refusal, "agent_send", args{"agent": "job", "text": "hello"})
	w.bo.mayNot("agent.edit  denied on agent job", "check-permissions", "--agent", "job", "agent.edit")
	has(t, w.ana.may("check-permissions", "--agent", "job", "agent.edit"), "agent.edit  allowed on agent job")
}

func TestRule08NewAndReplacedAgents(t *testing.T) {
	w := team(t)
	w.person("vi", "relaybay-viewer").mayNot(`permission "agent.create" denied`, "spawn", "mine", "Begin.")
	w.admin.may("service-profile", "add", "bot", "--repository", "acme/shop")
	w.wes.spawn("top", "--service-profile", "bot", "--access", "selected", "--user", "ana")

	w.bo.mayNot(noUse+" on agent top", "spawn", "below", "--under", "top", "Begin.")
	w.bo.mayNot(noUse+" on agent top", "spawn", "top/missing/below", "Begin.")
	below := w.ana.spawn("top/missing/below")
	equal(t, "parent and profile", below.Parent+" "+below.ServiceProfile, "top bot")

	w.bo.mayNot(noUse, "spawn", "top", "--force-new", "Begin.")
	old := w.ana.agent("top")
	fresh := w.ana.spawn("top", "--force-new")
	equal(t, "Access and owner", fresh.Describe()+" "+fresh.ServiceProfile, "Selected (ana) bot")
	equal(t, "the same session", fresh.Session == old.Session, false)
	equal(t, "the old tree", w.ana.agent("top/missing/below").State, store.Stopped)

	w.runs("top")
	w.ana.may("agent", "stop", "top")
	w.bo.mayNot(noUse, "spawn", "top", "--resurrect", "Again.")
	equal(t, "Access", w.ana.spawn("top", "--resurrect").Describe(), "Selected (ana)")
	has(t, w.runs("top"), "--resume "+fresh.Session)
}

func TestRule08UsingAnAgentGivesNoMoreThanItsRoles(t *testing.T) {
	w := team(t)
	w.ana.spawn("reader", "--github-role", "relaybay-read-only")
	equal(t, "the default under it", w.bo.spawn("child", "--under", "reader").GitHubRole, access.RoleReadOnly)
	w.bo.mayNot("github.push", "spawn", "pusher", "--under", "reader", "--github-role", "relaybay-coding-agent", "Begin.")
	w.bo.mayNot("which reader does not", "spawn", "reader", "--force-new", "--role", "relaybay-unrestricted", "Begin.")
	w.credential("reader").mcp().mayNot("which reader does not", "agent_start",
		args{"agent": "boss", "prompt": "x", "role": "relaybay-director"})
	w.ana.spawn("pusher", "--under", "reader", "--github-role", "relaybay-coding-agent")
}
