// Package adapters lists the coding agents that relaybay guards. To add one, write its two packages
// and list them here and in package protocols.
package adapters

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"relaybay/internal/client"
	"relaybay/internal/client/claude"
	"relaybay/internal/client/codex"
	"relaybay/internal/client/copilot"
	"relaybay/internal/client/cursor"
	"relaybay/internal/client/gemini"
	"relaybay/internal/client/opencode"
	"relaybay/internal/client/settings"
	"relaybay/pkg/policy"
)

// Adapter is all that relaybay knows of one coding agent.
type Adapter interface {
	client.Protocol
	// Present reports whether the client seems to be used on this machine.
	Present(client.Machine) bool
	// Targets gives the files that get relaybay's entries.
	Targets(client.Machine, settings.Setup) []settings.Target
	// Advice says what a person should know or do after an install, or is empty.
	Advice(client.Machine, client.Scope) string
	Inspect(client.Machine) *client.Inspection
	// Transcripts lists the records of past sessions that may hold calls made since a moment.
	Transcripts(m client.Machine, since time.Time) ([]client.Transcript, error)
	// Probe gives the payload by which the client would announce a shell command.
	Probe(session, command, dir string) []byte
	// Verdict reads a reply to that payload as the client would. The reply is not empty.
	Verdict(reply []byte) (verdict policy.Verdict, reason string, err error)
}

// All gives every adapter, Claude Code's first.
func All() []Adapter {
	return []Adapter{claude.Adapter{}, codex.Adapter{}, gemini.Adapter{}, copilot.Adapter{}, opencode.Adapter{}, cursor.Adapter{}}
}

// Title gives a client's name as people know it.
func Title(adapter Adapter) string { return adapter.Protected().Title }

// Present gives the adapters of the clients on this machine. Where none is found, that is Claude Code's.
func Present(m client.Machine) []Adapter {
	present := slices.DeleteFunc(All(), func(adapter Adapter) bool { return !adapter.Present(m) })
	if len(present) == 0 {
		return All()[:1]
	}
	return present
}

// Names gives the clients as --client takes them.
func Names() []string {
	var names []string
	for _, adapter := range All() {
		names = append(names, adapter.Name())
	}
	return names
}

// Named gives the adapters of these names, each once.
func Named(names ...string) ([]Adapter, error) {
	wanted := map[string]bool{}
	for _, name := range names {
		plain := strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(Names(), plain) {
			return nil, fmt.Errorf("there is no client %q; use %s", name, strings.Join(Names(), ", "))
		}
		wanted[plain] = true
	}
	return slices.DeleteFunc(All(), func(adapter Adapter) bool { return !wanted[adapter.Name()] }), nil
}

// Servers gives the MCP servers that the clients on this machine would start, each name once.
func Servers(m client.Machine) []client.Server {
	var servers []client.Server
	for _, adapter := range All() {
		for _, server := range adapter.Inspect(m).Servers {
			if !slices.ContainsFunc(servers, func(known client.Server) bool { return known.Name == server.Name }) {
				servers = append(servers, server)
			}
		}
	}
	return servers
}
