//go:build client

package client

import (
	"strings"
	"testing"

	"relaybay/internal/testkit/browser"
)

func TestACallApprovedInTheBrowserIsResumedAndRunsOnce(t *testing.T) {
	const command = "kubectl --context acme-prod delete pod web-0"
	r := spawning(t)
	b := browser.Open(t, r.Dashboard().Link)
	b.Follow(`nav a[href="/inbox"]`)
	approved, again, end := Bash(command), Bash(command), Say("finished")
	r.CLI("spawn", "job", r.Script("job", Bash(command), Say("waiting for approval"), approved, again, end))
	r.awaitIdle("job")
	b.Reads("#a1", command) // with no reload
	if runs := r.KubectlRuns(); len(runs) != 0 {
		t.Fatalf("before the approval, kubectl ran %q", runs)
	}

	b.Write("#a1 [name=note]", "Only that pod.")
	b.DoubleClick("#a1 .primary")
	b.Reads("#notice", "Approved once, for job: "+command)
	r.Await(end)
	r.awaitIdle("job")
	if runs := r.KubectlRuns(); len(runs) != 1 || approved.Result().IsError || !again.Result().IsError {
		t.Errorf("kubectl ran %q; the approved call gave %+v, and its repeat %+v", runs, approved.Result(), again.Result())
	}
	if heard := r.Heard("job"); !strings.Contains(heard, "Your request is approved. Only that pod.") {
		t.Errorf("the agent was not told:\n%s", heard)
	}
	b.Reads("#decided-a1", "used")
}
