//go:build unix

package main

import (
	"strings"
	"time"
)

func (w *world) read(want string, args ...string) func() time.Duration {
	return func() time.Duration { return timed(w.command("relaybay", args...), nil, want) }
}

func reads(b *bench) {
	w := b.newWorld()
	w.addActions(1000)
	request := []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_snapshot"}}` + "\n")
	b.compare(100, w.empty,
		work{"MCP server, start to first project_snapshot result, and exit", 10,
			func() time.Duration { return timed(w.command("relaybay-mcp"), request, "production") }},
		work{"CLI, env list", 10, w.read("production", "env", "list")},
		work{"CLI, export", 10, w.read("production", "export")},
		work{"CLI, check", 10, w.read("ask", append([]string{"check", "--"}, strings.Fields(liveCall)...)...)},
		work{"CLI, journal", 10, w.read("kubectl", "journal")},
		work{"CLI, agent list", 10, w.read("session", "agent", "list")},
	)
}

func journalPages(b *bench) {
	small, large := b.newWorld(), b.newWorld()
	small.addActions(1000)
	large.addActions(1_000_000)
	const scale = ": 1,000,000 events against 1,000"
	for _, filter := range [][]string{{}, {"--verdict", "deny"}, {"--env", "production", "--effect", "destroy"}, {"--search", "delete"}} {
		args := append([]string{"journal"}, filter...)
		b.compare(30, small.read("kubectl", args...), work{strings.Join(args, " ") + scale, 2, large.read("kubectl", args...)})
	}
	near, far := small.dashboard(), large.dashboard()
	defer near.stop()
	defer far.stop()
	for _, page := range []string{"/activity", "/activity?verdict=deny", "/activity?q=delete"} {
		b.compare(50, near.page(page, "kubectl"), work{page + scale, 2, far.page(page, "kubectl")})
	}
}
