// Package cli is the `relaybay` command. Each file holds one noun; what they share is in app.go and output.go.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/version"
	"relaybay/pkg/config"
)

// errReported ends a command with status 1 when it has already said what is wrong.
var errReported = errors.New("reported")

// Main runs a command line and gives its exit status.
func Main(args []string, in io.Reader, out, errOut io.Writer) int {
	a := newApp(in, out, errOut)
	defer a.close()
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(errOut)
	command, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	status := 1
	if !a.started {
		status, err = 2, fmt.Errorf("%w\nrun `%s --help` for usage", err, command.CommandPath())
	}
	if !errors.Is(err, errReported) {
		prefix := "relaybay: "
		for line := range strings.Lines(config.ErrorText(err)) {
			if line = strings.TrimSpace(line); line != "" {
				_, _ = fmt.Fprintln(errOut, prefix+asText(line))
				prefix = "  "
			}
		}
	}
	return status
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "relaybay",
		Short: "Tell coding agents which environments exist, and catch calls aimed at live by mistake",
		Long: "relaybay keeps a secret-free map of each project's environments, serves it to coding agents,\n" +
			"and catches a call aimed at live by mistake. It is a safety net, not a sandbox.",
		Example: `  relaybay init
  relaybay check -- kubectl delete namespace shop
  relaybay unlock production --for 30m
  relaybay journal --follow`,
		Version:          version.String(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.SetVersionTemplate("relaybay {{.Version}}\n")
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	section("Setting up", a.setupCommands()...)
	section("The map", a.applyCommand(), a.exportCommand(), a.projectCommand(), a.envCommand(), a.policyCommand())
	section("Day to day", append(a.uiCommands(),
		a.checkCommand(), a.journalCommand(), a.inboxCommand(), a.unlockCommand(), a.lockCommand(), a.backupCommand())...)
	section("Agents and access", a.agentCommands()...)
	root.AddCommand(a.syncCommand())
	return root
}

// noun groups verbs under a name, and refuses a verb that it does not have.
func noun(name, short string, verbs ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			var names []string
			for _, verb := range command.Commands() {
				names = append(names, verb.Name())
			}
			return fmt.Errorf("%s has no such command; %s", command.CommandPath(), config.Suggest(args[0], names))
		},
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(verbs...)
	return command
}

// takes checks the number of arguments, and shows the command's shape when it is wrong. Most of -1 is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("wrong number of arguments; the form is `%s`", command.UseLine())
		}
		return nil
	}
}
