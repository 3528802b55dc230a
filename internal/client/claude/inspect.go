package claude

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// InForce is what Claude Code would load when started at the top of a project.
type InForce struct {
	// Hooks holds relaybay's entries from every settings file.
	Hooks []Hook
	// DisabledBy is the file that switches those hooks off, and DisabledWith the setting that does it.
	DisabledBy, DisabledWith string
	// Env is what the settings add to the environment of hooks and servers.
	Env map[string]string
	// Servers holds every MCP server, relaybay's too, sorted by name.
	Servers []Server
	// Unreadable holds an error for each file that Claude Code would ignore.
	Unreadable []error
}

// Server is a configured MCP server. Its arguments, variables and address may hold secrets.
type Server struct {
	Name    string            `json:"-"`
	File    string            `json:"-"`
	OwnedBy string            `json:"-"` // the project's folder, or "" for a server that the user has everywhere
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	URL     string            `json:"url"`
}

// Inspect reads the user's files and those of the project at root.
func Inspect(user Scope, root string) *InForce {
	in := &InForce{Env: map[string]string{}}
	project := ProjectScope(root)
	local := filepath.Join(root, ".claude", "settings.local.json")
	// Weakest first. A project in the home folder shares the user's file.
	for _, path := range slices.Compact([]string{user.Settings, project.Settings, local, managedSettings()}) {
		if f := in.read(path); f != nil {
			in.addSettings(f)
		}
	}
	servers, state := map[string]Server{}, in.read(user.Servers)
	state.collectServers(servers, "", "mcpServers")
	in.read(project.Servers).collectServers(servers, root, "mcpServers")
	state.collectServers(servers, root, "projects", filepath.ToSlash(root), "mcpServers")
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		in.Servers = append(in.Servers, servers[name])
	}
	return in
}

func (in *InForce) read(path string) *file {
	f, err := readFile(path)
	if err != nil {
		in.Unreadable = append(in.Unreadable, err)
	}
	return f
}

func (in *InForce) addSettings(f *file) {
	own := f.hooks()
	in.Hooks = append(in.Hooks, own...)
	f.decode(&in.Env, "env")
	var on bool
	if f.decode(&on, "disableAllHooks") {
		in.DisabledBy = ""
		if on {
			in.DisabledBy, in.DisabledWith = f.path, "disableAllHooks"
		}
	}
	if f.path == managedSettings() && len(own) == 0 && f.decode(&on, "allowManagedHooksOnly") && on {
		in.DisabledBy, in.DisabledWith = f.path, "allowManagedHooksOnly"
	}
}

func (f *file) collectServers(into map[string]Server, owner string, path ...string) {
	if f == nil {
		return
	}
	for _, entry := range items(f.find(path...)) {
		server := Server{Name: entry.key, File: f.path, OwnedBy: owner}
		f.decode(&server, slices.Concat(path, []string{entry.key})...) // a mistyped field costs only that field
		into[entry.key] = server
	}
}

// Sees reports whether Claude Code would run the hook, and wait for it, on every call of a tool.
func (h Hook) Sees(tool string) bool {
	if h.If != "" || h.Async {
		return false
	}
	if h.Matcher == "" || h.Matcher == "*" {
		return true
	}
	if !strings.ContainsAny(h.Matcher, `.*+?^$()[]\`) {
		names := strings.FieldsFunc(h.Matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
		return slices.Contains(names, tool) || tool == "Monitor" && slices.Contains(names, "Bash")
	}
	matched, _ := regexp.MatchString(h.Matcher, tool)
	return matched
}

// Argv gives the program and its arguments. A command with no args is a line for the shell, as people write it by hand.
func (h Hook) Argv() []string {
	if h.Args != nil {
		return append([]string{h.Command.Command}, h.Args...)
	}
	line := h.Command.Command
	if rest, inHome := strings.CutPrefix(line, "~/"); inHome {
		line = "$HOME/" + rest
	}
	if argv, err := shlex.Split(os.ExpandEnv(line)); err == nil && len(argv) > 0 {
		return argv
	}
	return []string{line}
}
