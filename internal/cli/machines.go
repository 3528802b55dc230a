package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/store"
)

func (a *app) machineCommand() *cobra.Command {
	list := listVerb(a, "List the machines that have joined, and whether each is guarded", (*node.Session).Machines,
		"MACHINE\tPERSON\tSTATE\tCLIENTS\tVERSION\tLAST HEARD\tSTATUS", machineRow)
	revoke := a.verb("revoke NAME", "End a machine's credential; it keeps its last map", 1, 1,
		func(ctx context.Context, s *node.Session, args []string) error {
			return a.done(s.RevokeMachine(ctx, args[0]), "Revoked %v. It keeps its last map, and can send and fetch nothing.", bold.on(args[0]))
		})
	revoke.Example = "  relaybay machine revoke ana-laptop"
	a.withYes(revoke)
	_ = revoke.Flags().MarkHidden("yes") // tightening needs no confirmation; scripts may still pass the flag
	return noun("machine", "List and revoke the machines that have joined a team's server", list, revoke)
}

func machineRow(m store.JoinedMachine) []any {
	look := map[store.MachineState]style{
		store.MachineGuarded: green, store.MachineUnguarded: red, store.MachineSilent: yellow, store.MachineRevoked: dim,
	}[m.State]
	headline := ""
	if m.State == store.MachineUnguarded {
		headline = cmp.Or(append(m.Status.Faults, m.Status.Headline)...)
	}
	return []any{bold.on(m.Name), m.Person, look.on(m.State), strings.Join(m.Clients, ", "), m.Version, moment(m.HeardAt), headline}
}

// profileTokenVerb is `service-profile token`.
func (a *app) profileTokenVerb() *cobra.Command {
	var revoke bool
	command := a.verb("token NAME", "Make a token with which CI runners join a team's server as this profile", 1, 1,
		func(ctx context.Context, s *node.Session, args []string) error {
			if revoke {
				revoked, err := s.RevokeProfileTokens(ctx, args[0])
				return a.done(err, "Revoked %s. Machines that have joined stay until they leave or are revoked.", count(int(revoked), "token"))
			}
			token, err := s.NewProfileToken(ctx, args[0])
			if err == nil {
				a.printf("%s\n", token)
				a.warnf("this token is shown once, and serves only for `relaybay join`")
			}
			return err
		})
	command.Flags().BoolVar(&revoke, "revoke", false, "revoke all of the profile's tokens instead")
	return command
}
