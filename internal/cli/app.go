package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"relaybay/internal/node"
	"relaybay/pkg/home"
	"relaybay/pkg/store"
)

// app is what commands share: the streams, the common flags and a store that opens on first use.
type app struct {
	in          io.Reader
	out, errOut io.Writer
	colour      bool

	// The values of the common flags, for the commands that add them.
	json, yes bool
	slug      string

	// started is set once the command line has been understood.
	started bool
	node    *node.Node
	// databaseURL is the value of --database, and database the team's store at it.
	databaseURL string
	database    *store.Store

	side sideFlags
	// chosenSide is the store that the running command is for, and team is set once it has turned to the team's server.
	chosenSide node.Side
	team       *node.Team
}

func newApp(in io.Reader, out, errOut io.Writer) *app {
	return &app{in: in, out: out, errOut: errOut, colour: isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// interactive reports whether a person can be asked a question.
func (a *app) interactive() bool { return isTerminal(a.in) && isTerminal(a.out) }

func (a *app) close() {
	if a.node != nil {
		_ = a.node.Close() // every change has been committed
	}
	if a.database != nil {
		_ = a.database.Close()
	}
}

// session opens the store as the OS user, or as the holder of RELAYBAY_TOKEN. It is this machine's, unless a database is named.
func (a *app) session(ctx context.Context) (*node.Session, error) {
	if a.namedDatabase() == "" {
		return a.sessionHere(ctx)
	}
	database, err := a.openDatabase(ctx)
	if err != nil {
		return nil, err
	}
	return &node.Session{Session: database.As(node.ProcessIdentity(store.DoorCLI))}, nil
}

// sessionHere is session for a command that is about this machine, whatever database is named.
func (a *app) sessionHere(ctx context.Context) (*node.Session, error) {
	return a.sessionFor(ctx, a.slug)
}

func (a *app) openHome(ctx context.Context) (*node.Node, error) {
	if a.node != nil {
		return a.node, nil
	}
	dir, err := home.Find()
	if err == nil {
		a.node, err = node.Open(ctx, dir)
	}
	return a.node, err
}

// run makes a command's RunE from a function that needs the store.
func (a *app) run(work func(ctx context.Context, s *node.Session, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.chosenSide = a.sideOf(command)
		open := a.session
		if aboutThisMachine(command) {
			open = a.sessionHere
		}
		s, err := open(command.Context())
		if err != nil {
			return err
		}
		return a.afterTeamCommand(command, work(command.Context(), s, args))
	}
}

// runIn is run for a command that works on one project: that of --project, or else of the working folder.
func (a *app) runIn(work func(context.Context, *node.Session, *store.Project, []string) error) func(*cobra.Command, []string) error {
	return a.run(func(ctx context.Context, s *node.Session, args []string) error {
		project, err := a.project(ctx, s)
		if err != nil {
			return err
		}
		a.warnOfPolicy(project.PolicyProblem)
		return work(ctx, s, project, args)
	})
}

func (a *app) project(ctx context.Context, s *node.Session) (*store.Project, error) {
	return s.Choose(ctx, a.slug, workingFolder())
}

func (a *app) warnOfPolicy(problem string) {
	if problem != "" {
		a.warnf("policy.toml is not in force, so the last good policy holds: %s", strings.ReplaceAll(problem, "\n", "; "))
	}
}

func (a *app) withJSON(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return command
}

func (a *app) withYes(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVarP(&a.yes, "yes", "y", false, "confirm without asking")
	return command
}

// withProject adds --project. Without says what the command does when it is left out.
func (a *app) withProject(command *cobra.Command, without string) *cobra.Command {
	command.Flags().StringVarP(&a.slug, "project", "p", "", "the project's `slug` (default: "+without+")")
	_ = command.RegisterFlagCompletionFunc("project", a.completeProjects) // the flag has just been added
	return command
}

func (a *app) inProject(command *cobra.Command) *cobra.Command {
	return a.withProject(command, "the project of this folder")
}
