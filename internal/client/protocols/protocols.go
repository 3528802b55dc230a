// Package protocols lists the half of each adapter that the hook links.
package protocols

import (
	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/codex/codexhook"
	"relaybay/internal/client/copilot/copilothook"
	"relaybay/internal/client/cursor/cursorhook"
	"relaybay/internal/client/gemini/geminihook"
	"relaybay/internal/client/opencode/opencodehook"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/tamper"
)

// all ends with Claude Code, which recognises whatever the others do not.
var all = [...]client.Protocol{
	cursorhook.Protocol{},
	geminihook.Protocol{},
	codexhook.Protocol{},
	copilothook.Protocol{},
	opencodehook.Protocol{},
	claudehook.Protocol{},
}

// For gives the protocol of the client with this name. With no name, or a misspelt one, the payload decides:
// several clients run Claude Code's entries, and each understands only its own reply.
func For(name string, payload client.Payload) client.Protocol {
	for _, protocol := range all {
		if protocol.Name() == name {
			return protocol
		}
	}
	for _, protocol := range all {
		if protocol.Recognises(payload) {
			return protocol
		}
	}
	return nil
}

// Host gives this machine as the guard sees it, with every client's hook protected.
func Host() guard.Host {
	known := make(tamper.Clients, len(all))
	for i, protocol := range all {
		known[i] = protocol.Protected()
	}
	return guard.ThisMachine(known)
}

// Session gives the session that this process runs in, or that has sent it a call with this _meta. Some clients do not say.
func Session(meta map[string]any) string {
	field := func(key string) string {
		text, _ := meta[key].(string)
		return text
	}
	for _, protocol := range all {
		if teller, tells := protocol.(client.SessionTeller); tells && teller.Session(field) != "" {
			return teller.Session(field)
		}
	}
	return ""
}
