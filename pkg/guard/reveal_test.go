package guard_test

import (
	"strings"
	"testing"

	"relaybay/pkg/policy"
)

const printSecret = "kubectl --context acme-prod get secret db -o yaml"

func TestARevealUnderEachPolicy(t *testing.T) {
	w := newWorld(t)
	level := func(capability policy.Capability, level policy.Level) map[policy.Kind]map[policy.Capability]policy.Level {
		return map[policy.Kind]map[policy.Capability]policy.Level{policy.Live: {capability: level}}
	}
	for name, c := range map[string]struct {
		policy.Policy
		want policy.Verdict
	}{
		"the default":            {policy.Policy{}, policy.Ask},
		"warn":                   {policy.Policy{Guard: policy.Guard{Mode: policy.ModeWarn, ConfirmDestroy: new(false)}}, policy.Ask},
		"block":                  {policy.Policy{Guard: policy.Guard{Mode: policy.ModeBlock}}, policy.Deny},
		"off":                    {policy.Policy{Guard: policy.Guard{Mode: policy.ModeOff}}, policy.Pass},
		"unprotected":            {policy.Policy{Guard: policy.Guard{ProtectSecrets: new(false)}}, policy.Pass},
		"full":                   {policy.Policy{Levels: level(policy.CapKubectl, policy.LevelFull)}, policy.Pass},
		"another capability":     {policy.Policy{Levels: level(policy.CapSSH, policy.LevelFull)}, policy.Ask},
		"unprotected and closed": {policy.Policy{Guard: policy.Guard{ProtectSecrets: new(false)}, Levels: level(policy.Default, policy.LevelNone)}, policy.Ask},
	} {
		w.publish(c.Policy)
		if got := w.command(printSecret); got.Verdict != c.want || !got.Reveals || got.Effect != policy.Read {
			t.Errorf("%s: want %s and the mark, got %+v", name, c.want, got)
		}
	}
}

func TestTheReasonSaysHowToUseASecretUnseen(t *testing.T) {
	w := newWorld(t)
	if got := w.command(printSecret).Reason.String(); !strings.Contains(got, "a secret of acme-shop production") || !strings.Contains(got, "export NAME=$(...)") {
		t.Errorf("got %s", got)
	}
	// A change alone would only be warned about.
	w.publish(policy.Policy{Guard: policy.Guard{Mode: policy.ModeWarn}})
	if got := w.command("kubectl --context acme-prod rollout restart deploy/web; " + printSecret); got.Verdict != policy.Ask || got.Effect != policy.Write {
		t.Errorf("got %+v", got)
	}
	if got := w.command("kubectl --context acme-prod delete pod a; " + printSecret).Reason.String(); !strings.Contains(got, "also put a live secret") {
		t.Errorf("got %s", got)
	}
}

func TestAnOwnersRuleThatReveals(t *testing.T) {
	w := newWorld(t)
	w.project.Policy.Rules = []policy.Rule{
		{ID: "keys", Pattern: "shopctl keys", Environment: "production", Effect: policy.Read, Reveals: true},
		{ID: "values", Pattern: "helm get values", Reveals: true},
		{ID: "rotate", Pattern: "bash scripts/rotate.sh", Environment: "production", Effect: policy.Write, Reveals: true},
	}
	w.publish(policy.Policy{})
	w.expect(t, `
		reveal shopctl keys | sort
		read KEYS=$(shopctl keys)
		reveal helm --kube-context acme-prod get values shop
		read helm --kube-context acme-prod get values shop > /tmp/values.yaml
		elsewhere helm --kube-context acme-prod-mirror get values shop`)
	if got := w.command("bash scripts/rotate.sh"); got.Effect != policy.Write || !got.Reveals {
		t.Errorf("got %+v", got)
	}
}
