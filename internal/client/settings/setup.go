package settings

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"relaybay/internal/client"
	"relaybay/pkg/home"
	"relaybay/pkg/shellword"
)

// Setup is what gets installed, and for whom. An uninstall needs only the scope.
type Setup struct {
	Scope        client.Scope
	Hook, Server string // absolute paths
	// Home is relaybay's folder where it is not the default. It goes into the user's settings, because a client
	// started from a desktop or an editor does not have the shell's variables.
	Home string
}

// NewSetup finds the programs beside this one.
func NewSetup(m client.Machine, scope client.Scope, data home.Dir) (setup Setup, err error) {
	setup.Scope = scope
	if scope == client.User && string(data) != filepath.Join(m.Home, ".relaybay") {
		setup.Home = string(data)
	}
	if setup.Hook, err = ProgramPath(client.HookProgram); err != nil {
		return setup, err
	}
	setup.Server, err = ProgramPath(client.ServerProgram)
	return setup, err
}

// ProgramPath gives the absolute path of one of relaybay's programs. It prefers the folder by which relaybay was
// called, with links unresolved: a package manager keeps that one, and moves the real file with each upgrade.
func ProgramPath(program string) (string, error) {
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		if folder, err := filepath.Abs(filepath.Dir(called)); err == nil {
			if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
				return path, nil
			}
		}
	}
	path, err := home.Sibling(program)
	if err == nil {
		_, err = exec.LookPath(path)
	}
	if err != nil {
		return "", fmt.Errorf("%s is not beside relaybay: %w; put all three programs in one folder, as `make install` does", program, err)
	}
	return path, nil
}

// FailsClosed reports whether a hook that is missing or hangs should stop every call. In a project's file that would
// lock out each teammate whose programs are elsewhere.
func (s Setup) FailsClosed() bool { return s.Scope != client.Project }

// OnFailure is the value of the setting by which some clients fail closed.
func (s Setup) OnFailure() string {
	if s.FailsClosed() {
		return "block"
	}
	return ""
}

// Argv gives the hook's command for a client. The scope is there so that the hook can tell two entries apart.
func (s Setup) Argv(clientName string) []string {
	argv := []string{s.Hook, "--client", clientName}
	if s.Home != "" {
		argv = append(argv, "--home", s.Home)
	}
	if s.Scope != client.User {
		argv = append(argv, "--scope", string(s.Scope))
	}
	return argv
}

// PowerShell runs a quoted path only after its call operator, and has its own way to write an apostrophe inside quotes.
const (
	powerShellCall       = "& "
	powerShellApostrophe = `''`
	shellApostrophe      = `'\''`
)

// Line gives Argv as a line for the shell.
func (s Setup) Line(clientName string) string {
	line := shellword.Quote(s.Argv(clientName)...)
	switch {
	case runtime.GOOS == "windows":
		return powerShellCall + strings.ReplaceAll(line, shellApostrophe, powerShellApostrophe)
	case !s.FailsClosed():
		return "test ! -x " + shellword.Quote(s.Hook) + " || " + line // some clients stop every call when the program is missing
	}
	return line
}

// ServerEnv gives the variables that the MCP server needs.
func (s Setup) ServerEnv() map[string]string {
	if s.Home == "" {
		return nil
	}
	return map[string]string{client.HomeVariable: s.Home}
}

// ServerPart gives the part that lists the MCP server under "mcpServers", with entry's fields beside the usual ones.
func (s Setup) ServerPart(entry ServerEntry) Server {
	entry.Command, entry.Args, entry.Env = s.Server, []string{}, s.ServerEnv()
	return Server{Under: "mcpServers", Entry: entry, Program: s.Server, Env: entry.Env}
}
