//go:build unix

package runner

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// detach makes a supervisor the leader of a new session, so that it outlives the terminal and its
// process group holds nothing but what it starts.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// leadsSession is false for a supervisor that was not started through detach, whose group is not its own.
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
