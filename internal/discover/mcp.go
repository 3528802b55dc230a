package discover

import (
	"maps"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/pkg/policy"
)

var projectRef = lazyPattern(`project[-_]ref[= ]([a-z0-9]+)`)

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
	line := strings.Join(slices.Concat(server.Args, []string{server.URL}), " ")
	if match := projectRef().FindStringSubmatch(line); match != nil {
		f.addSupabase(sc, match[1])
	}
	if context := command(server.Args).after("--context", "--kube-context"); context != "" {
		f.addContext(sc, context, "")
	}
	var variables []setting
	for _, name := range slices.Sorted(maps.Keys(server.Env)) {
		// A server's API_URL is its vendor's, not the application's.
		variables = append(variables, setting{f.under(sc, name, bySetting), "mcp_" + name, server.Env[name]})
		if strings.HasPrefix(server.Env[name], "$") {
			line += " " + server.Env[name]
		}
	}
	f.readSettings(variables)
	f.readCommands(sc, line, nil)
}
