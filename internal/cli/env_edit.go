package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

const entryHelp = `An entry is written as key=value pairs with commas between, using the keys of relaybay.toml;
a bare value sets its main key. An entry for the same place as an existing one updates it.`

func (a *app) envAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add ENV --kind KIND", Short: "Add an environment", Long: "Adds an environment.\n\n" + entryHelp,
		Example: `  relaybay env add production --kind live --base-url https://shop.example.com \
    --kubectl context=shop-prod,namespace=shop --host '*.prod.example.com' \
    --database type=postgres,host=db.prod.example.com,secret.env=LIVE_DATABASE_URL`,
		Args: takes(1, 1),
	}
	command.RunE = a.runIn(func(ctx context.Context, s *node.Session, project *store.Project, args []string) error {
		env := &policy.Environment{Name: args[0]}
		if err := setFromFlags(env, command); err != nil {
			return err
		}
		return a.save(func(options store.Options) (config.Difference, error) {
			return s.AddEnvironment(ctx, project.Slug, env, options)
		})
	})
	return a.withYes(a.inProject(withEnvironmentFlags(command)))
}

func (a *app) envSetCommand() *cobra.Command {
	var removals []string
	var position int
	command := &cobra.Command{
		Use: "set ENV", Short: "Change an environment's settings and entries",
		Long: "Changes an environment. An empty value clears a setting.\n\n" + entryHelp,
		Example: `  relaybay env set production --level ask
  relaybay env set production --levels database=none --host cache.prod.example.com
  relaybay env set production --remove kubectl=shop-old
  relaybay env set staging --name preview`,
		Args: takes(1, 1), ValidArgsFunction: a.completeEnvironments,
	}
	command.RunE = a.runIn(func(ctx context.Context, s *node.Session, project *store.Project, args []string) error {
		return a.save(func(options store.Options) (config.Difference, error) {
			if command.Flags().Changed("position") {
				return s.MoveEnvironment(ctx, project.Slug, args[0], position-1, options)
			}
			return s.EditEnvironment(ctx, project.Slug, args[0], options, func(env *policy.Environment) error {
				for _, removal := range removals {
					if err := removeEntry(env, removal); err != nil {
						return err
					}
				}
				return setFromFlags(env, command)
			})
		})
	})
	flags := withEnvironmentFlags(command).Flags()
	flags.String("name", "", "a new `name`")
	flags.StringArrayVar(&removals, "remove", nil, "remove an entry: `KIND=NAME`, such as host=old.example.com, or sign-in")
	flags.IntVar(&position, "position", 0, "move it to this place in the list, counted from 1; give no other change with it")
	command.PreRunE = func(*cobra.Command, []string) error {
		given := flags.NFlag()
		for _, common := range []string{"yes", "project"} {
			if flags.Changed(common) {
				given--
			}
		}
		if given == 0 || given > 1 && flags.Changed("position") {
			return fmt.Errorf("give what to change, or --position alone; see `%s --help`", command.CommandPath())
		}
		return nil
	}
	return a.withYes(a.inProject(command))
}
