package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"relaybay/internal/client"
)

// Survey gathers what a client's files hold into an Inspection. Files are read weakest first.
type Survey struct {
	client.Inspection
	// Hooks holds relaybay's entries from every file.
	Hooks []Installed

	name    string
	trusted map[string]bool
	servers map[string]client.Server
}

// NewSurvey starts the inspection of the client with this name.
func NewSurvey(clientName string) *Survey {
	s := &Survey{name: clientName, trusted: map[string]bool{}, servers: map[string]client.Server{}}
	s.Env = map[string]string{}
	return s
}

// Reinstall is the fix for most faults.
func (s *Survey) Reinstall() string { return "run `relaybay install --client " + s.name + "`" }

// Off notes a fault that leaves calls unguarded.
func (s *Survey) Off(fix, format string, args ...any) {
	s.Faults = append(s.Faults, client.Fault{Off: true, Detail: fmt.Sprintf(format, args...), Fix: fix})
}

// Warn notes a lesser fault.
func (s *Survey) Warn(fix, format string, args ...any) {
	s.Faults = append(s.Faults, client.Fault{Detail: fmt.Sprintf(format, args...), Fix: fix})
}

// SwitchedOff notes each of the settings in a file that switch the hook off.
func (s *Survey) SwitchedOff(file string, switches ...string) {
	for _, setting := range switches {
		s.Off("remove "+setting+" from that file", "%s in %s switches the hook off", setting, file)
	}
}

// Read reads a file of a scope. One that the client could not use is noted, and comes back empty.
func (s *Survey) Read(path string, format Format, scope client.Scope) *File {
	s.trusted[path] = s.trusted[path] || scope != client.Project
	f, err := Read(path, format)
	if err != nil {
		s.Warn("mend the file", "%v", err)
		f = &File{Path: path}
		f.document, _ = parseDocument("", format) // nothing parses in every format
	}
	return f
}

// ReadHooks is Read for a file that may hold hooks.
func (s *Survey) ReadHooks(path string, format Format, scope client.Scope) *File {
	f := s.Read(path, format, scope)
	s.Hooks = append(s.Hooks, f.Hooks()...)
	return f
}

// AddServers takes the servers that are listed at a path in a file. Project is the folder that they belong to, if any.
func (s *Survey) AddServers(f *File, project string, path ...string) {
	for _, entry := range items(f.find(path...)) {
		s.AddServer(f.server(slices.Concat(path, []string{entry.key})...), project)
	}
}

// AddServer takes a server in the place of any earlier one of its name.
func (s *Survey) AddServer(server client.Server, project string) {
	server.OwnedBy, server.Trusted = project, s.trusted[server.File]
	s.servers[server.Name] = server
}

// Entry gives the first of relaybay's entries for an event that sees a tool, or nil. Any sees the tool "".
func (s *Survey) Entry(event, tool string) *Installed {
	i := slices.IndexFunc(s.Hooks, func(h Installed) bool { return h.Event == event && (tool == "" || h.Sees(tool)) })
	if i < 0 {
		return nil
	}
	return &s.Hooks[i]
}

// RequireHooks holds the entries against those that install would write into userFile, of which the first judges calls.
// Tools names those that it must see, the shell first.
func (s *Survey) RequireHooks(userFile string, wanted []Hook, tools ...string) {
	guard := wanted[0].Event
	entry := s.Entry(guard, tools[0])
	if entry == nil {
		s.Off(s.Reinstall(), "the hook is not installed for %s calls in %s", tools[0], userFile)
		return
	}
	s.Hook = &client.Program{File: entry.File, Argv: entry.Argv(), Trusted: s.trusted[entry.File]}
	if unseen := slices.DeleteFunc(tools, func(tool string) bool { return s.Entry(guard, tool) != nil }); len(unseen) > 0 {
		s.Off(s.Reinstall(), "the hook's matcher misses %s", strings.Join(unseen, ", "))
	}
	var missing []string
	for _, hook := range wanted {
		if s.Entry(hook.Event, "") == nil {
			missing = append(missing, hook.Event)
		}
	}
	if len(missing) > 0 {
		s.Warn(s.Reinstall(), "briefings, outcomes or agents will be incomplete: the hook is not installed for %s", strings.Join(missing, ", "))
	}
}

// Done gives the inspection.
func (s *Survey) Done() *client.Inspection {
	for _, name := range slices.Sorted(maps.Keys(s.servers)) {
		s.Servers = append(s.Servers, s.servers[name])
	}
	return &s.Inspection
}
