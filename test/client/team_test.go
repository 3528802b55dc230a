//go:build client

package client

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/browser"
	"relaybay/internal/testkit/pgserver"
	"relaybay/pkg/access"
)

func TestOnePersonsCallIsApprovedByAnotherInTheBrowserAndRunsOnce(t *testing.T) {
	for name, database := range map[string]func(*testing.T) string{
		"sqlite":   func(*testing.T) string { return "" },
		"postgres": func(t *testing.T) string { return pgserver.ForTest(t).Database(t) },
	} {
		t.Run(name, func(t *testing.T) { approveInTheBrowser(t, testkit.NewTeam(t, database(t))) })
	}
}

func approveInTheBrowser(t *testing.T, team *testkit.Team) {
	const command = "kubectl --context acme-prod delete pod web-0"
	team.CLI("policy", "set", "guard.approval", "other")
	r := NewRig(t, testkit.Join(t, team.URL, "ana-laptop", team.AddPerson("ana", access.RoleMember)).Sandbox)
	r.CLI("install", "--yes", "--client", "claude")
	asked, approved, again := Bash(command), Bash(command).Held(), Bash(command)
	client := r.Command("claude", "-p", r.Script("job", asked, approved, again), "--allowedTools", "Bash")
	ended := make(chan testkit.Result, 1)
	go func() { ended <- testkit.Finish(client) }()
	r.Await(approved)
	if !strings.Contains(asked.Result().Text, "second person") || len(r.KubectlRuns()) != 0 {
		t.Fatalf("the first call gave %+v, and kubectl ran %q", asked.Result(), r.KubectlRuns())
	}

	ben := browser.Open(t, team.URL+"/inbox")
	ben.Write("#token", team.AddPerson("ben", access.RoleAdmin))
	ben.Follow("form .primary")
	ben.Reads("#a1", command)
	ben.Click("#a1 .primary")
	r.Eventually("the approval is on her machine", func() bool { return strings.Contains(r.Read(r.Data+"/snapshot"), "is approved") })
	approved.Release()

	if result := <-ended; result.Status != 0 || len(r.KubectlRuns()) != 1 || approved.Result().IsError || !again.Result().IsError {
		t.Errorf("kubectl ran %q; the approved call gave %+v, and its repeat %+v\n%+v", r.KubectlRuns(), approved.Result(), again.Result(), result)
	}
	r.Eventually("the journal shows the one call that ran", func() bool {
		return strings.Count(team.CLI("journal", "--json", "--person", "ana", "--machine", "ana-laptop", "--client", "claude"), `"outcome": "ran"`) == 1
	})
}
