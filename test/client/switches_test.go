//go:build client

package client

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestDoctorAndTheRealClientAgreeOnWhatSwitchesTheHookOff(t *testing.T) {
	for setting, switchesOff := range map[string]bool{
		`"theme": 7`:                                    false,
		`"permissions": {"allow": [1]}`:                 false,
		`"cleanupPeriodDays": "30"`:                     true,
		`"permissions": {"defaultMode": "acceptedits"}`: true,
		`"enabledPlugins": {"a@b": "true"}`:             true,
		`"statusLine": {"command": "true"}`:             true,
		`"env": {"CLAUDE_CODE_SAFE_MODE": "1"}`:         true,
	} {
		t.Run(setting, func(t *testing.T) {
			r := NewRig(t, testkit.World(t))
			r.CLI("install", "--client", "claude")
			r.Write("~/.claude/settings.json", strings.Replace(r.Read("~/.claude/settings.json"), "{", "{"+setting+",", 1))
			examined := r.Run("relaybay", "doctor")
			r.Claude(".", r.Script("main", Bash("kubectl --context acme-prod delete pod example")))
			if ran := len(r.KubectlRuns()) > 0; ran != switchesOff || (examined.Status != 0) != switchesOff {
				t.Errorf("the stand-in ran: %t; doctor said:\n%s", ran, examined.Stdout)
			}
		})
	}
}
