package config_test

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

func TestWhatLoosensLive(t *testing.T) {
	const rule = "[[policy.rule]]\nid = 'wipe'\nprogram = 'wipe'\neffect = 'destroy'\n"
	const test = "[[environment]]\nname = 'qa'\nkind = 'test'\n"
	const base = head + "hosts = ['*.prod.example', '10.0.0.0/24']\nkubectl = [{ context = 'c', namespace = 'n' }]\n" + test + rule
	other := project(t, strings.Replace(head, "shop", "bank", 1)+"hosts = ['bank.example']\nstages = ['live']")
	for _, c := range []struct{ old, new, want string }{
		{"'live'", "'live'\nlevel = 'ask'", "prod: level goes from read to ask"},
		{"'live'", "'live'\nlevels.ssh = 'full'", "prod: level goes from read to full for ssh"},
		{rule, rule + "[policy.levels.live]\ndeploy = 'ask'", "prod: level goes from read to ask for deploy"},
		{rule, rule + "[policy.guard]\nmode = 'off'", "mode goes from warn to off"},
		{rule, rule + "[policy.guard]\nconfirm_destroy = false", "no longer asked about"},
		{rule, rule + "[policy.guard]\ndisable_rules = ['kubectl']", "rule kubectl is disabled"},
		{rule, rule + "[[policy.rule]]\nid = 'r'\nprogram = 'psql'\neffect = 'read'", "`psql` count as a read"},
		{rule, "", "rule wipe is removed or weakened"},
		{"'destroy'", "'write'", "rule wipe is removed or weakened"},
		{"'*.prod.example', ", "", "host *.prod.example is no longer guarded"},
		{"namespace = 'n'", "namespace = 'm'", "kube context c (n) is no longer guarded"},
		{"'live'", "'test'", "kind goes from live to test"},
		{base, "[project]\nslug = 'shop'", "prod is removed"},
		{test, test + "hosts = ['db.prod.example']\n", "host db.prod.example is now shared with qa"},
		{test, test + "hosts = ['10.0.0.7']\n", "host 10.0.0.7 is now shared with qa"},
		{test, test + "kubectl = [{ context = 'c', namespace = 'q' }]\n", "kube context c (q) is now shared with qa"},
		{test, test + "hosts = ['bank.example']\n", "bank prod: host bank.example is now shared"},
		{"'test'", "'live'\nlevel = 'full'", "qa: level goes from read to full"},

		{"'live'", "'live'\nlevel = 'none'\nnotes = 'n'", ""},
		{"'prod'", "'production'", ""},
		{"'test'", "'live'", ""},
		{test, "", ""},
		{test, test + "hosts = ['qa.example']\nstages = ['live']\n", ""},
		{"'10.0.0.0/24'", "'10.0.0.0/24', 'more.example'", ""},
		{rule, rule + "notes = 'n'\n[policy.guard]\nmode = 'block'", ""},
	} {
		after := project(t, strings.Replace(base, c.old, c.new, 1))
		difference := config.CompareProjects(project(t, base), after, policy.Policy{}, []policy.Project{*other})
		if got := strings.Join(difference.Loosens, "; "); !strings.Contains(got, c.want) || c.want == "" && got != "" || len(difference.Changes) == 0 {
			t.Errorf("%q: loosens %q, want %q; changes %v", c.new, got, c.want, difference.Changes)
		}
	}
}

func TestARenameIsOneChangeAndLoosensNothing(t *testing.T) {
	const text = head + "level = 'ask'\nhosts = ['a.example']\n[[environment]]\nname = 'qa'\nkind = 'test'\nhosts = ['a.example']\n"
	for _, name := range []string{"'prod'", "'qa'"} {
		got := config.CompareProjects(project(t, text), project(t, strings.Replace(text, name, "'new'", 1)), policy.Policy{}, nil)
		if len(got.Changes) != 1 || got.Changes[0].Field != "name" || len(got.Loosens) > 0 {
			t.Errorf("renaming %s: %+v", name, got)
		}
	}
}

func TestRewritingAPolicyKeepsItsLayout(t *testing.T) {
	const ruleA, ruleB = "[[rule]]\nid = 'a'\nprogram = 'a' # why\neffect = 'write'\n", "[[rule]]\nid = \"b\"\nprogram = \"b\"\neffect = \"write\"\n"
	for _, c := range []struct{ before, after string }{
		{"", "[guard]\nmode = \"block\"\n"},
		{"# mine\n[guard]\n  mode  =  'warn'  # for now\n", "# mine\n[guard]\n  mode  =  \"block\"  # for now\n"},
		{"[guard]\nmode = 'warn' # c\n\n# next\n[secrets]\n", "[guard]\nmode = 'warn' # c\nconfirm_destroy = true\n\n# next\n[secrets]\n"},
		{"[guard]\n# above\nmode = 'warn' # beside\n", "[guard]\n# above\n# beside\n"},
		{"guard.mode = 'warn'\n[secrets]\n", "guard.mode = 'warn'\nguard.confirm_destroy = true\n[secrets]\n"},
		{"guard = { mode = 'warn' }\n", "guard = { confirm_destroy = true, mode = 'warn' }\n"},
		{"guard = { mode = 'warn', confirm_destroy = true }\n", "guard = { confirm_destroy = true }\n"},
		{"[levels]\nlive = { ssh = 'ask' }\n", "[levels]\nlive = { ssh = 'ask' }\ntest.ssh = \"read\"\n"},
		{"[levels.live]\nssh = 'ask'", "[levels.live]\nssh = 'ask'\n\n[levels.test]\nssh = \"read\"\n"},
		{"[guard]\ndisable_rules = [\n 'a', # c\n]\n# end\n", "[guard]\ndisable_rules = [\"b\"]\n# end\n"},
		{ruleA, ruleA + "\n" + ruleB},
		{ruleB + "# keep\n" + ruleA, "# keep\n" + ruleA},
		{ruleA, strings.Replace(ruleA, "'write'", `"destroy"`, 1)},
	} {
		wanted, err := config.ParsePolicy("f", c.after)
		testkit.Must(t, err)
		if got, err := config.RewritePolicy(c.before, wanted); got != c.after {
			t.Errorf("from %q:\n got %q, %v\nwant %q", c.before, got, err, c.after)
		}
	}
}
