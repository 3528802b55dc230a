package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/programs"
	"relaybay/pkg/policy"
)

func commandCases(t *testing.T) []testkit.Case {
	return slices.DeleteFunc(testkit.ReadCases(t, "*.jsonl"), func(c testkit.Case) bool { return c.Command == "" })
}

func quoted(text string) string { return bash.Join([]string{text}) }

func TestWrappingACommandKeepsItsVerdict(t *testing.T) {
	w, cases := newWorld(t), commandCases(t)
	wrappers := []func(string) string{
		func(c string) string { return "sh -c " + quoted(c) },
		func(c string) string { return "sudo -E bash -c " + quoted(c) },
		func(c string) string { return "timeout 60 nice -n 5 env A=1 bash -c " + quoted(c) },
		func(c string) string { return "(\n" + c + "\n)" },
		func(c string) string { return "{\n" + c + "\n} 2>&1 | tail -5" },
		func(c string) string { return "eval " + quoted(c) },
		func(c string) string { return "job() {\n" + c + "\n}\njob" },
		func(c string) string { return "if make -q; then\n" + c + "\nfi" },
		func(c string) string { return "out=$(\n" + c + "\n)" },
		func(c string) string { return "printf %s " + quoted(c) + " > /tmp/job.sh; sh /tmp/job.sh" },
	}
	check := func(t rapid.TB, c testkit.Case, chosen []int) {
		want := w.judge(c)
		for _, i := range chosen {
			// A wrapper that takes the output away rightly keeps a secret from the agent.
			if keepsOutput := !strings.Contains(wrappers[i](""), "tail") && !strings.Contains(wrappers[i](""), "out="); keepsOutput || !want.Reveals {
				c.Command = wrappers[i](c.Command)
			}
		}
		if got := w.judge(c); got.Verdict != want.Verdict || !sameAnswer(label(got), label(want)) {
			t.Errorf("%s: %s became %s in\n%s", c.ID, label(want), label(got), c.Command)
		}
	}
	for i, c := range cases {
		check(t, c, []int{i % len(wrappers)})
	}
	testkit.Property(t, func(t *rapid.T) {
		check(t, rapid.SampledFrom(cases).Draw(t, "case"), rapid.SliceOfNDistinct(rapid.IntRange(0, len(wrappers)-1), 2, 4, rapid.ID).Draw(t, "wrappers"))
	})
}

func TestQuotingACommandMakesItText(t *testing.T) {
	w := newWorld(t)
	for i, c := range commandCases(t) {
		c.Command = []string{"echo ", "git commit -m ", "grep -rF -- ", "gh issue create --title Bug --body "}[i%4] + quoted(c.Command)
		if got := w.judge(c); got.Effect != policy.NoEffect {
			t.Errorf("%s is %s: %s", c.ID, got.Effect, c.Command)
		}
	}
}

// A call that is live only through names of the map is silent once those are staging's.
func TestSwappingLiveForStagingMakesItSilent(t *testing.T) {
	w := newWorld(t)
	w.publish(policy.Policy{Guard: policy.Guard{PresumeLive: new(false)}}) // staging's context is named like live
	swap := strings.NewReplacer(
		"acme-prod-mirror", "acme-prod-mirror", "acme-prod", "acme-prod-mirror", "shop-prod", "shop-staging", ".prod.acme.", ".staging.acme.",
		"jobs-live", "jobs-staging", "acme-live-7731", "acme-staging-4410", "acme-shop-live", "acme-shop-staging", "acme-live", "acme-staging",
		"livzxcvbnmlkjhgfdsap", "stgqwertyuiopasdfghj", "//shop.acme.", "//staging.shop.acme.", "api.acme.", "api.staging.acme.",
		".env.production", ".env.staging")
	swapped := 0
	for _, c := range testkit.ReadCases(t, "*.jsonl") {
		if !slices.Contains([]string{"shell", "kubectl", "ssh", "http", "deploy", "database"}, c.Family) || len(c.Files)+len(c.Env) > 0 ||
			!strings.HasPrefix(c.ID, c.Family) || swap.Replace(c.Command) == c.Command ||
			strings.Contains(c.Command, "15432") {
			continue
		}
		swapped++
		c.Command = swap.Replace(c.Command)
		if got := w.judge(c); got.Verdict != policy.Pass {
			t.Errorf("%s: %s\n\t%s", c.ID, c.Command, got.Reason)
		}
	}
	if swapped < 150 {
		t.Errorf("only %d cases were swapped", swapped)
	}
}

func FuzzJudge(f *testing.F) {
	w := newWorld(f)
	for i, c := range testkit.ReadCases(f, "*.jsonl") {
		if c.Command != "" && i%4 == 0 {
			f.Add(c.Command)
		}
	}
	for i, c := range forms(f) {
		if c.Command != "" && i%3 == 0 {
			f.Add(c.Command)
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		got := w.command(command)
		if (got.Verdict == policy.Pass) != (got.Reason.String() == "") {
			t.Errorf("the verdict %s comes with the reason %q", got.Verdict, got.Reason)
		}
		if w.crashesOn(command) {
			t.Errorf("the analysis crashed")
		}
	})
}

// A panic is caught and turned into a scan, which shows once a live name is in sight.
func (w *world) crashesOn(command string) bool {
	return slices.ContainsFunc(w.command(command+"\n# acme-prod").Findings, func(finding guard.Finding) bool {
		return strings.Contains(finding.Route.String(), bash.Crashed)
	})
}

func TestNoCommandThatIsCutShortCrashes(t *testing.T) {
	w := newWorld(t)
	commands := map[string]bool{}
	for _, family := range programs.Catalog().Families {
		for program := range family.Rows() {
			for name := range strings.FieldsSeq(program.Names) {
				commands[fmt.Sprintf("env %[1]s; env %[1]s --; env %[1]s -; env %[1]s ''", name)] = true
			}
		}
	}
	for _, c := range append(forms(t), commandCases(t)...) {
		words := strings.Fields(c.Command)
		for i := range min(len(words), 8) {
			commands[strings.Join(words[:i], " ")] = true
		}
	}
	for command := range commands {
		if w.crashesOn(command) {
			t.Errorf("the analysis crashed on %s", command)
		}
	}
}

func BenchmarkLongScript(b *testing.B) {
	w := newWorld(b)
	script := strings.Repeat("cd src && grep -n \"name\" main.go | sort > /dev/null; cd ..\n", 16_000)
	b.SetBytes(int64(len(script)))
	for b.Loop() {
		w.command(script)
	}
}
