package agents

import (
	"strings"
	"testing"

	"relaybay/pkg/store"
)

func TestOneTokenIsRevokedAndTheOthersHold(t *testing.T) {
	w := team(t)
	laptop := caller{w.Sandbox, strings.TrimSpace(w.ana.may("account", "token", "ana"))}
	tokens := read[[]store.Token](w.ana, "account", "token", "ana", "--list")
	if len(tokens) != 2 || !strings.HasSuffix(laptop.token, tokens[1].Ending) {
		t.Fatalf("ana's tokens: %v", tokens)
	}
	w.bo.mayNot(`"account.manage" denied`, "account", "token", "ana", "--list")
	w.bo.mayNot("no token of bo", "account", "token", "bo", "--revoke", tokens[1].Ending)
	w.ana.mayNot("has that ending", "account", "token", "ana", "--revoke", " ")
	has(t, w.ana.may("account", "token", "ana", "--revoke", strings.ToLower(tokens[1].Ending)), "1 token")
	laptop.mayNot("revoked", "agent", "list")
	w.ana.may("account", "token", "ana", "--revoke")
	w.ana.mayNot("revoked", "agent", "list")
}

func TestAKeyIsNoNameAndAMistypedWorkspaceIsRefused(t *testing.T) {
	w := alone(t)
	key := "AKIA" + "Q7X2M4T6" + "B3N5R7W2"
	w.admin.mayNot("looks like a secret", "account", "add", key)
	w.admin.mayNot("looks like a secret", "spawn", key, "Begin.")
	w.admin.mayNot("there is no project acme", "check-permissions", "--workspace", "acme", "agent.read")
	w.admin.mayNot("there is no project acme", "agent", "list", "--workspace", "acme")
}
