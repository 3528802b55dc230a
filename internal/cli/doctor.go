package cli

import (
	"context"

	"github.com/spf13/cobra"

	"relaybay/internal/client"
	"relaybay/internal/doctor"
	"relaybay/internal/node"
)

func (a *app) doctorCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		SuggestFor: []string{"status"},
		Use:        "doctor",
		Short:      "Prove that the guard is on, or say how to mend it",
		Long: "Runs the installed hook on a sample call, talks to the installed server, and looks for what would keep\n" +
			"the guard from working. The sample is never executed. Exits with status 1 when the guard is not in force.",
		Example: "  relaybay doctor\n  relaybay doctor --json",
		Args:    takes(0, 0),
		RunE: a.run(func(ctx context.Context, s *node.Session, _ []string) error {
			report, err := a.examine(ctx, s)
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
		}),
	})
}

func (a *app) examine(ctx context.Context, s *node.Session) (*doctor.Report, error) {
	machine, err := client.ThisMachine(checkout())
	if err != nil {
		return nil, err
	}
	return doctor.Examine(ctx, doctor.Subject{Session: s, Root: checkout(), Machine: machine})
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
	if report.InForce {
		a.printf("\n%v\n", green.on("The guard is in force."))
	} else {
		a.printf("\n%v\n", red.on("The guard is not in force."))
	}
}
