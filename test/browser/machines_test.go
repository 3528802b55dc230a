package browser

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/browser"
	"relaybay/pkg/access"
)

func TestAnOwnerSeesAndRevokesAMachineInABrowser(t *testing.T) {
	team := testkit.NewTeam(t, "")
	ana := testkit.Join(t, team.URL, "ana-laptop", team.AddPerson("ana", access.RoleMember))
	testkit.Join(t, team.URL, "ben-laptop", team.AddPerson("ben", access.RoleMember)).CLI("install", "--yes", "--client", "claude")
	ana.Ask("kubectl --context acme-prod get pods")
	team.CLI("account", "add", "ada")
	team.CLI("grant", "add", access.RoleAdmin, "--user", "ada")

	b := browser.Open(t, team.URL)
	b.Write("#token", strings.TrimSpace(team.CLI("account", "token", "ada")))
	b.Follow("form .primary")
	b.Follow(`nav a[href="/machines"]`)
	b.Reads("#machine-ana-laptop", "unguarded")
	b.Reads("#machine-ben-laptop", "claude")
	b.Click("#revoke-ana-laptop button")
	b.Click("dialog .danger")
	b.Reads("#machine-ana-laptop", "keeps its last map")
	b.Follow("#machine-ana-laptop a")
	b.Reads("#events", "get pods")
	b.Sees(`!$("#events").innerText.includes("ben-laptop")`)
}
