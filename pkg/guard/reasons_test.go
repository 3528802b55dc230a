package guard_test

import (
	"strings"
	"testing"

	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

func TestAReasonSaysWhatWouldHappenAndWhatToDo(t *testing.T) {
	w := newWorld(t)
	const route = "acme-shop production (live): `kubectl rollout` would run on acme-prod. "
	const unlock = " For a longer repair, a person can run `relaybay unlock production --project acme-shop --for 30m`."
	for mode, want := range map[policy.Mode]string{
		"":               "this would change " + route + "It needs a person's yes. Agents are free to use staging." + unlock,
		policy.ModeBlock: "this would change " + route + "That environment is read-only for agents. Agents are free to use staging." + unlock,
		policy.ModeWarn: "this changed " + route +
			"The mode is warn, so it was not stopped; do no more there without the owner's word. Agents are free to use staging.",
	} {
		w.publish(policy.Policy{Guard: policy.Guard{Mode: mode}})
		if got := w.command("kubectl --context acme-prod rollout restart deploy/web").Reason.String(); got != want {
			t.Errorf("mode %q:\nwant %s\ngot  %s", mode, want, got)
		}
	}
}

func TestAnUnmappedTargetsReasonGivesTheLinesThatSettleIt(t *testing.T) {
	w := newWorld(t)
	const command = "heroku pg:reset -a billing-production"
	for _, environment := range []string{"production", "staging"} {
		line := "`relaybay env set " + environment + " --project acme-shop --cloud provider=heroku,id=billing-production`"
		if got := w.command(command).Reason.String(); !strings.Contains(got, line) {
			t.Errorf("%s\nlacks %s", got, line)
		}
	}
	for _, settings := range []policy.Guard{{PresumeLive: new(false)}, {Mode: policy.ModeOff}} {
		w.publish(policy.Policy{Guard: settings})
		if got := w.command(command); got.Verdict != policy.Pass {
			t.Errorf("%+v: %s", settings, got.Reason)
		}
	}
}

func TestAFindingNamesWhatAFileDrops(t *testing.T) {
	w := newWorld(t)
	w.Write("db/tidy.sql", "DROP TABLE carts;\nDROP TABLE old.coupons;\nINSERT INTO notes VALUES ('private');\n")
	w.Write("tidy.sh", "kubectl --context acme-prod delete job nightly\n")
	for command, want := range map[string]string{
		"psql -h db.prod.acme.example -f db/tidy.sql": "DROP TABLE carts; DROP TABLE old.coupons",
		"sh tidy.sh": "kubectl --context acme-prod delete job nightly",
		"psql -h db.prod.acme.example -c 'DROP TABLE carts'": "",
	} {
		if got := w.command(command).Findings[0].Statement.String(); got != want {
			t.Errorf("%s: want %q, got %q", command, want, got)
		}
	}
}

func TestBuiltInRulesAreToldFromTypos(t *testing.T) {
	for id, want := range map[string]bool{
		"kubectl": true, "kubectl.delete": true, "manage.py.flush": true, "psql.drop.table": true, "aws.s3.rb": true, "shell.unreadable": true,
		"kubctl.delet": false, "kubectl.delet": false, "tamper.hook": false,
	} {
		if guard.IsBuiltInRule(id) != want {
			t.Errorf("%s: want %v", id, want)
		}
	}
}
