//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"time"
)

func (w *world) read(want string, args ...string) func() time.Duration {
	return func() time.Duration { return timed(w.command("relaybay", args...), nil, want) }
}

// firstSnapshot stops the clock at the answer, since a server lives on after it.
func (w *world) firstSnapshot() time.Duration {
	cmd := w.command("relaybay-mcp")
	input, output := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	start := time.Now()
	check(cmd.Start())
	must(fmt.Fprintln(input, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_snapshot"}}`))
	answer := must(bufio.NewReader(output).ReadString('\n'))
	took := time.Since(start)
	check(errors.Join(input.Close(), cmd.Wait()))
	if !strings.Contains(answer, "production") {
		panic("project_snapshot gave " + answer)
	}
	return took
}

func reads(b *bench) {
	w := b.newWorld()
	w.addActions(1000)
	b.compare(100, w.empty,
		work{"MCP server, start to first project_snapshot result", 10, w.firstSnapshot},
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
