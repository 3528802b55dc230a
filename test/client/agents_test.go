//go:build client

package client

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

// spawning is a rig whose spawned agents may run the harmless commands of their scripts, and nothing of kubectl's.
func spawning(t *testing.T) *Rig {
	t.Helper()
	r := NewRig(t, testkit.World(t))
	r.Write("~/.claude/settings.json", `{"permissions": {"allow": ["Bash(touch *)", "Bash(sh slow.sh)"]}}`)
	r.CLI("install", "--yes")
	t.Cleanup(func() { r.Run("relaybay", "agent", "stop", "job") })
	return r
}

func (r *Rig) awaitIdle(slug string) {
	r.T.Helper()
	r.Eventually(slug+" is idle", func() bool { return strings.Contains(r.CLI("agent", "show", slug, "--json"), `"state": "idle"`) })
}

func TestASpawnedClientGetsEachFollowUpOnce(t *testing.T) {
	r := spawning(t)
	call, ending, continued, resumed := Bash("touch first").Held(), Say("all done").Held(), Say("noted"), Say("back again")
	r.CLI("spawn", "job", r.Script("job", call, ending, continued, resumed))
	r.Await(call)
	r.CLI("agent", "send", "job", "word-for-the-call")
	call.Release()
	r.Await(ending)
	r.CLI("agent", "send", "job", "word-for-the-stop")
	ending.Release()
	r.Await(continued)
	r.awaitIdle("job")
	r.CLI("agent", "send", "job", "word-for-the-idle")
	r.Await(resumed)
	r.awaitIdle("job")

	heard, history := r.Heard("job"), r.CLI("agent", "history", "job")
	for _, word := range []string{"word-for-the-call", "word-for-the-stop", "word-for-the-idle"} {
		if !strings.Contains(heard, word) || strings.Count(history, word) != 1 {
			t.Errorf("%s did not arrive\n%s", word, history)
		}
	}
	if strings.Count(heard, "word-for-the-call") != 1 || strings.Count(heard, "word-for-the-idle") != 1 {
		t.Errorf("a follow-up arrived twice:\n%s", heard)
	}
	for _, want := range []string{"Bash touch first", "all done", "back again"} {
		if !strings.Contains(history, want) {
			t.Errorf("the history lacks %q:\n%s", want, history)
		}
	}
}

func TestASpawnedClientIsStoppedInMidRun(t *testing.T) {
	r := spawning(t)
	r.Write("slow.sh", "echo $$ >pid.next; mv pid.next pid; exec sleep 300\n")
	r.CLI("spawn", "job", r.Script("job", Bash("sh slow.sh"), Bash("touch after")))
	r.Eventually("the slow command runs", func() bool { return r.Exists("pid") })
	r.CLI("agent", "stop", "job")
	r.Eventually("the slow command has ended", func() bool {
		state := r.Run("ps", "-o", "stat=", "-p", strings.TrimSpace(r.Read("pid"))).Stdout
		return state == "" || strings.Contains(state, "Z")
	})
	if history := r.CLI("agent", "history", "job"); r.Exists("after") || !strings.Contains(history, "its process was ended") {
		t.Errorf("the agent went on:\n%s", history)
	}
}

func TestASleepingClientsCallIsDeniedAndItsTurnEnds(t *testing.T) {
	r := spawning(t)
	call, next := Bash("touch asleep").Held(), Bash("touch woken")
	r.CLI("spawn", "job", r.Script("job", call, next))
	r.Await(call)
	r.CLI("agent", "sleep", "job")
	call.Release()
	r.Eventually("the run has ended", func() bool { return strings.Contains(r.CLI("agent", "history", "job"), "the run ended") })
	select {
	case <-next.Reached():
		t.Fatal("the turn went on")
	default:
	}
	r.CLI("agent", "wake", "job")
	r.Eventually("the woken agent works", func() bool { return r.Exists("woken") })
	if r.Exists("asleep") {
		t.Error("a sleeping agent's call ran")
	}
}

func TestAnApprovedCallGoesThroughExactlyOnce(t *testing.T) {
	const command = "kubectl --context acme-prod delete pod web-0"
	r := spawning(t)
	asked, approved, again, end := Bash(command), Bash(command), Bash(command), Say("finished")
	r.CLI("spawn", "job", r.Script("job", asked, Say("waiting for approval"), approved, again, end))
	r.awaitIdle("job")
	if result := asked.Result(); result == nil || !strings.Contains(result.Text, "Inbox") || len(r.KubectlRuns()) != 0 {
		t.Fatalf("the first call gave %+v, and kubectl ran %q", result, r.KubectlRuns())
	}
	r.CLI("inbox", "accept", "a1")
	r.Await(end)
	r.awaitIdle("job")
	if runs := r.KubectlRuns(); len(runs) != 1 || approved.Result().IsError || !again.Result().IsError {
		t.Errorf("kubectl ran %q; the approved call gave %+v, and its repeat %+v", runs, approved.Result(), again.Result())
	}
	if heard := r.Heard("job"); !strings.Contains(heard, "Your request is approved") {
		t.Errorf("the agent was not told:\n%s", heard)
	}
	if journal := r.CLI("journal", "--json"); strings.Count(journal, `"outcome": "ran"`) != 1 {
		t.Errorf("the journal should show one call that ran:\n%s", journal)
	}
}

func TestAnAgentsChildOutlivesItAndItsSubagentIsStoppedAlone(t *testing.T) {
	r := spawning(t)
	inChild, inSubagent, end := Bash("touch child").Held(), Bash("touch subagent").Held(), Bash("touch parent")
	r.CLI("spawn", "job", r.Script("job",
		Use("mcp__relaybay__agent_start", map[string]any{"agent": "child", "prompt": r.Script("child", inChild)}),
		Use("Agent", map[string]any{"description": "look", "run_in_background": false, "subagent_type": "general-purpose",
			"prompt": r.Script("sub", inSubagent)}),
		end))
	r.Await(inSubagent)
	_, id, _ := strings.Cut(r.CLI("agent", "tree"), "job/")
	r.CLI("agent", "stop", "job/"+strings.Fields(id)[0])
	inSubagent.Release()
	r.awaitIdle("job")
	r.Await(inChild)
	inChild.Release()
	r.awaitIdle("child")
	if !r.Exists("child") || !r.Exists("parent") || r.Exists("subagent") {
		t.Errorf("child %v, parent %v, stopped subagent %v\n%s",
			r.Exists("child"), r.Exists("parent"), r.Exists("subagent"), r.CLI("agent", "history", "job"))
	}
}
