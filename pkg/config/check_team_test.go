package config

import (
	"strings"
	"testing"

	"relaybay/pkg/policy"
)

func TestTeamKeysAreWrittenReadAndCompared(t *testing.T) {
	var p policy.Policy
	for key, value := range map[string]string{"guard.approval": "Other", "floor.mode": "ask", "floor.levels.live.ssh": "none"} {
		if err := SetField(&p, key, value); err != nil {
			t.Fatal(err)
		}
	}
	if err := SetWebhook(&p, "notify.webhook", `{ env = "CHAT_URL" }`); err != nil || CheckPolicy(&p) != nil {
		t.Fatal(err, CheckPolicy(&p))
	}
	text, err := RewritePolicy("# ours\n", p)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{text, FormatPolicy(p)} {
		if read, err := ParsePolicy("policy.toml", text); err != nil || len(ComparePolicies(p, read).Changes) > 0 {
			t.Errorf("%v in\n%s", err, text)
		}
	}
	if tightened := ComparePolicies(policy.Policy{}, p); len(tightened.Changes) != 4 || len(tightened.Loosens) > 0 {
		t.Errorf("setting them: %+v", tightened)
	}
	loosens := strings.Join(ComparePolicies(p, policy.Policy{}).Loosens, "\n")
	for _, want := range []string{"second person", "webhook", "the floor: mode", "the floor: level"} {
		if !strings.Contains(loosens, want) {
			t.Errorf("clearing them does not say %q:\n%s", want, loosens)
		}
	}
}

func TestMisplacedTeamKeysAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`floor.mode = "ask"`:                           "belongs in policy.toml",
		`notify.webhook.env = "https://chat.example/"`: "where the URL lives",
		`notify.webhook = { env = "A", file = "/b" }`:  "keep one",
		`notify.webhook.file = "url.txt"`:              "absolute path",
	} {
		_, err := ParseProject("relaybay.toml", "[project]\nslug = \"shop\"\n[policy]\n"+text, policy.Policy{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
