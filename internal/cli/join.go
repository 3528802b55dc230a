package cli

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/api"
	"relaybay/internal/node"
	"relaybay/internal/node/membership"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
	"relaybay/pkg/textfile"
)

const maxAuthorityBytes = 1 << 20

func (a *app) joinCommand() *cobra.Command {
	var name, authority string
	command := &cobra.Command{
		Use: "join URL", Short: "Join this machine to a team's server",
		Long: "Trades your token for a credential of this machine. The team's maps and policy then hold here, and calls on live go to\n" +
			"the team's journal. The token comes from " + access.TokenVariable + " or a prompt, and is not kept.\n" +
			"Commands then work on the team's server, except in a project that is registered only here. --local and --team choose.",
		Example: "  relaybay join https://relaybay.example.com\n  RELAYBAY_TOKEN=\"$CI_TOKEN\" relaybay join --yes https://relaybay.example.com",
		Args:    takes(1, 1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			hostname, _ := os.Hostname() // the server names a machine that has none
			hostname, _, _ = strings.Cut(hostname, ".")
			joining := membership.Membership{Machine: cmp.Or(name, hostname)}
			if joining.Server, err = api.ParseServer(args[0]); err != nil {
				return err
			}
			if authority != "" {
				if joining.Authority, err = textfile.Read(authority, maxAuthorityBytes); err != nil {
					return err
				}
			}
			return a.join(command.Context(), joining)
		},
	}
	command.Flags().StringVar(&name, "name", "", "what the team calls this machine (default: its host name)")
	command.Flags().StringVar(&authority, "ca-cert", os.Getenv("SSL_CERT_FILE"), "trust the server's certificate by the authority in this PEM `file`")
	return a.withYes(command)
}

func (a *app) join(ctx context.Context, joining membership.Membership) error {
	here, err := a.openHome(ctx)
	if err != nil {
		return err
	}
	if joined, err := a.alreadyJoined(ctx, here, joining.Server); joined || err != nil {
		return err
	}
	if err := a.confirm(a.sprintf("Let %s set what agents may do on this machine, and receive their calls on live?", joining.Server)); err != nil {
		return err
	}
	token := strings.TrimSpace(os.Getenv(access.TokenVariable))
	if token == "" {
		if token, err = a.askForToken("Your token: "); err != nil {
			return err
		}
	}
	team, err := here.JoinTeam(ctx, joining, token)
	if _, untrusted := errors.AsType[x509.UnknownAuthorityError](err); untrusted {
		return fmt.Errorf("%w; if your team has its own authority, name its certificate with --ca-cert", err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("%w; for a server on this machine that has no TLS, start its address with http://", err)
	}
	if err != nil {
		return err
	}
	membership.KeepSyncing(here.Home())
	return a.describeJoined(ctx, team)
}

// alreadyJoined reports whether there is nothing to do. A machine that its server has revoked may join it again.
func (a *app) alreadyJoined(ctx context.Context, here *node.Node, server string) (bool, error) {
	team, err := here.Team()
	switch {
	case team == nil:
		return false, err
	case team.Server != server:
		return false, fmt.Errorf("this machine has joined %s; run `relaybay leave` first", team.Server)
	}
	if err = team.Fetch(ctx, false); errors.Is(err, store.ErrRevoked) {
		return false, nil
	}
	if err == nil {
		a.printf("This machine has joined %s already, as %v of %s. To join as someone else, run `relaybay leave` first.\n",
			server, bold.on(team.Machine), team.Person)
	}
	return true, err
}

func (a *app) describeJoined(ctx context.Context, team *node.Team) error {
	feed, err := team.Feed()
	if err != nil {
		return err
	}
	a.printf("Joined %s as the machine %v of %s.\n", team.Server, bold.on(team.Machine), team.Person)
	var rows [][]any
	for _, project := range feed.Maps.Projects {
		rows = append(rows, []any{"", bold.on(project.Slug), cmp.Or(project.Origin, "(it has no remote, so only its hosts and contexts are known here)")})
	}
	if len(rows) == 0 {
		a.warnf("the server has no project yet that %s may read, so nothing of the team's is guarded here; "+
			"an admin registers one with `relaybay init`, and grants it with `relaybay grant add`", team.Person)
	} else {
		a.printf("These projects hold here from the next call, in any checkout of their repositories:\n")
		a.table("", rows)
	}
	replaced, private, err := team.OwnProjects(ctx)
	if len(replaced) > 0 {
		a.printf("The team's version of %s holds in place of yours, until you leave.\n", strings.Join(replaced, ", "))
	}
	if len(private) > 0 {
		a.printf("Registered on this machine alone: %s. To share one, run `relaybay apply --team` in its folder.\n", strings.Join(private, ", "))
	}
	a.printf("`relaybay install` puts the hook in your coding agents, and `relaybay doctor` checks it.\n")
	return err
}

func (a *app) leaveCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use: "leave", Short: "Send this machine's last events, and leave the team",
		Long:    "The team's maps and policy stop holding here. Projects registered only on this machine stay as they are.",
		Example: "  relaybay leave\n  relaybay leave --yes   # the last step of a CI job",
		Args:    takes(0, 0), RunE: func(command *cobra.Command, _ []string) error { return a.leave(command.Context(), force) },
	}
	command.Flags().BoolVar(&force, "force", false, "leave although the server cannot be reached, and drop the events that wait")
	return a.withYes(command)
}

func (a *app) leave(ctx context.Context, force bool) error {
	here, err := a.openHome(ctx)
	if err != nil {
		return err
	}
	team, unreadable := here.Team()
	if team == nil && unreadable == nil {
		a.printf("This machine has joined no team.\n")
		return nil
	}
	if err := a.confirm("Leave the team? Its projects will no longer be guarded on this machine."); err != nil {
		return err
	}
	if team != nil {
		if err := a.takeLeave(ctx, team, force); err != nil {
			return err
		}
	}
	return a.done(here.ForgetTeam(ctx), "Left the team. Its projects are no longer guarded on this machine.")
}

// takeLeave sends what waits and tells the server. It refuses to drop events that a later try could still deliver.
func (a *app) takeLeave(ctx context.Context, team *node.Team, force bool) error {
	err := team.Flush(ctx)
	unsent := len(team.Unsent()) > 0
	if err == nil {
		err = team.Client.Leave(ctx)
	}
	switch revoked := errors.Is(err, store.ErrRevoked); {
	case err == nil, revoked && !unsent:
	case revoked:
		a.warnf("the server has revoked this machine, so the events that waited are dropped")
	case unsent && !force:
		return fmt.Errorf("nothing was changed, since events wait that would be lost: %w\ntry again later, or drop them with --force", err)
	default:
		a.warnf("the server was not told (%v); revoke this machine there with `relaybay machine revoke %s`", err, team.Machine)
	}
	return nil
}
