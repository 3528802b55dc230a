package config_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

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
		{"[guard]\ndisable_rules = [\n 'a', # c\n]\n# end\n", "[guard]\ndisable_rules = [\n 'a', # c\n \"b\",\n]\n# end\n"},
		{"[guard]\ndisable_rules = [\n 'a', # c\n 'b' # d\n]\n", "[guard]\ndisable_rules = [\n # c\n 'b' # d\n]\n"},
		{"[guard]\ndisable_rules = [ # c\n 'a', # d\n]\n", "[guard]\n# c\n# d\n"},
		{"guard.disable_rules = ['a', 'b'] # c\n", "guard.disable_rules = [\"z\", 'a', 'b', \"y\"] # c\n"},
		{"guard.disable_rules = ['a', 'b', 'c']\n", "guard.disable_rules = ['b']\n"},
		{ruleA + "# next\n" + ruleB, strings.Replace(ruleA, "'a'", `"renamed"`, 1) + "# next\n" + ruleB},
		{ruleA + "\n" + ruleB, "# why\n\n" + ruleB},
		{ruleA + "\n" + ruleB, ruleA},
		{"[rule]" + ruleA[len("[[rule]]"):], ruleA + "\n" + ruleB},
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

func TestRewritingAPolicyKeepsEveryComment(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text, comments := testkit.CommentedPolicy(t)
		for range 4 {
			wanted, err := config.ParsePolicy("f", text)
			if err != nil {
				t.Fatalf("%v in:\n%s", err, text)
			}
			editAtRandom(t, &wanted)
			if err := config.CheckPolicy(&wanted); err != nil {
				t.Fatal(err)
			}
			before := text
			if text, err = config.RewritePolicy(before, wanted); err != nil {
				t.Fatalf("%v, from:\n%s\nto:\n%s", err, before, config.FormatPolicy(wanted))
			}
			for _, comment := range comments {
				if strings.Count(text, comment+"\n") != 1 {
					t.Fatalf("%s is lost, from:\n%s\nto:\n%s", comment, before, text)
				}
			}
		}
	})
}

func editAtRandom(t *rapid.T, p *policy.Policy) {
	some := func(of ...string) []string {
		return rapid.SliceOfDistinct(rapid.SampledFrom(of), rapid.ID).Draw(t, "items")
	}
	p.Guard.Mode = rapid.SampledFrom([]policy.Mode{"", policy.ModeBlock, policy.ModeWarn}).Draw(t, "mode")
	p.Guard.DisableRules = some("kubectl", "helm", "ssh", "terraform")
	var rules []policy.Rule
	for _, id := range some("rule0", "rule1", "rule2", "other") {
		rule := policy.Rule{ID: id, Program: "shopctl", Effect: policy.Write, Matches: some("shopctl a", "shopctl b", "shopctl '#c'")}
		if i := slices.IndexFunc(p.Rules, func(r policy.Rule) bool { return r.ID == id }); i >= 0 && rapid.Bool().Draw(t, "kept") {
			rule = p.Rules[i]
		}
		rules = append(rules, rule)
	}
	p.Rules, p.Secrets.Detectors = rules, nil
	for _, id := range some("billing", "ledger") {
		p.Secrets.Detectors = append(p.Secrets.Detectors, policy.Detector{ID: id, Pattern: fmt.Sprintf("%.2s-[0-9]{8}", id)})
	}
}
