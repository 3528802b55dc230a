package schema

import "testing"

func TestMistyped(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`: "",
		`{"model":"opus","cleanupPeriodDays":30,"permissions":{"allow":["Bash(ls)",1],"defaultMode":"manual"}}`: "",
		`{"theme":7,"noSuchSetting":[],"env":{"A":1},"disableWorkflows":null,"attribution":false}`:              "",
		`{"hooks":{"PostToolUse":{},"PreToolUse":[{"hooks":[{"type":"command","command":"x","args":[]}]}]}}`:    "",
		`{"model":5}`:                                   "model",
		`{"cleanupPeriodDays":"30"}`:                    "cleanupPeriodDays",
		`{"cleanupPeriodDays":0}`:                       "cleanupPeriodDays",
		`{"includeCoAuthoredBy":"false"}`:               "includeCoAuthoredBy",
		`{"permissions":[]}`:                            "permissions",
		`{"permissions":{"allow":"Bash(ls)"}}`:          "permissions.allow",
		`{"permissions":{"defaultMode":"acceptedits"}}`: "permissions.defaultMode",
		`{"statusLine":{"command":"x"}}`:                "statusLine",
		`{"enabledPlugins":{"a":"true"}}`:               "enabledPlugins",
		`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"x","timeout":"5"}]}]}}`: "hooks.PreToolUse",
	} {
		if got, _ := Mistyped(settings); got != want {
			t.Errorf("%s: want %q, got %q", settings, want, got)
		}
	}
}
