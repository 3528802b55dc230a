package guard

import (
	"fmt"
	"slices"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// CheckExamples runs a rule's examples through the guard, and says which one it gets wrong.
func CheckExamples(rule policy.Rule) error {
	if len(rule.Matches)+len(rule.Ignores) == 0 {
		return nil
	}
	// The examples test which commands the rule covers, so they run in an empty project where it always shows.
	const root = "/relaybay-examples"
	rule.Environment, rule.Effect = "live", policy.Write
	snap, err := snapshot.InMemory("/relaybay-examples-home", snapshot.Contents{Projects: []policy.Project{{
		Slug: "examples", Root: root, Policy: policy.Policy{Rules: []policy.Rule{rule}},
		Environments: []policy.Environment{{Name: "live", Kind: policy.Live}},
	}}})
	if err != nil {
		return err
	}
	host := ThisMachine(nil)
	host.Env = func(string) (string, bool) { return "", false }
	covers := func(command string) bool {
		return slices.ContainsFunc(Judge(snap, Command(command, root), host, time.Time{}).Findings, func(f Finding) bool { return f.Rule == rule.ID })
	}
	if i := slices.IndexFunc(rule.Matches, func(command string) bool { return !covers(command) }); i >= 0 {
		return fmt.Errorf("the rule does not cover example %d of matches; change the pattern or the example", i+1)
	}
	if i := slices.IndexFunc(rule.Ignores, covers); i >= 0 {
		return fmt.Errorf("the rule covers example %d of ignores; change the pattern or the example", i+1)
	}
	return nil
}
