package copilot

import (
	"bytes"
	"cmp"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/copilot/copilothook"
	"relaybay/internal/client/jsonlines"
	"relaybay/pkg/guard/lexicon"
)

// Transcripts implements adapters.Adapter.
func (Adapter) Transcripts(m client.Machine, since time.Time) ([]client.Transcript, error) {
	return jsonlines.Find(filepath.Join(userFolder(m), "session-state"), since, readEvents)
}

// readEvents reads one session's record, which holds its subagents' calls too.
func readEvents(path string, yield func(*client.PastCall) bool) (int, error) {
	var session, dir string
	return jsonlines.ReadCalls(path, yield, func(calls *jsonlines.Calls, line []byte) {
		if !bytes.Contains(line, []byte(`"tool.execution_`)) && !bytes.Contains(line, []byte(`"cwd"`)) {
			return
		}
		event := gjson.ParseBytes(line)
		data := event.Get("data")
		switch id := data.Get("toolCallId").Str; event.Get("type").Str {
		case "session.start", "session.resume", "session.context_changed":
			session, dir = cmp.Or(session, data.Get("sessionId").Str), cmp.Or(data.Get("context.cwd").Str, data.Get("cwd").Str, dir)
		case "tool.execution_start":
			action, err := copilothook.Action(data.Get("toolName").Str, data.Get("arguments"), dir)
			calls.Begin(client.PastCall{Session: session, Subagent: event.Get("agentId").Str, ID: id, Action: action},
				event.Get("timestamp").Str, err)
		case "tool.execution_complete":
			failed := !data.Get("success").Bool() || data.Get("shellExecution.exitCode").Int() != 0
			calls.End(id, client.OutcomeOf(lexicon.In("denied rejected", data.Get("error.code").Str), failed),
				cmp.Or(data.Get("result.content").Str, data.Get("error.message").Str))
		}
	})
}
