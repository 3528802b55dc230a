package client

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// SystemRootVariable names a folder that stands for the top of the disk where administrators' files are concerned,
// as DESTDIR does for `make install`.
const SystemRootVariable = "RELAYBAY_SYSTEM_ROOT"

// Machine is where a client's files are looked for.
type Machine struct {
	// Home is the user's home folder, and Project the top of the checkout that they are in.
	Home, Project string
	SystemRoot    string
	Getenv        func(string) string
}

// ThisMachine gives the folders of this process's user, who works in project.
func ThisMachine(project string) (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, fmt.Errorf("cannot find the coding agents' settings: %w; set HOME", err)
	}
	return Machine{Home: home, Project: project, SystemRoot: os.Getenv(SystemRootVariable), Getenv: os.Getenv}, nil
}

// Folder gives the folder that a variable names, or else the one of that name in the home folder.
func (m Machine) Folder(variable, inHome string) string {
	folder := cmp.Or(m.Getenv(variable), filepath.Join(m.Home, inHome))
	if absolute, err := filepath.Abs(folder); err == nil {
		return absolute
	}
	return folder
}

// SystemFolder gives the one of an administrator's folders that this operating system has.
func (m Machine) SystemFolder(linux, macOS, windows string) string {
	folder := linux
	switch runtime.GOOS {
	case "darwin":
		folder = macOS
	case "windows":
		folder = windows
	}
	if m.SystemRoot == "" {
		return folder
	}
	return filepath.Join(m.SystemRoot, folder[len(filepath.VolumeName(folder)):])
}

// Has reports whether a client's folder exists, or one of its programs is on the PATH. Nothing is run.
func (m Machine) Has(folder string, programs ...string) bool {
	if _, err := os.Stat(folder); err == nil {
		return true
	}
	return slices.ContainsFunc(programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

// Scope says whose settings get relaybay's entries.
type Scope string

// The scopes.
const (
	User Scope = "user"
	// Project files are committed, and so reach people who may not have relaybay.
	Project Scope = "project"
	// Managed files are an administrator's, and hold for everyone on the machine.
	Managed Scope = "managed"
)
