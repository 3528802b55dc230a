package copilot

import (
	"path/filepath"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/copilot/copilothook"
	"relaybay/internal/client/settings"
)

// Inspect implements adapters.Adapter.
func (a Adapter) Inspect(m client.Machine) *client.Inspection {
	s := settings.NewSurvey(a.Name())
	s.Asks = true
	readFolder(s, m, client.Managed)
	managed := len(s.Hooks) > 0 // which no setting switches off
	readFolder(s, m, client.User)
	readFolder(s, m, client.Project)

	read := func(scope client.Scope, path ...string) {
		f := s.Read(filepath.Join(path...), settings.JSONWithComments, scope)
		if !managed {
			s.SwitchedOff(f.Path, copilothook.Switches(f.Path, f.String())...)
		}
	}
	read(client.User, userFolder(m), "config.json")
	read(client.User, userFolder(m), "settings.json")
	for _, name := range []string{"settings.json", "settings.local.json"} {
		read(client.Project, m.Project, ".github", "copilot", name)
		if m.Project != m.Home {
			read(client.Project, m.Project, ".claude", name)
		}
	}
	for i, hook := range s.Hooks { // an event may be spelled with a small first letter
		if hook.Event != "" {
			s.Hooks[i].Event = strings.ToUpper(hook.Event[:1]) + hook.Event[1:]
		}
	}
	s.RequireHooks(hooksFile(m, client.User), a.hooks(settings.Setup{}), "Bash", "Write", "Edit", "Read", "Grep", "WebFetch", "server-tool")
	if s.Hook != nil && !s.Hook.Trusted {
		s.Warn(s.Reinstall(), "the hook is only in %s, which Copilot CLI skips until the folder is trusted", s.Hook.File)
	}
	s.AddServers(s.Read(serversFile(m, client.User), settings.JSONWithComments, client.User), "", "mcpServers")
	s.AddServers(s.Read(serversFile(m, client.Project), settings.JSONWithComments, client.Project), m.Project, "mcpServers")
	return s.Done()
}

func readFolder(s *settings.Survey, m client.Machine, scope client.Scope) {
	for _, path := range settings.FilesIn(hooksFolder(m, scope), ".json") {
		f := s.ReadHooks(path, settings.JSON, scope)
		if len(f.Hooks()) > 0 {
			s.SwitchedOff(path, copilothook.Switches(path, f.String())...)
		}
	}
}
