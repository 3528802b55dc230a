package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// sideFlags say which store a command means on a joined machine, where its project does not.
type sideFlags struct{ local, team bool }

func (f *sideFlags) addTo(root *cobra.Command) {
	root.PersistentFlags().BoolVar(&f.local, "local", false, "on a joined machine, work on this machine's own store and policy.toml")
	root.PersistentFlags().BoolVar(&f.team, "team", false, "on a joined machine, work on the team's server whatever the folder")
	for _, name := range []string{"local", "team"} {
		root.PersistentFlags().Lookup(name).Hidden = true // one person on one machine has no use for them; join's help names them
	}
}

// sideOf gives the store that a command is for, whatever the folder, or EitherSide.
func (a *app) sideOf(command *cobra.Command) node.Side {
	top := command
	for top.HasParent() && top.Parent().HasParent() {
		top = top.Parent()
	}
	switch {
	case a.side.local, slices.Contains([]string{"ui", "backup", "restore", "reset", "install", "uninstall"}, top.Name()):
		return node.OwnSide
	case a.side.team, command.CommandPath() == "relaybay project list", slices.Contains([]string{"account", "group", "role", "grant", "service-profile", "steering-policy", "machine"}, top.Name()):
		return node.TeamSide
	}
	return node.EitherSide
}

// sessionFor gives the session for a project, or for "" that of the working folder. On a joined machine it may be the team server's.
func (a *app) sessionFor(ctx context.Context, project string) (*node.Session, error) {
	here, err := a.openHome(ctx)
	if err != nil {
		return nil, err
	}
	request := node.Request{Identity: node.ProcessIdentity(store.DoorCLI), Side: a.chosenSide, Project: project, Dir: workingFolder()}
	if a.interactive() {
		request.AskForToken = func() (string, error) {
			return a.askForToken("This change takes your own token, which is not kept: ")
		}
	}
	s, err := here.For(ctx, request)
	if err == nil && s.Team != nil {
		a.team = s.Team
	}
	if err == nil && s.Team == nil && a.side.team {
		return nil, errors.New("this machine has joined no team; `relaybay join URL` joins one")
	}
	return s, err
}

// followProject gives the session for the project that a command has turned out to be about, which may not be the folder's.
func (a *app) followProject(ctx context.Context, s *node.Session, project string) (*node.Session, error) {
	if s.Node == nil {
		return s, nil
	}
	a.team = nil
	return a.sessionFor(ctx, project)
}

// afterTeamCommand says what a person must know of a command that went to the team's server.
func (a *app) afterTeamCommand(command *cobra.Command, err error) error {
	if a.team == nil {
		return err
	}
	if warning := a.team.Warning(); err == nil && warning != "" {
		a.warnf("%s", warning)
	}
	_, denied := errors.AsType[*access.Denied](err)
	_, taken := errors.AsType[*store.TakeoverError](err)
	couldBeOwn := slices.Contains([]string{"init", "apply", "policy set"}, strings.TrimPrefix(command.CommandPath(), "relaybay "))
	if couldBeOwn && (denied || taken || errors.Is(err, access.NeedsPerson{})) {
		return fmt.Errorf("%w\nthat would change it for the whole team; --local changes this machine alone", err)
	}
	return err
}

// askForToken reads a token from the terminal without showing it.
func (a *app) askForToken(prompt string) (string, error) {
	terminal, _ := a.in.(*os.File)
	if !a.interactive() {
		return "", errors.New("this needs your token, and there is no terminal to ask on; put it in " + access.TokenVariable)
	}
	a.printf("%s", prompt)
	typed, err := term.ReadPassword(int(terminal.Fd()))
	a.printf("\n")
	token := strings.TrimSpace(string(typed))
	if err == nil && token == "" {
		err = errors.New("no token was given, so nothing was changed")
	}
	return token, err
}
