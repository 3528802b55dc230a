package discover

import (
	"maps"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/pkg/policy"
)

var projectRef = lazyPattern(`project_ref=([a-z0-9]+)`)

// readServers gives an MCP server the environment of whatever its arguments and variables point at, or that its name says.
func (f *finder) readServers() {
	for _, server := range f.Servers {
		if server.Name == client.ServerName {
			continue
		}
		sc := f.under(scope{source: f.display(server.File), home: server.OwnedBy == ""}, server.Name, byName)
		before := len(f.seen)
		f.readServerTargets(sc, server)
		s := &sighting{host: "server " + server.Name, names: []string{server.Name}, sort: "mcp"}
		entry := policy.MCP{Server: server.Name}
		if isDatabaseName(words(server.Name + " " + strings.Join(server.Args, " "))) {
			entry.Capability = policy.CapDatabase
		}
		// A web host may be the server's vendor, so it is not taken for the target unless it is the project's.
		i := slices.IndexFunc(f.seen[before:], func(t *sighting) bool { return t.sort != sortHost || f.names.owns(t.host) })
		if i >= 0 {
			target := f.seen[before+i]
			s.host, s.part = target.host, target.part
			if len(target.entry.Database) > 0 {
				entry.Capability = policy.CapDatabase
			}
		} else if sc.hint.stage == "" && entry.Capability == "" {
			continue // a browser, a documentation search or the like
		}
		s.entry.MCP = []policy.MCP{entry}
		f.add(sc, s)
	}
}

func (f *finder) readServerTargets(sc scope, server client.Server) {
	if !sc.home {
		sc.usual = remoteAndAlone
	}
	f.addSupabase(sc, firstGroup(projectRef(), server.URL))
	var variables []setting
	for i, arg := range server.Args {
		flag, value, joined := strings.Cut(arg, "=")
		if !strings.HasPrefix(arg, "-") {
			flag, value = "argument", arg
		} else if !joined && i+1 < len(server.Args) {
			value = server.Args[i+1]
		}
		variables = append(variables, setting{sc, "mcp_" + flag, value})
	}
	variables = append(variables, setting{sc, "mcp_url", server.URL})
	for _, name := range slices.Sorted(maps.Keys(server.Env)) {
		// A server's API_URL is its vendor's, not the application's.
		variables = append(variables, setting{f.under(sc, name, bySetting), "mcp_" + name, server.Env[name]})
	}
	for _, s := range variables {
		for _, name := range variableName().FindAllString(s.value, -1) {
			f.addSecretVariable(sc, name, "")
		}
	}
	f.readSettings(variables)
}
