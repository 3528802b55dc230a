package agents

import (
	"testing"

	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

const noControl = `permission "agent.administer" denied`

// withBot adds the service profile bot, which ana may start agents as.
func withBot(w *tenant) *tenant {
	w.CLI("service-profile", "add", "bot")
	w.CLI("role", "add", "assumer", "service-profile.assume", "agent.administer")
	w.CLI("grant", "add", "assumer", "--user", "ana")
	return w
}

func TestRule09OnePartyControlsAccess(t *testing.T) {
	w := withBot(team(t))
	w.bo.spawn("personal")
	for _, who := range []caller{w.ana, w.wes, w.admin} {
		who.mayNot(noControl, "access", "personal", "me")
	}
	has(t, w.ana.may("access", "personal"), "Shared", "You cannot change this: it is controlled by its owner, bo.")
	lacks(t, w.bo.may("access", "personal", "me"), "cannot")

	w.bo.mayNot(`"service-profile.assume" denied`, "spawn", "robot", "--service-profile", "bot", "Begin.")
	w.ana.spawn("robot", "--service-profile", "bot", "--role", "relaybay-unrestricted", "--access", "shared")
	w.ana.mayNot(noControl, "access", "robot", "me")
	w.credential("robot").mayNot(noControl, "access", "robot", "me")
	w.wes.may("access", "robot", "me")
}

func TestRule10AnAgentChangesAccessOnlyByItsRoleAndWithinItsOwner(t *testing.T) {
	w := withBot(team(t))
	w.bo.spawn("of-bo")
	w.ana.spawn("plain")
	w.ana.spawn("free", "--role", "relaybay-unrestricted")
	w.credential("plain").mayNot(noControl, "access", "plain", "me")
	free := w.credential("free")
	free.may("access", "plain", "me")
	free.mayNot(noControl, "access", "of-bo", "me")

	w.ana.spawn("robot", "--service-profile", "bot")
	w.ana.spawn("free-robot", "--service-profile", "bot", "--role", "relaybay-unrestricted")
	w.credential("free-robot").mayNot("no grant to the agent's owner", "access", "robot", "me")
	w.admin.may("grant", "add", "relaybay-admin", "--service-profile", "bot", "--workspace", "acme-shop")
	w.credential("robot").mayNot("runtime role relaybay-agent does not have it", "access", "robot", "me")
	w.credential("free-robot").may("access", "robot", "me")
}

func TestRule11ControllingAccessIsNotUsingTheAgent(t *testing.T) {
	w := withBot(team(t))
	w.ana.spawn("robot", "--service-profile", "bot", "--access", "me")
	w.wes.may("access", "robot", "selected", "--user", "bo")
	w.wes.mayNot(noUse, "agent", "send", "robot", "hello")
	w.wes.may("access", "robot", "selected", "--user", "bo", "--user", "wes")
	w.wes.may("agent", "send", "robot", "hello")
}

func TestRule12EveryWriteThatChangesUseIsBound(t *testing.T) {
	w := team(t)
	w.ana.spawn("job", "--access", "selected", "--user", "bo")
	w.bo.mayNot(noControl, "set", "agent", "job", "access=shared")
	w.bo.mayNot(noControl, "set", "agent", "job", "pull-request=acme/shop#1", "access=selected", "users=bo,wes")
	w.bo.mayNot(noControl, "set", "agent", "job", "steering-policy="+access.OwnerOnly)
	w.bo.mayNot(noControl, "spawn", "job", "--force-new", "--access", "shared", "Begin.")
	w.bo.mayNot("top-level agent", "spawn", "below", "--under", "job", "--access", "shared", "Begin.")
	w.bo.mayNot("no such setting", "set", "agent", "job", "owner=bo")
	job := w.ana.agent("job")
	equal(t, "after the refusals", job.Describe()+job.PullRequest, "Selected (bo)")
	equal(t, "the owner of bo's replacement", w.bo.spawn("job", "--force-new").Owner, "ana")
	has(t, w.ana.may("set", "agent", "job", "access=shared"), "Shared")
}

func TestRule13ALoginThatIsTakenOverInheritsNothing(t *testing.T) {
	w := team(t)
	w.ana.spawn("job", "--access", "selected", "--user", "bo")
	w.admin.may("account", "rename", "ana", "anna")
	w.admin.may("account", "rename", "bo", "bob")
	w.bo.may("agent", "send", "job", "still named")
	job := w.ana.agent("job")
	equal(t, "owner and Access", job.Owner+" "+job.Describe(), "anna Selected (bob)")
	w.person("ana", "relaybay-member").mayNot(noUse, "agent", "show", "job")

	w.admin.may("account", "rm", "bob")
	w.bo.mayNot("revoked", "agent", "list")
	w.person("bob", "relaybay-member").mayNot(noUse, "agent", "show", "job")
	w.admin.may("account", "rm", "anna")
	equal(t, "a removed account's agent", w.admin.agent("job").State, store.Stopped)
	w.person("anna", "relaybay-member").mayNot(noUse, "spawn", "job", "--resurrect", "Begin.")
}

func TestRule14BroadnessIsComputedFromWhatARoleGrants(t *testing.T) {
	w := alone(t)
	w.CLI("role", "add", "looker", "workspace.read", "agent.read", "agent.own-tree")
	w.CLI("role", "add", "stopper", "agent.delete")
	w.CLI("role", "add", "wild", "agent.*", "github.*")
	w.CLI("role", "add", "commenter", "github.write")
	w.CLI("role", "add", "approver", "github.approve")
	for flag, roles := range map[string]map[string]bool{
		"--role": {
			"relaybay-agent": false, "looker": false, "relaybay-director": true, "relaybay-unrestricted": true,
			"stopper": true, "wild": true,
		},
		"--github-role": {
			"relaybay-read-only": false, "relaybay-coding-agent": false, "commenter": false,
			"relaybay-unrestricted": true, "approver": true, "wild": true,
		},
	} {
		for role, broad := range roles {
			agent := w.admin.spawn(flag[2:]+"."+role, flag, role)
			equal(t, agent.Slug+" is broad", agent.RoleBroad || agent.GitHubRoleBroad, broad)
			equal(t, agent.Slug+" starts Private", agent.Access == access.Private, broad)
		}
	}
}

func TestRule15BroadAgentsStartPrivate(t *testing.T) {
	w := team(t)
	w.ana.spawn("plain")
	w.ana.spawn("chosen", "--role", "relaybay-director", "--access", "shared")
	w.ana.spawn("director", "--role", "relaybay-director")
	director := w.credential("director").mcp()
	director.Call("agent_start", args{"agent": "mcp-plain", "prompt": "x", "top_level": true})
	director.Call("agent_start", args{"agent": "mcp-broad", "prompt": "x", "top_level": true, "role": "relaybay-director"})
	opened := w.open("aaaaaaaa-1", w.ana.env())
	for _, slug := range []string{"plain", "chosen", "mcp-plain"} {
		w.bo.may("agent", "show", slug)
	}
	for _, slug := range []string{"director", "mcp-broad", opened} {
		w.bo.mayNot(noUse, "agent", "show", slug)
	}
	equal(t, "the GitHub role of a session opened by hand", w.ana.agent(opened).GitHubRole, "")

	w.ana.mayNot("starts Private, but this tree is not", "spawn", "boss", "--under", "plain", "--role", "relaybay-director", "Begin.")
	w.ana.spawn("boss", "--under", "plain", "--role", "relaybay-director", "--access", "shared")
}

func TestRule16NoRuntimeRoleChangesLevelsPolicyRolesOrGrants(t *testing.T) {
	w := alone(t)
	w.admin.spawn("free", "--role", "relaybay-unrestricted")
	free := w.credential("free")
	free.mcp().Call("environment_propose", args{"environment": "production", "change": args{"level": "full"}, "reason": "speed"})
	free.ask(liveDelete)
	for _, command := range [][]string{
		{"inbox", "accept", "1", "--yes"}, {"inbox", "accept", "a1"},
		{"env", "set", "production", "--level", "ask", "--yes"}, {"policy", "set", "guard.mode", "off", "--yes"},
		{"unlock", "production", "--for", "5m", "--yes"}, {"role", "add", "mine", "*"}, {"account", "add", "eve"},
		{"grant", "add", "relaybay-admin", "--user", "eve"}, {"account", "token", "eve"},
		{"set", "agent", "free", "github-role=relaybay-unrestricted"},
	} {
		free.mayNot("only a person", command...)
		w.admin.may(command...)
	}
}

func TestNobodyGrantsWhatTheyDoNotHold(t *testing.T) {
	w := team(t)
	w.CLI("role", "add", "granter", "grant.manage")
	w.CLI("grant", "add", "granter", "--user", "ana", "--workspace", "acme-shop")
	w.ana.may("grant", "add", "relaybay-viewer", "--user", "bo", "--workspace", "acme-shop")
	w.ana.mayNot(`"workspace.administer" denied`, "grant", "add", "relaybay-admin", "--user", "ana", "--workspace", "acme-shop")
	w.wes.mayNot(`"grant.manage" denied on the tenant`, "grant", "add", "relaybay-admin", "--user", "wes")
	w.wes.mayNot(`"account.manage" denied`, "account", "token", "ana")
	w.admin.mayNot("that grant stays", "grant", "rm", "1")

	w.admin.may("grant", "rm", "relaybay-admin", "--user", "wes", "--workspace", "acme-shop")
	equal(t, "the projects of an account with no grant", w.wes.may("project", "list", "--json"), "[]\n")
	w.admin.may("account", "token", "wes", "--revoke")
	w.wes.mayNot("revoked", "project", "list")
}
