package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"relaybay/internal/client/claude"
	"relaybay/pkg/home"
)

// installOptions are the flags that init, install and uninstall share.
type installOptions struct {
	scope  string
	dryRun bool
}

func (o *installOptions) addTo(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&o.scope, "scope", "user", "whose Claude Code settings: `user`, for every folder, or project")
	command.Flags().BoolVar(&o.dryRun, "dry-run", false, "show what would change, and change nothing")
	offer(command, "scope", []string{"user", "project"})
	return command
}

func (o *installOptions) places() (home.Dir, claude.Scope, error) {
	data, err := home.Find()
	switch {
	case err != nil:
		return "", claude.Scope{}, err
	case o.scope == "project":
		return data, claude.ProjectScope(checkout()), nil
	case o.scope != "user":
		return "", claude.Scope{}, errors.New("--scope is user or project")
	}
	scope, err := claude.UserScope()
	return data, scope, err
}

func (o *installOptions) plan() (*claude.Plan, error) {
	data, scope, err := o.places()
	if err != nil {
		return nil, err
	}
	var setup claude.Setup
	if setup.Hook, err = claude.ProgramPath(claude.HookProgram); err != nil {
		return nil, err
	}
	if setup.Server, err = claude.ProgramPath(claude.ServerProgram); err != nil {
		return nil, err
	}
	if user, _ := os.UserHomeDir(); string(data) != filepath.Join(user, ".relaybay") {
		setup.Home = string(data)
	}
	return claude.PlanInstall(data, scope, setup)
}

func (a *app) installCommand() *cobra.Command {
	var options installOptions
	return a.withYes(options.addTo(&cobra.Command{
		Use:   "install",
		Short: "Add the hook and the MCP server to Claude Code",
		Long: "Adds the hook to ~/.claude/settings.json and the server to ~/.claude.json, or under CLAUDE_CONFIG_DIR.\n" +
			"Everything else in those files stays as it is. Run it again after moving the programs.",
		Example: "  relaybay install\n  relaybay install --dry-run\n  relaybay install --scope project",
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.install(options) },
	}))
}

func (a *app) install(options installOptions) error {
	plan, err := options.plan()
	if err != nil {
		return err
	}
	if len(plan.Changes) == 0 {
		a.printf("The hook and the MCP server are already installed.\n")
		return nil
	}
	if options.dryRun {
		a.printPlan("Would install the %s in %s\n", plan)
		return nil
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	a.printPlan("Installed the %s in %s\n", plan)
	if options.scope == "project" {
		a.warnf("Claude Code skips a project's settings when it starts in a subfolder; `relaybay install` covers every folder")
	}
	return nil
}

func (a *app) printPlan(format string, plan *claude.Plan) {
	for _, change := range plan.Changes {
		a.printf(format, change.What, change.Path)
	}
}

func (a *app) uninstallCommand() *cobra.Command {
	var options installOptions
	return a.withYes(options.addTo(&cobra.Command{
		Use:     "uninstall",
		Short:   "Take the hook and the MCP server out of Claude Code, and keep the data",
		Example: "  relaybay uninstall\n  relaybay uninstall --scope project --yes",
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.uninstall(options) },
	}))
}

func (a *app) uninstall(options installOptions) error {
	data, scope, err := options.places()
	if err != nil {
		return err
	}
	plan, err := claude.PlanUninstall(data, scope)
	switch {
	case err != nil:
		return err
	case len(plan.Changes) == 0:
		a.printf("relaybay is not installed in %s.\n", scope.Settings)
		return nil
	case options.dryRun:
		a.printPlan("Would remove the %s from %s\n", plan)
		return nil
	}
	if err := a.confirm("Stop guarding live, and remove relaybay from Claude Code?"); err != nil {
		return err
	}
	// A running Claude Code may have written its files while the question waited.
	if plan, err = claude.PlanUninstall(data, scope); err != nil {
		return err
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	a.printPlan("Removed the %s from %s\n", plan)
	a.printf("Projects, policy and journal are kept in %s.\n", data)
	return nil
}
