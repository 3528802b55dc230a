package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// addAndSet makes a noun's `add`, and its `set`, which replaces all that add gave.
func (a *app) addAndSet(what string, flags func(*cobra.Command),
	save func(ctx context.Context, s *node.Session, name string, replace bool) error,
) (add, set *cobra.Command) {
	build := func(use, short string, replace bool) *cobra.Command {
		command := a.verb(use, short, 1, 1, func(ctx context.Context, s *node.Session, args []string) error {
			return a.done(save(ctx, s, args[0], replace), "Saved the "+what+" %v.", bold.on(args[0]))
		})
		flags(command)
		return command
	}
	return build("add NAME", "Add a "+what, false), build("set NAME", "Replace all the settings of a "+what, true)
}

func listed[T any](values []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}

func (a *app) serviceProfileCommand() *cobra.Command {
	var references, repositories []string
	add, set := a.addAndSet("service profile", func(command *cobra.Command) {
		command.Flags().StringArrayVar(&references, "secret", nil,
			"a `reference` to a secret that its agents get: NAME=env:VARIABLE or NAME=file:/path (repeatable)")
		command.Flags().StringSliceVar(&repositories, "repository", nil,
			"a `repository` that its agents may change: OWNER/NAME, OWNER/* or an address (repeatable; default: any)")
	}, func(ctx context.Context, s *node.Session, name string, replace bool) error {
		profile := store.ServiceProfile{Name: name, Repositories: repositories}
		for _, reference := range references {
			secret, err := store.ParseProfileSecret(reference)
			if err != nil {
				return err
			}
			profile.Secrets = append(profile.Secrets, secret)
		}
		return s.SaveServiceProfile(ctx, profile, replace)
	})
	add.Example = "  relaybay service-profile add deps-bot --secret GH_TOKEN=file:/etc/bots/deps --repository acme/shop"
	return noun("service-profile", "Manage owners of agents that are not people",
		listVerb(a, "List the service profiles", (*node.Session).ServiceProfiles, "PROFILE\tREPOSITORIES\tSECRETS",
			func(p store.ServiceProfile) []any {
				return []any{bold.on(p.Name), listed(p.Repositories), listed(p.Secrets)}
			}),
		add, set, a.profileTokenVerb(), a.removeVerb("NAME", "Remove a service profile that has no agents", (*node.Session).RemoveServiceProfile))
}

func (a *app) steeringPolicyCommand() *cobra.Command {
	var policy access.SteeringPolicy
	add, set := a.addAndSet("steering policy", func(command *cobra.Command) {
		command.Flags().StringVar((*string)(&policy.Least), "association", string(access.Nobody),
			"the least `standing` in the repository that it admits: anyone, collaborator, member or nobody")
		command.Flags().Int64SliceVar(&policy.GitHubIDs, "github-id", nil,
			"the `number` of a GitHub user to admit as well (repeatable)")
	}, func(ctx context.Context, s *node.Session, name string, replace bool) error {
		policy.Name = name
		return s.SaveSteeringPolicy(ctx, policy, replace)
	})
	add.Example = "  relaybay steering-policy add team --association member --github-id 583231"
	return noun("steering-policy", "Manage whose comments on GitHub reach an agent",
		listVerb(a, "List the steering policies", (*node.Session).SteeringPolicies, "POLICY\tASSOCIATION\tGITHUB IDS",
			func(p access.SteeringPolicy) []any { return []any{bold.on(p.Name), p.Least, listed(p.GitHubIDs)} }),
		add, set, a.removeVerb("NAME", "Remove a steering policy that is not in use", (*node.Session).RemoveSteeringPolicy))
}
