package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

func (a *app) unlockCommand() *cobra.Command {
	var span, capability string
	command := &cobra.Command{
		Use: "unlock ENV --for TIME", Short: "Let agents change an environment for a while",
		Long:    "Gives agents the level full until the time is up. Their calls on live are still journalled.\nWithout a terminal it needs --yes.",
		Example: "  relaybay unlock production --for 30m\n  relaybay unlock production --for 10m --capability kubectl",
		Args:    takes(1, 1), ValidArgsFunction: a.completeEnvironments,
		RunE: a.runIn(func(ctx context.Context, s *node.Session, project *store.Project, args []string) error {
			length, err := parseSpan(span)
			if err != nil {
				return errors.New("say how long with --for, such as --for 30m or --for 2h")
			}
			if !a.yes && !a.interactive() { // at a terminal, typing the command is the confirmation
				return cmp.Or(s.Require(ctx, access.EnvironmentUnlock, project.Slug), errNoTerminal) // no use in suggesting --yes to an agent
			}
			unlock, err := s.Unlock(ctx, project.Slug, args[0], policy.Capability(capability), length)
			if err == nil {
				a.printf("%s %v is %v for %s until %s. To end that sooner: relaybay lock %s\n", project.Slug, bold.on(args[0]),
					yellow.on("unlocked"), store.UnlockScope(unlock.Capability), moment(unlock.Until), args[0])
			}
			return err
		}),
	}
	command.Flags().StringVar(&span, "for", "", "how long: a `time` of up to 24h, such as 30m")
	command.Flags().StringVar(&capability, "capability", "", "only this `capability`: sign_in, ssh, kubectl, database or deploy")
	offer(command, "capability", policy.Capabilities)
	return a.withYes(a.inProject(command))
}

func (a *app) lockCommand() *cobra.Command {
	return a.inProject(&cobra.Command{
		Use: "lock ENV", Short: "End an unlock now", Example: "  relaybay lock production",
		Args: takes(1, 1), ValidArgsFunction: a.completeEnvironments,
		RunE: a.runIn(func(ctx context.Context, s *node.Session, project *store.Project, args []string) error {
			wasUnlocked, err := s.Lock(ctx, project.Slug, args[0])
			if err == nil && wasUnlocked {
				a.printf("%s %v is locked again.\n", project.Slug, bold.on(args[0]))
			} else if err == nil {
				a.printf("%s %v was not unlocked.\n", project.Slug, bold.on(args[0]))
			}
			return err
		}),
	})
}
