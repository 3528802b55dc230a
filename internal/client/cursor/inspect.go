package cursor

import (
	"os"

	"relaybay/internal/client"
	"relaybay/internal/client/cursor/cursorhook"
	"relaybay/internal/client/settings"
)

// Inspect implements adapters.Adapter.
func (a Adapter) Inspect(m client.Machine) *client.Inspection {
	s := settings.NewSurvey(a.Name())
	for _, scope := range []client.Scope{client.Managed, client.User, client.Project} {
		f := s.Read(hooksFile(m, scope), settings.JSON, scope)
		_, notLinked := os.Readlink(f.Path)
		switch fault := cursorhook.Malformed(f.String()); {
		case len(f.Hooks()) == 0:
		case fault != "":
			s.Warn("mend the file", "Cursor ignores %s, since %s", f.Path, fault)
		case notLinked == nil:
			s.Warn("put a copy in the place of the link", "Cursor ignores %s, since it is a symbolic link", f.Path)
		default:
			s.Hooks = append(s.Hooks, f.Hooks()...)
		}
	}
	s.RequireHooks(hooksFile(m, client.User), a.hooks(settings.Setup{}), "Shell", "Write", "Delete", "Read", "Grep")
	if s.Hook != nil && s.Entry(cursorhook.BeforeMCPExecution, "") == nil {
		s.Off(s.Reinstall(), "the hook cannot tell which server an MCP call goes to: it is not installed for %s", cursorhook.BeforeMCPExecution)
	}
	s.AddServers(s.Read(serversFile(m, client.User), settings.JSONWithComments, client.User), "", "mcpServers")
	s.AddServers(s.Read(serversFile(m, client.Project), settings.JSONWithComments, client.Project), m.Project, "mcpServers")
	return s.Done()
}
