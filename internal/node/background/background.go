// Package background starts the `relaybay` commands that outlive their starter.
package background

import (
	"os"
	"os/exec"

	"relaybay/pkg/access"
	"relaybay/pkg/home"
)

// Start runs a command on a home, in a session of its own, so that closing a terminal does not end it.
// It acts for the machine, so it is not given its starter's token. Output may be nil.
func Start(dir home.Dir, output *os.File, args ...string) error {
	program, err := home.Sibling("relaybay")
	if err != nil {
		return err
	}
	command := exec.Command(program, args...) //nolint:noctx // it is meant to outlive its starter
	command.Dir = string(dir)
	command.Env = append(command.Environ(), "RELAYBAY_HOME="+string(dir), access.TokenVariable+"=")
	if output != nil {
		command.Stdout = output
	}
	Detach(command)
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }() // a starter that lives on must reap it
	return nil
}
