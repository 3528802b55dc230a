package agents

import (
	"strings"
	"sync"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/store"
)

func TestTheGitHubRoleAndTheProfilesRepositoriesBind(t *testing.T) {
	w := alone(t)
	w.CLI("service-profile", "add", "bot", "--repository", "acme/docs", "--repository", "https://github.com/Tools/*")
	w.admin.spawn("coder")
	w.admin.spawn("reader", "--github-role", "relaybay-read-only")
	w.admin.spawn("free", "--github-role", "relaybay-unrestricted")
	w.admin.spawn("robot", "--service-profile", "bot")
	w.admin.spawn("under-robot", "--under", "robot")
	callers := []caller{w.admin, w.credential("free"), w.credential("coder"), w.credential("reader"), w.credential("under-robot")}
	for command, want := range map[string]string{
		"gh pr view 7":        "silent silent silent silent silent",
		"git push origin fix": "silent silent silent deny deny",
		"git push https://github.com/tools/lint.git fix":  "silent silent silent deny silent",
		"git push https://gitlab.com/tools/lint.git fix":  "silent silent silent deny deny",
		"gh pr create --fill -R acme/docs":                "silent silent silent deny silent",
		"gh pr merge 7 -R acme/docs":                      "silent silent deny deny deny",
		"gh pr review 7 --approve -R acme/docs":           "silent silent deny deny deny",
		"gh api -X PUT repos/acme/docs/pulls/7/merge":     "silent silent deny deny deny",
		"gh repo edit acme/docs --default-branch develop": "silent silent deny deny deny",
	} {
		var got []string
		for _, who := range callers {
			got = append(got, who.ask(command).Answer)
		}
		equal(t, command, strings.Join(got, " "), want)
	}
	has(t, w.CLI("journal", "--json", "--agent", "coder"), "gh pr merge 7", "does not have github.merge")
	has(t, w.credential("coder").mcp().Call("command_check", args{"command": "gh pr merge 7"}), `"deny"`, "github.merge")
	has(t, w.credential("free").mcp().Call("command_check", args{"command": "gh pr merge 7 -R acme/docs"}), `"pass"`)
}

func TestDroppingOrSwappingTheCredentialIsTampering(t *testing.T) {
	w := alone(t)
	w.admin.spawn("job")
	job := w.credential("job")
	equal(t, "with its own credential", job.ask("relaybay agent send other hello").Answer, "silent")
	for _, command := range []string{
		"env -u RELAYBAY_TOKEN relaybay agent list", "unset RELAYBAY_TOKEN; relaybay agent stop other",
		"RELAYBAY_TOKEN=$OTHER relaybay access job me",
	} {
		equal(t, command, job.ask(command).Answer, "deny")
	}
	equal(t, "with no credential", w.Ask("relaybay agent stop job").Answer, "deny")
	equal(t, "with a person's token", w.person("ana", "").ask("relaybay agent stop job").Answer, "deny")
}

func TestAnApprovalLetsTheExactCallThroughOnce(t *testing.T) {
	w := team(t)
	w.ana.spawn("job")
	w.ana.spawn("other")
	job := w.credential("job")
	for range 2 {
		has(t, job.ask(liveDelete).Stdout, `"permissionDecision":"deny"`, "Inbox")
	}
	equal(t, "while someone is attached", job.ask(liveDelete, "CLAUDE_CODE_SESSION_ATTENDED=1").Answer, "ask")
	equal(t, "requests", len(read[[]args](w.wes, "inbox", "list")), 1)
	has(t, w.wes.may("inbox", "show", "a1"), liveDelete, "production", "job")
	w.ana.mayNot(`"approval.decide" denied`, "inbox", "accept", "a1")
	w.wes.may("inbox", "accept", "a1")
	w.wes.mayNot("already approved", "inbox", "accept", "a1")
	has(t, w.runs("job"), "follow-up from wes", "approved", liveDelete)

	equal(t, "another call", job.ask(liveDelete+"-2").Answer, "deny")
	equal(t, "another folder", job.Show(testkit.Case{Command: liveDelete, Cwd: "k8s",
		Env: map[string]string{"RELAYBAY_TOKEN": job.token}}).Answer, "deny")
	equal(t, "another agent", w.credential("other").ask(liveDelete).Answer, "deny")
	answers := make([]string, 8)
	var calls sync.WaitGroup
	for i := range answers {
		calls.Go(func() { answers[i] = job.ask(liveDelete).Answer })
	}
	calls.Wait()
	all := strings.Join(answers, " ")
	equal(t, "allowed and denied in "+all, [2]int{strings.Count(all, "allow"), strings.Count(all, "deny")}, [2]int{1, 7})
	equal(t, "status", read[args](w.wes, "inbox", "show", "a1")["status"], any(string(store.Used)))
	equal(t, "once the use is in the store", job.ask(liveDelete).Answer, "deny")
}

func TestAnApprovalEndsAndARefusalIsTold(t *testing.T) {
	w := alone(t)
	const unattended = "CLAUDE_CODE_SESSION_ATTENDED=0"
	equal(t, "under claude -p", w.admin.ask(liveDelete, unattended).Answer, "deny")
	w.CLI("inbox", "accept", "a1", "--for", "1s")
	w.eventually("the approval has expired", func() bool { return strings.Contains(w.CLI("inbox", "show", "a1"), "expired") })
	equal(t, "too late", w.admin.ask(liveDelete, unattended).Answer, "deny")
	w.CLI("inbox", "reject", "a2", "--note", "use staging")
	has(t, w.Ask("ls").Context, "refused", "use staging")

	w.admin.ask(liveDelete, unattended)
	w.CLI("inbox", "accept", "a3")
	w.CLI("policy", "set", "guard.mode", "block")
	equal(t, "an approval does not outweigh a deny", w.admin.ask(liveDelete, unattended).Answer, "deny")
}

func TestAnApprovalCoversEveryArgumentThatMatters(t *testing.T) {
	w := alone(t)
	call := func(more args) string {
		more["command"] = liveDelete
		return w.Send(w.ToolCall(testkit.Case{Command: liveDelete}).With("tool_input", more), "CLAUDE_CODE_SESSION_ATTENDED=0").Answer
	}
	call(args{"description": "Delete it"})
	w.Send(w.Event("SessionEnd"))
	has(t, w.CLI("inbox", "accept", "a1"), "claude -p --resume "+testkit.SessionID)
	equal(t, "outside the sandbox", call(args{"dangerouslyDisableSandbox": true}), "deny")
	equal(t, "in other words", call(args{"description": "Delete the namespace", "timeout": 5000}), "allow")
}
