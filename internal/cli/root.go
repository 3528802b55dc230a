// Package cli is the `relaybay` command. Each file holds one noun; what they share is in app.go,
// usage.go, confirm.go, completion.go and output.go.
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
			line = strings.TrimSpace(line)
			if line != "" {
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
	printVersion := &cobra.Command{
		Use: "version", Short: "Print the version", Args: takes(0, 0),
		Run: func(*cobra.Command, []string) { a.printf("relaybay %s\n", root.Version) },
	}
	addSections(root, []helpSection{
		{"Getting started", []*cobra.Command{a.initCommand(), a.doctorCommand(), a.auditCommand()}},
		{"Day to day", append([]*cobra.Command{
			a.checkCommand(), a.journalCommand(), a.inboxCommand(), a.unlockCommand(), a.lockCommand(),
		}, a.uiCommands()...)},
		{"The map", []*cobra.Command{a.applyCommand(), a.envCommand(), a.policyCommand(), a.projectCommand(), a.exportCommand(), a.dismissCommand()}},
		{"This machine", []*cobra.Command{a.installCommand(), a.uninstallCommand(), printVersion}},
	}, []helpSection{
		{"Backups", a.backupCommands()},
		{"A team", []*cobra.Command{a.serveCommand(), a.joinCommand(), a.leaveCommand(), a.machineCommand()}},
		{"Agents", a.agentCommands()},
		{"Accounts", []*cobra.Command{a.accountCommand(), a.groupCommand(), a.roleCommand(), a.grantCommand(), a.serviceProfileCommand()}},
	})
	a.side.addTo(root)
	root.AddCommand(a.syncCommand())
	root.SetGlobalNormalizationFunc(flagName)
	root.SetFlagErrorFunc(suggestFlag)
	return root
}
