package runner

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach lets a supervisor outlive the console that started it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// terminate ends the client through its handle, which no other process can come to have.
func terminate(client *os.Process, _ bool) error { return client.Kill() }

func killGroup() {}

func tether() (release func()) { return func() {} }
