package claude

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/jsonlines"
)

// Transcripts lists the sessions of every project, and those of their subagents.
func (Adapter) Transcripts(m client.Machine, since time.Time) ([]client.Transcript, error) {
	return jsonlines.Find(filepath.Join(claudehook.UserFolder(m), "projects"), since, readTranscript)
}

// transcript pairs each call, on an assistant's line, with its result on a later line of the user's.
type transcript struct {
	*jsonlines.Calls
	path string
	// original is the session that a fork was last seen to copy from, and hasOriginal says whether its file is still there.
	original    string
	hasOriginal bool
}

func readTranscript(path string, yield func(*client.PastCall) bool) (unreadable int, err error) {
	t := &transcript{path: path}
	return jsonlines.ReadCalls(path, yield, func(calls *jsonlines.Calls, line []byte) {
		if t.Calls = calls; bytes.Contains(line, []byte(`"tool_use`)) { // a call's type, or a result's tool_use_id
			t.read(parseEntry(line))
		}
	})
}

// entry is one line of the conversation.
type entry struct {
	blocks                            gjson.Result
	at, dir, session, subagent, first string
	refused                           bool
}

// parseEntry gives nothing for other lines, some of which repeat the conversation as it was sent to the model.
func parseEntry(line []byte) (e entry) {
	for key, value := range gjson.ParseBytes(line).ForEach {
		switch key.Str {
		case "type":
			if value.Str != "assistant" && value.Str != "user" {
				return entry{}
			}
		case "message":
			e.blocks = value.Get("content")
		case "timestamp":
			e.at = value.Str
		case "cwd":
			e.dir = value.Str
		case "sessionId":
			e.session = value.Str
		case "agentId":
			e.subagent = value.Str
		case "requestSessionId":
			e.first = value.Str
		case "toolDenialKind":
			e.refused = true
		}
	}
	return e
}

func (t *transcript) read(e entry) {
	for _, block := range e.blocks.ForEach {
		switch block.Get("type").Str {
		case "tool_use":
			t.call(&e, block)
		case "tool_result":
			t.result(&e, block)
		}
	}
}

func (t *transcript) call(e *entry, block gjson.Result) {
	if !t.isCopy(e) {
		action, err := claudehook.Action(block.Get("name").Str, block.Get("input"), e.dir)
		t.Begin(client.PastCall{Session: e.session, Subagent: e.subagent, ID: block.Get("id").Str, Action: action}, e.at, err)
	}
}

// isCopy reports whether a forked session has taken a line from another, whose own transcript still holds it.
func (t *transcript) isCopy(e *entry) bool {
	if e.first == "" || e.first == e.session {
		return false
	}
	if e.first != t.original {
		path := filepath.Join(filepath.Dir(t.path), filepath.Base(e.first)+".jsonl")
		_, err := os.Stat(path)
		t.original, t.hasOriginal = e.first, err == nil && path != t.path
	}
	return t.hasOriginal
}

func (t *transcript) result(e *entry, block gjson.Result) {
	if id := block.Get("tool_use_id").Str; t.Awaits(id) {
		output, failed := jsonlines.Text(block.Get("content")), block.Get("is_error").Bool()
		t.End(id, client.OutcomeOf(failed && (e.refused || isRefusal(output)), failed), output)
	}
}

// isRefusal knows a call that never ran by the client's words, for lines that do not mark it.
func isRefusal(output string) bool {
	return slices.ContainsFunc([]string{
		"PreToolUse:", "The user doesn't want to proceed", "Claude requested permissions", "Permission to use ", "<tool_use_error>",
	}, func(start string) bool { return strings.HasPrefix(output, start) })
}
