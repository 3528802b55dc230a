//go:build unix

package runner

import (
	"fmt"
	"io"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// leadsSession is false for a supervisor that was not started through background.Detach, whose group is not its own.
func leadsSession() bool {
	session, err := unix.Getsid(0)
	return err == nil && session == os.Getpid()
}

// terminate asks the client, and whatever it left in the supervisor's group, to end. No process id is ever
// stored: a supervisor signals only its own child and its own group, and neither id can have been reused.
func terminate(client *os.Process, wholeGroup bool) error {
	if wholeGroup && leadsSession() {
		return unix.Kill(-os.Getpid(), unix.SIGTERM)
	}
	return client.Signal(unix.SIGTERM)
}

// killGroup ends whatever ignored terminate, and the supervisor with it.
func killGroup() {
	if leadsSession() {
		_ = unix.Kill(-os.Getpid(), unix.SIGKILL) // the caller exits either way
	}
}

// tether has the supervisor's group end if the supervisor dies without calling release, as when it is killed outright.
// A shell in the group waits on a pipe, which the system closes with the supervisor.
func tether() (release func()) {
	script := fmt.Sprintf("trap '' TERM; read -r _ || { kill -s TERM 0; command -p sleep %.0f; kill -s KILL 0; }", grace.Seconds())
	keeper := exec.Command("/bin/sh", "-c", script) //nolint:noctx // it must outlive the supervisor
	pipe, err := keeper.StdinPipe()
	if err != nil || !leadsSession() || keeper.Start() != nil {
		return func() {}
	}
	return func() {
		_, _ = io.WriteString(pipe, "\n") // it fails only if the shell has gone already
		_ = keeper.Wait()
	}
}
