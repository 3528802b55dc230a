//go:build unix

package background

import (
	"os/exec"
	"syscall"
)

// Detach makes a process the leader of a new session, so that it outlives the terminal and its
// process group holds nothing but what it starts.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
