package cli

import (
	"bufio"
	"errors"
	"strings"

	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

var errNoTerminal = errors.New("nothing was changed: this needs a confirmation, and there is no terminal to ask on; repeat it with --yes")

// confirm asks a yes-or-no question. --yes answers it; with neither that nor a terminal, it is an error.
func (a *app) confirm(question string) error {
	if a.yes {
		return nil
	}
	if !a.interactive() {
		return errNoTerminal
	}
	a.printf("%s [y/N] ", question)
	answer, _ := bufio.NewReader(a.in).ReadString('\n') // no answer is a no
	answer = strings.ToLower(strings.TrimSpace(answer))
	if answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

// change makes a change and shows its difference. One that loosens live is shown first, and needs a confirmation.
func (a *app) change(attempt func(store.Options) (config.Difference, error)) (changed bool, err error) {
	var options store.Options
	if a.yes {
		options.Confirm = store.ConfirmAll
	}
	difference, err := attempt(options)
	if refusal, loosens := errors.AsType[*store.LoosensError](err); loosens {
		a.printDifference(refusal.Difference)
		if err := a.confirm("Loosen live like this?"); err != nil {
			return false, err
		}
		_, err = attempt(store.Options{Confirm: store.ConfirmOnly(refusal.Loosens)})
		return err == nil, err
	}
	if err == nil {
		a.printDifference(difference)
	}
	return err == nil && len(difference.Changes) > 0, err
}

// save is change for a command that has nothing more to say than that it is done.
func (a *app) save(attempt func(store.Options) (config.Difference, error)) error {
	changed, err := a.change(attempt)
	if changed {
		a.printf("Saved. It holds from the next call.\n")
	}
	return err
}

func (a *app) printDifference(difference config.Difference) {
	if len(difference.Changes) == 0 {
		a.printf("Nothing to change.\n")
	}
	environment := ""
	for _, change := range difference.Changes {
		indent := "  "
		if change.Environment == "" {
			indent = ""
		} else if change.Environment != environment {
			a.printf("%v\n", bold.on(change.Environment))
		}
		environment, change.Environment = change.Environment, ""
		line := change.String()
		a.printf("%s%v\n", indent, map[byte]style{'+': green, '-': red, '~': yellow}[line[0]].on(line))
	}
	if len(difference.Loosens) > 0 {
		a.printf("\n%v\n", red.on("This loosens live:"))
		for _, loosening := range difference.Loosens {
			a.printf("  ! %s\n", loosening)
		}
	}
}
