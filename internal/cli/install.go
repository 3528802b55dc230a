package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/internal/client/settings"
	"relaybay/pkg/home"
)

// installOptions are the flags that init, install and uninstall share.
type installOptions struct {
	scope   string
	clients []string
	dryRun  bool
}

func scopeNames() []string {
	return []string{string(client.User), string(client.Project), string(client.Managed)}
}

func (o *installOptions) addTo(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&o.scope, "scope", "user",
		"whose settings: `user`, for every folder; project; or managed, an administrator's for the whole machine")
	command.Flags().StringSliceVar(&o.clients, "client", nil,
		"only this `client`: "+strings.Join(adapters.Names(), ", ")+" (may repeat)")
	command.Flags().BoolVar(&o.dryRun, "dry-run", false, "show what would change, and change nothing")
	offer(command, "scope", scopeNames())
	offer(command, "client", adapters.Names())
	return command
}

// installation is the clients that a command is about, and where their files and relaybay's are.
type installation struct {
	adapters []adapters.Adapter
	machine  client.Machine
	scope    client.Scope
	data     home.Dir
}

// choose takes the clients that are named. With none named it takes all of them, or those on this machine.
func (o *installOptions) choose(all bool) (in installation, err error) {
	if !slices.Contains(scopeNames(), o.scope) {
		return in, errors.New("--scope is user, project or managed")
	}
	in.scope = client.Scope(o.scope)
	if in.data, err = home.Find(); err != nil {
		return in, err
	}
	if in.machine, err = client.ThisMachine(checkout()); err != nil {
		return in, err
	}
	switch {
	case len(o.clients) > 0:
		in.adapters, err = adapters.Named(o.clients...)
	case all || in.scope == client.Managed: // an administrator cannot know which clients people will bring
		in.adapters = adapters.All()
	default:
		in.adapters = adapters.Present(in.machine)
	}
	return in, err
}

func (in installation) targets(setup settings.Setup) []settings.Target {
	var targets []settings.Target
	for _, adapter := range in.adapters {
		for _, target := range adapter.Targets(in.machine, setup) {
			target.What += " for " + adapters.Title(adapter)
			target.Public = in.scope == client.Managed
			targets = append(targets, target)
		}
	}
	return targets
}

func (in installation) planInstall() (*settings.Plan, error) {
	setup, err := settings.NewSetup(in.machine, in.scope, in.data)
	if err != nil {
		return nil, err
	}
	plan, err := settings.PlanInstall(in.data, in.targets(setup))
	return plan, in.withWayRound(err)
}

func (in installation) planUninstall() (*settings.Plan, error) {
	plan, err := settings.PlanUninstall(in.data, in.targets(settings.Setup{Scope: in.scope}))
	return plan, in.withWayRound(err)
}

func (in installation) withWayRound(err error) error {
	if err != nil && len(in.adapters) > 1 {
		return fmt.Errorf("%w, or name the other clients with --client", err)
	}
	return err
}

// plan works out the install and writes nothing.
func (o *installOptions) plan() (*settings.Plan, error) {
	in, err := o.choose(false)
	if err != nil {
		return nil, err
	}
	return in.planInstall()
}

func (a *app) installCommand() *cobra.Command {
	var options installOptions
	return a.withYes(options.addTo(&cobra.Command{
		Use:   "install",
		Short: "Add the hook and the MCP server to each coding agent on this machine",
		Long: "Finds the coding agents on this machine, and adds the hook and the server to the settings of each.\n" +
			"Everything else in those files stays as it is. Run it again after moving the programs or adding an agent.\n" +
			"With --scope managed it writes each client's file for administrators, and with --dry-run prints them.",
		Example: "  relaybay install\n  relaybay install --client codex --dry-run\n  sudo relaybay install --scope managed",
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.install(options) },
	}))
}

func (a *app) install(options installOptions) error {
	in, err := options.choose(false)
	if err != nil {
		return err
	}
	plan, err := in.planInstall()
	switch {
	case err != nil:
		return err
	case len(plan.Changes) == 0:
		a.printf("The hook and the MCP server are already installed.\n")
	case options.dryRun && in.scope == client.Managed:
		a.printFiles(plan)
		return nil
	case options.dryRun:
		a.printPlan("Would install the %s in %s\n", plan)
		return nil
	default:
		if err := plan.Apply(); errors.Is(err, fs.ErrPermission) && in.scope == client.Managed {
			a.printFiles(plan)
			return fmt.Errorf("%w; run this as an administrator, or put the files above in place yourself", err)
		} else if err != nil {
			return err
		}
		a.printPlan("Installed the %s in %s\n", plan)
	}
	for _, adapter := range in.adapters {
		if advice := adapter.Advice(in.machine, in.scope); advice != "" {
			a.warnf("%s", advice)
		}
	}
	return nil
}

func (a *app) printPlan(format string, plan *settings.Plan) {
	for _, change := range plan.Changes {
		a.printf(format, change.What, change.Path)
	}
}

func (a *app) printFiles(plan *settings.Plan) {
	for _, change := range plan.Changes {
		a.printf("==> %s <==\n", change.Path)
		for line := range strings.Lines(change.Text) {
			a.printf("%s\n", strings.TrimRight(line, "\r\n"))
		}
		a.printf("\n")
	}
}

func (a *app) uninstallCommand() *cobra.Command {
	var options installOptions
	return a.withYes(options.addTo(&cobra.Command{
		Use:     "uninstall",
		Short:   "Take the hook and the MCP server out of each coding agent, and keep the data",
		Example: "  relaybay uninstall\n  relaybay uninstall --client gemini --scope project --yes",
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.uninstall(options) },
	}))
}

func (a *app) uninstall(options installOptions) error {
	in, err := options.choose(true)
	if err != nil {
		return err
	}
	plan, err := in.planUninstall()
	switch {
	case err != nil:
		return err
	case len(plan.Changes) == 0:
		a.printf("relaybay is not installed in these clients' %s settings.\n", in.scope)
		return nil
	case options.dryRun:
		a.printPlan("Would remove the %s from %s\n", plan)
		return nil
	}
	if err := a.confirm("Stop guarding live, and remove relaybay from these coding agents?"); err != nil {
		return err
	}
	// A running client may have written its files while the question waited.
	if plan, err = in.planUninstall(); err != nil {
		return err
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	a.printPlan("Removed the %s from %s\n", plan)
	a.printf("Projects, policy and journal are kept in %s.\n", in.data)
	return nil
}
