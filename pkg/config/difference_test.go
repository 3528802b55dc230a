package config_test

import (
	"strings"
	"testing"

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
		{rule, rule + "[policy.guard]\nmode = 'off'", "mode goes from ask to off"},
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
