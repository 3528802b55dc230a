package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"relaybay/internal/doctor"
	"relaybay/pkg/access"
	"relaybay/pkg/home"
)

func (a *app) doctorCommand() *cobra.Command {
	var caller, folder string
	command := a.withJSON(&cobra.Command{
		SuggestFor: []string{"status"},
		Use:        "doctor",
		Short:      "Prove that the hook is on and live is covered, or say how to mend it",
		Long: "Runs the installed hook on sample calls, which are never executed, and talks to the installed server.\n" +
			"Then it holds what looks live in this project and in your own tool settings against the maps.\n" +
			"Exits with status 1 when the hook is off, live is not covered, or the store needs mending.",
		Example: "  relaybay doctor\n  relaybay doctor --json",
		Args:    takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if folder != "" {
				return a.printNotices(command.Context(), caller, folder)
			}
			report, err := a.examine(command.Context())
			if err != nil {
				return err
			}
			if a.json {
				err = a.printJSON(report)
			} else {
				a.printChecks(report.Checks)
				a.printConclusion(report)
			}
			if err == nil && !report.InForce {
				return errReported
			}
			return err
		},
	})
	// The hook runs `doctor --session CLIENT --folder DIR` when a session starts.
	command.Flags().StringVar(&caller, "session", "", "")
	command.Flags().StringVar(&folder, "folder", "", "")
	_ = errors.Join(command.Flags().MarkHidden("session"), command.Flags().MarkHidden("folder")) // both have just been added
	return command
}

// examine creates no store, and goes on without one that cannot be opened, since that is when it is needed most.
func (a *app) examine(ctx context.Context) (*doctor.Report, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	subject := doctor.Subject{Home: dir, Dir: workingFolder(), Probe: true}
	if _, absent := os.Stat(dir.Database()); absent == nil {
		if _, subject.StoreFault = a.sessionHere(ctx); subject.StoreFault == nil {
			if subject.MaySee, err = a.visibleProjects(ctx); err != nil {
				return nil, err
			}
		}
	}
	return doctor.Examine(ctx, subject), nil
}

// visibleProjects keeps the holder of a token to the projects that it may read.
func (a *app) visibleProjects(ctx context.Context) (func(slug string) bool, error) {
	if os.Getenv(access.TokenVariable) == "" {
		return nil, nil //nolint:nilnil // the machine's own user sees all that is on it
	}
	s, err := a.sessionHere(ctx)
	if err != nil {
		return nil, err
	}
	projects, err := s.Projects(ctx, "", 0)
	visible := map[string]bool{}
	for _, project := range projects {
		visible[project.Slug] = true
	}
	return func(slug string) bool { return visible[slug] }, err
}

// sessionPatience leaves the hook, which waits three seconds, time to pass the notices on.
const sessionPatience = 2 * time.Second

// printNotices answers the hook at the start of a session. With no caller it only renews what discovery keeps for the next.
func (a *app) printNotices(ctx context.Context, caller, folder string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	if caller == "" {
		doctor.Examine(ctx, doctor.Subject{Home: dir, Dir: folder})
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sessionPatience)
	defer cancel()
	report := doctor.Examine(ctx, doctor.Subject{Home: dir, Dir: folder, Caller: caller, Hurried: true})
	for _, notice := range report.Notices() {
		a.printf("relaybay: %s\n", notice)
	}
	if self, err := os.Executable(); err == nil && report.Outdated {
		_ = exec.Command(self, "doctor", "--folder", folder).Start() //nolint:noctx // it is meant to outlive this process
	}
	return nil
}

func (a *app) printChecks(checks []doctor.Check) {
	styles := map[doctor.Status]style{doctor.OK: green, doctor.Note: dim, doctor.Warning: yellow, doctor.Failed: red}
	for _, check := range checks {
		status := a.sprintf("%-7s", check.Status)
		a.printf("%v  %-13s  %s\n", styles[check.Status].on(status), check.Name, check.Detail)
		if check.Fix != "" {
			a.printf("%24s%v %s\n", "", dim.on("fix:"), check.Fix)
		}
	}
}

func (a *app) printConclusion(report *doctor.Report) {
	look := red
	if report.InForce {
		look = green
	}
	a.printf("\n%v\n", look.on(report.Headline()))
}
