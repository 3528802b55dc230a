package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

func (a *app) envCommand() *cobra.Command {
	return noun("env", "Show and change a project's environments",
		a.withJSON(a.inProject(&cobra.Command{
			Use: "list", Aliases: []string{"ls"}, Short: "List the environments", Args: takes(0, 0), RunE: a.runIn(a.listEnvironments),
		})),
		a.withJSON(a.inProject(&cobra.Command{
			Use: "show ENV", Short: "Show an environment's levels and access map", Example: "  relaybay env show production",
			Args: takes(1, 1), ValidArgsFunction: a.completeEnvironments, RunE: a.runIn(a.showEnvironment),
		})),
		a.envAddCommand(),
		a.envSetCommand(),
		a.withYes(a.inProject(&cobra.Command{
			Use: "rm ENV", Short: "Remove an environment", Example: "  relaybay env rm preview",
			Args: takes(1, 1), ValidArgsFunction: a.completeEnvironments,
			RunE: a.runIn(func(ctx context.Context, s *node.Session, project *store.Project, args []string) error {
				return a.save(func(options store.Options) (config.Difference, error) {
					return s.RemoveEnvironment(ctx, project.Slug, args[0], options)
				})
			}),
		})))
}

func (a *app) listEnvironments(_ context.Context, _ *node.Session, project *store.Project, _ []string) error {
	if a.json {
		return a.printJSON(project.Environments)
	}
	a.printf("%v, mode %s\n", bold.on(project.Slug), project.Mode.Value)
	var rows [][]any
	for i := range project.Environments {
		env := &project.Environments[i]
		level := []string{string(env.Effective[policy.Default].Value)}
		for _, capability := range policy.Capabilities {
			if own, differs := env.Exceptions()[capability]; differs {
				level = append(level, fmt.Sprintf("%s %s", capability, own))
			}
		}
		if len(env.Unlocks) > 0 {
			level = append(level, "unlocked")
		}
		rows = append(rows, []any{env.Name, kindStyle(env.Kind), strings.Join(level, ", "), len(env.Entries), env.BaseURL})
	}
	a.table("ENVIRONMENT\tKIND\tLEVEL\tENTRIES\tBASE URL", rows)
	return nil
}

func (a *app) showEnvironment(_ context.Context, _ *node.Session, project *store.Project, args []string) error {
	env, err := project.Environment(args[0])
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(env)
	}
	signIn := "not allowed"
	if env.MaySignIn {
		signIn = "allowed"
	}
	a.printf("%s %v\n", project.Slug, bold.on(env.Name))
	a.fields("kind", kindStyle(env.Kind), "base URL", env.BaseURL, "notes", env.Notes, "sign-in", signIn, "changed", stamp(env.Stamp))
	for _, unlock := range env.Unlocks {
		a.printf("  %v %s until %s, by %s\n", yellow.on("unlocked"), store.UnlockScope(unlock.Capability), moment(unlock.Until), unlock.By)
	}
	var rows [][]any
	for _, capability := range config.LevelKeys() {
		level := env.Effective[capability]
		rows = append(rows, []any{"", capability, level.Value, dim.on(level.Layer)})
	}
	a.printf("\nLevels\n")
	a.table("", rows)
	rows = nil
	for _, entry := range env.Entries {
		rows = append(rows, []any{"", entry.Kind, dim.on(stamp(entry.Stamp)), entry.Text()})
	}
	if len(rows) > 0 {
		a.printf("\nAccess\n")
		a.table("", rows)
	}
	return nil
}

func stamp(s store.Stamp) string { return moment(s.ChangedAt) + " by " + s.ChangedBy }
