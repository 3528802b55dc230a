package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

func (a *app) policySetCommand() *cobra.Command {
	return a.withYes(a.withProject(&cobra.Command{
		Use:   "set KEY VALUE...",
		Short: "Set a value in policy.toml, or in a project's policy",
		Long: "Sets a value in policy.toml, keeping its comments and layout. An empty value clears it.\n" +
			"Several values replace a list. Rules and detectors are written in the file itself, or in the dashboard.",
		Example: `  relaybay policy set guard.mode block
  relaybay policy set levels.live.database none --project acme-shop
  relaybay policy set guard.disable_rules helm.rollback kubectl.rollout
  relaybay policy set guard.mode ""`,
		Args: takes(2, -1), RunE: a.run(a.setPolicy),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return config.PolicyKeys(), cobra.ShellCompDirectiveNoFileComp
		},
	}, "policy.toml, for every project"))
}

func (a *app) setPolicy(ctx context.Context, s *node.Session, args []string) error {
	key := policyKey(args[0])
	value := policyValue(key, args[1:])
	set := func(p *policy.Policy) error { return config.SetField(p, key, value) }
	if strings.HasPrefix(key, "notify.webhook") {
		set = func(p *policy.Policy) error { return config.SetWebhook(p, key, strings.Join(args[1:], " ")) }
	}
	err := a.save(func(options store.Options) (config.Difference, error) {
		if a.slug == "" {
			return s.EditPolicy(ctx, options, set)
		}
		return s.Edit(ctx, a.slug, options, func(p *policy.Project) error { return set(&p.Policy) })
	})
	if err == nil && a.slug == "" && !isListKey(key) {
		a.warnOfOverrides(ctx, s, key)
	}
	return err
}

// policyKey completes a key that can mean only one thing: mode, live.ssh, levels.live.
func policyKey(typed string) string {
	typed = strings.ReplaceAll(strings.ToLower(typed), "-", "_")
	meant := slices.DeleteFunc(config.PolicyKeys(), func(key string) bool {
		return !strings.HasSuffix("."+key, "."+typed) && key != typed+".default"
	})
	if len(meant) > 1 && !strings.HasPrefix(typed, "floor") { // the floor is set only by its full name
		meant = slices.DeleteFunc(meant, func(key string) bool { return strings.HasPrefix(key, "floor.") })
	}
	if len(meant) == 1 {
		return meant[0]
	}
	return typed
}

func isListKey(key string) bool {
	return strings.HasPrefix(key, "secrets.") || strings.HasSuffix(key, "rules")
}

// policyValue reads one value, or a list written as words, with commas, or as in TOML.
func policyValue(key string, values []string) any {
	if key != "secrets.excuse" { // a regular expression may hold any of these
		values = strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return strings.ContainsRune(`[]"', `, r) })
	}
	if isListKey(key) || len(values) > 1 {
		return slices.DeleteFunc(values, func(text string) bool { return text == "" })
	}
	return strings.Join(values, "")
}

// warnOfOverrides names the projects in which a value of policy.toml does not hold, since their own policy wins.
func (a *app) warnOfOverrides(ctx context.Context, s *node.Session, key string) {
	projects, _ := s.Projects(ctx, "", 0) // the change is made either way
	for _, project := range projects {
		for _, own := range config.ComparePolicies(policy.Policy{}, project.Map().Policy).Changes {
			if own.Field == key {
				a.warnf("%[1]s keeps its own %[2]s = %[3]s; to clear that, run `relaybay policy set %[2]s '' --project %[1]s`",
					project.Slug, key, own.After)
			}
		}
	}
}
