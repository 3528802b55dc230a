package background

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach lets a process outlive the console that started it.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
