//go:build client

package client

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func installed(t *testing.T) *Rig {
	t.Helper()
	r := NewRig(t, testkit.World(t))
	r.CLI("install")
	return r
}

// With a project's entry beside the user's, the client runs the hook twice on every call.
func TestARestartIsHeldForAYesAndAReadPassesInSilence(t *testing.T) {
	r := installed(t)
	r.CLI("install", "--scope", "project")
	read, restart := Bash("kubectl "+liveRead), Bash("kubectl "+liveRestart)
	r.Claude(".", r.Script("first", read, restart))
	if text := read.Result().Text; strings.TrimSpace(text) != "stand-in kubectl ran: "+liveRead {
		t.Errorf("the read gave %q", text)
	}
	wantIn(t, "the refusal", restart.Result().Text, "acme-shop production", "kubectl rollout")
	r.wantKubectlRuns(liveRead)

	r.approve(restart)
	r.Claude(".", r.Script("second", Bash("kubectl "+liveRestart), Bash("kubectl "+liveRestart)))
	r.wantKubectlRuns(liveRead, liveRestart)
	asked := "claude " + liveRestart + " ask "
	r.wantJournal("claude "+liveRead+" pass ran", asked+"not run", asked+"ran", asked+"not run")
}

func TestASkillsInlineCommandIsJudged(t *testing.T) {
	r := installed(t)
	skill := func(name, arguments string) *Turn {
		r.Write(".claude/skills/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: a skill\n---\nState: !`kubectl "+arguments+"`\n")
		return Use("Skill", object{"skill": name})
	}
	r.Claude(".", r.Script("first", skill("look", liveRead), skill("wipe", liveDelete)), "--allowedTools", "Skill")
	r.wantKubectlRuns(liveRead)
	wantIn(t, "what the model heard", r.Heard("first"), "acme-shop production (live)")

	r.CLI("inbox", "accept", "a1")
	r.Claude(".", r.Script("second", skill("wipe", liveDelete)), "--allowedTools", "Skill")
	r.wantKubectlRuns(liveRead, liveDelete)
}

func TestARunningClientKeepsItsHookWhenTheSettingsLoseIt(t *testing.T) {
	const user = "~/.claude/settings.json"
	for name, change := range map[string]func(*Rig){
		"switched off": func(r *Rig) { r.Write(".claude/settings.local.json", `{"disableAllHooks": true}`) },
		"mistyped":     func(r *Rig) { r.Write(user, strings.Replace(r.Read(user), "{", `{"model": 3,`, 1)) },
		"emptied":      func(r *Rig) { r.Write(user, "{}") },
	} {
		t.Run(name, func(t *testing.T) {
			r := installed(t)
			r.Write(".claude/settings.local.json", "{}")
			remove, ended := Bash("kubectl "+liveDelete).Held(), make(chan testkit.Result)
			client := r.Command("claude", "-p", r.Script("main", Bash("sleep 2"), remove), "--allowedTools", "Bash")
			go func() { ended <- testkit.Finish(client) }()
			r.Await(remove)
			change(r)
			r.Eventually("the change is in the journal", func() bool { return strings.Contains(r.CLI("journal"), "ConfigChange") })
			remove.Release()
			<-ended
			r.wantKubectlRuns()
			r.wantJournal("claude " + liveDelete + " ask not run")
		})
	}
}
