package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/internal/server"
	"relaybay/internal/web"
	"relaybay/pkg/store"
)

func (a *app) serveCommand() *cobra.Command {
	var options web.Options
	command := &cobra.Command{
		Use: "serve", Short: "Run a team's server: the dashboard, and the API that machines join",
		Long: "Serves this home's store, or a PostgreSQL database that several servers may share. Everyone signs in with a token.\n" +
			"Beyond loopback it needs TLS: a certificate, or a proxy that you declare. It logs JSON lines to standard error.",
		Example: `  relaybay serve --listen 0.0.0.0:7465 --tls-cert cert.pem --tls-key key.pem
  RELAYBAY_DATABASE_URL=postgres://relaybay@db.example.com/relaybay relaybay serve --proxy-url https://relaybay.example.com`,
		Args: takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			st, home, err := a.storeToServe(ctx)
			if err != nil {
				return err
			}
			team, err := server.Listen(ctx, st, home, options, slog.New(slog.NewJSONHandler(a.errOut, nil)))
			if err != nil {
				return err
			}
			a.printf("Serving the team at %s\n", team.URL())
			if err := a.offerFirstSignIn(ctx, st, team); err != nil {
				return err
			}
			return team.Serve(ctx)
		},
	}
	withListening(command, &options)
	return a.withDatabase(command)
}

// storeToServe opens the named database, or else this home's store.
func (a *app) storeToServe(ctx context.Context) (*store.Store, *node.Node, error) {
	if a.namedDatabase() != "" {
		st, err := a.openDatabase(ctx)
		return st, nil, err
	}
	here, err := a.openHome(ctx)
	if err != nil {
		return nil, nil, err
	}
	if team, _ := here.Team(); team != nil {
		return nil, nil, errors.New("this home has joined a team, and cannot also serve one; give the server its own RELAYBAY_HOME, or --database")
	}
	return here.Store, here, nil
}

// offerFirstSignIn prints a link only while nobody has a token, since a server's output is often kept and widely read.
func (a *app) offerFirstSignIn(ctx context.Context, st *store.Store, team *server.Server) error {
	if found, err := st.AnyTokens(ctx); found || err != nil {
		return err
	}
	a.printf("Nobody has a token yet. Make the first on the Team page, or with `relaybay account token LOGIN`.\n")
	_, err := a.printLink(ctx, team.Server)
	return err
}
