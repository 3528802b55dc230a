// Package claude puts relaybay's hook and server into Claude Code's settings, takes them out, and reads what is in force.
package claude

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"relaybay/pkg/home"
)

// Scope is a pair of files that hold hooks and MCP servers.
type Scope struct {
	Settings, Servers string
	// Shared says that the files are committed, and so reach people who may not have relaybay.
	Shared bool
}

// UserScope gives the files that Claude Code reads in every folder.
func UserScope() (Scope, error) {
	folder := os.Getenv("CLAUDE_CONFIG_DIR")
	state := folder
	if folder == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return Scope{}, fmt.Errorf("cannot find Claude Code's settings: %w; set CLAUDE_CONFIG_DIR", err)
		}
		folder, state = filepath.Join(user, ".claude"), user
	}
	servers := filepath.Join(folder, ".config.json") // an older name, which the client prefers where it exists
	if _, err := os.Stat(servers); err != nil {
		servers = filepath.Join(state, ".claude.json")
	}
	settings, err := filepath.Abs(filepath.Join(folder, "settings.json"))
	if err != nil {
		return Scope{}, err
	}
	servers, err = filepath.Abs(servers)
	return Scope{Settings: settings, Servers: servers}, err
}

// ProjectScope gives a repository's own files.
func ProjectScope(root string) Scope {
	return Scope{Settings: filepath.Join(root, ".claude", "settings.json"), Servers: filepath.Join(root, ".mcp.json"), Shared: true}
}

// managedSettings is where an organisation sets policy for the whole machine.
func managedSettings() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode/managed-settings.json"
	case "windows":
		return `C:\Program Files\ClaudeCode\managed-settings.json`
	}
	return "/etc/claude-code/managed-settings.json"
}

// The programs that Claude Code runs.
const (
	HookProgram   = "relaybay-hook"
	ServerProgram = "relaybay-mcp"
)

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

// runs reports whether a command, which a person may have quoted for the shell, is one of relaybay's programs.
func runs(command, program string) bool {
	name := strings.Trim(command[strings.LastIndexAny(command, `/\`)+1:], `"' `)
	return strings.TrimSuffix(name, ".exe") == program
}
