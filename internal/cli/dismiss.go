package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"relaybay/internal/doctor"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

func (a *app) dismissCommand() *cobra.Command {
	var undo bool
	command := &cobra.Command{
		Use:   "dismiss [TARGET]...",
		Short: "Say that a target which looks live needs no guard",
		Long: "Keeps `relaybay doctor` and the start of a session from naming a target again, on this machine.\n" +
			"It changes no verdict. With no target, it lists those that have been dismissed.",
		Example: "  relaybay dismiss old-employer-prod\n  relaybay dismiss --undo old-employer-prod",
		RunE:    func(_ *cobra.Command, targets []string) error { return a.dismiss(targets, undo) },
	}
	command.Flags().BoolVar(&undo, "undo", false, "have the targets named again")
	return command
}

func (a *app) dismiss(targets []string, undo bool) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	dismissed, err := doctor.Dismissed(dir)
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		for _, name := range dismissed {
			a.printf("%s\n", name)
		}
		return nil
	}
	done := "Dismissed %s.\n"
	for _, target := range targets {
		if err := secrets.Load(policy.Secrets{}).Check("the target", target); err != nil {
			return err
		}
		if undo && !slices.Contains(dismissed, target) {
			return fmt.Errorf("%s has not been dismissed; `relaybay dismiss` lists what has", target)
		}
	}
	if undo {
		done = "No longer dismissing %s.\n"
		dismissed = slices.DeleteFunc(dismissed, func(name string) bool { return slices.Contains(targets, name) })
	} else {
		dismissed = append(dismissed, targets...)
	}
	if err := doctor.SaveDismissed(dir, dismissed); err != nil {
		return err
	}
	a.printf(done, count(len(targets), "target"))
	return nil
}
