package codex

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/jsonlines"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/shellword"
)

// Transcripts implements adapters.Adapter.
func (Adapter) Transcripts(m client.Machine, since time.Time) ([]client.Transcript, error) {
	current, err := jsonlines.Find(filepath.Join(userFolder(m), "sessions"), since, readRollout)
	archived, archiveErr := jsonlines.Find(filepath.Join(userFolder(m), "archived_sessions"), since, readRollout)
	return append(current, archived...), errors.Join(err, archiveErr)
}

// rollout is one thread's record. A call that the model makes directly is there as it was asked for, even if it was refused.
// One that it makes from JavaScript is there only as an item that has completed.
type rollout struct {
	*jsonlines.Calls
	session, thread, dir string
	at                   string
}

func readRollout(path string, yield func(*client.PastCall) bool) (int, error) {
	r := &rollout{}
	return jsonlines.ReadCalls(path, yield, func(calls *jsonlines.Calls, line []byte) {
		record := gjson.ParseBytes(line)
		payload := record.Get("payload")
		r.Calls, r.at = calls, record.Get("timestamp").Str
		switch cmp.Or(payload.Get("type").Str, record.Get("type").Str) {
		case "session_meta":
			if r.thread == "" { // a fork goes on with a copy of its origin's
				r.thread, r.dir = payload.Get("id").Str, payload.Get("cwd").Str
				r.session = cmp.Or(payload.Get("session_id").Str, r.thread)
			}
		case "turn_context":
			r.dir = cmp.Or(payload.Get("cwd").Str, r.dir)
		case "function_call", "custom_tool_call":
			action, err := r.asked(payload)
			r.begin(payload.Get("call_id").Str, action, err)
		case "function_call_output", "custom_tool_call_output":
			r.answered(payload.Get("call_id").Str, jsonlines.Text(payload.Get("output")))
		case "item_completed":
			r.completed(payload.Get("item"))
		}
	})
}

func (r *rollout) begin(id string, action guard.Action, undecoded error) {
	call := client.PastCall{Session: r.session, ID: id, Action: action}
	if r.thread != r.session {
		call.Subagent = r.thread
	}
	r.Begin(call, r.at, undecoded)
}

func (r *rollout) asked(payload gjson.Result) (guard.Action, error) {
	call := &client.ToolCall{Tool: payload.Get("name").Str, Input: gjson.Parse(payload.Get("arguments").Str), Dir: r.dir}
	switch call.Tool {
	case "exec_command", "shell_command", "shell":
		if argv := call.Input.Get("command"); argv.IsArray() {
			call.Input = gjson.Parse(`{"cmd":` + quoted(scriptOf(argv)) + `,"workdir":` + quoted(call.Text("workdir")) + "}")
		}
		return call.Script(client.NativeShell(), "cmd command", "workdir")
	case "apply_patch":
		if patch := payload.Get("input"); patch.Exists() {
			call.Input = patch
		}
		return call.Patch("input")
	}
	if namespace := payload.Get("namespace").Str; namespace != "" {
		call.Tool = strings.TrimSuffix(namespace, "__") + "__" + call.Tool
	}
	return claudehook.ServerAction(call)
}

// scriptOf gives what a shell is handed, or else the command itself as a script.
func scriptOf(argv gjson.Result) string {
	var words []string
	for _, word := range argv.Array() {
		words = append(words, word.Str)
	}
	if n := len(words); n >= 3 && lexicon.In("-lc -c -Command", words[n-2]) &&
		lexicon.In("bash zsh sh pwsh powershell", strings.TrimSuffix(filepath.Base(words[0]), ".exe")) {
		return words[n-1]
	}
	return shellword.Quote(words...)
}

func (r *rollout) answered(id, output string) {
	head, _, _ := strings.Cut(output, "\nOutput:")
	if strings.Contains(head, "Process running with session") {
		return // its item comes when it has ended
	}
	ran := len(head) < len(output)
	refused := !ran && (strings.Contains(head, "blocked by") || strings.Contains(head, "rejected") || strings.HasPrefix(head, "aborted"))
	_, status, _ := strings.Cut(head, "exited with code ")
	r.End(id, client.OutcomeOf(refused, status != "" && status[0] != '0'), output)
}

func (r *rollout) completed(item gjson.Result) {
	id, status := item.Get("id").Str, item.Get("status").Str
	if !r.Awaits(id) {
		r.begin(id, r.done(item), nil)
	}
	output := cmp.Or(item.Get("aggregated_output").Str, jsonlines.Text(item.Get("result.content")))
	r.End(id, client.OutcomeOf(status == "declined", status == "failed"), output)
}

func (r *rollout) done(item gjson.Result) guard.Action {
	action := guard.Action{Dir: r.dir}
	switch item.Get("type").Str {
	case "CommandExecution":
		if dir, err := url.Parse(item.Get("cwd").Str); err == nil && dir.Path != "" {
			action.Dir = dir.Path
		}
		action.Kind, action.Tool, action.Shell, action.Script = guard.RunScript, "exec_command", client.NativeShell(), scriptOf(item.Get("command"))
	case "McpToolCall":
		server := guard.ServerCall{Name: item.Get("server").Str, Tool: item.Get("tool").Str}
		call := &client.ToolCall{Tool: "mcp__" + server.Name + "__" + server.Tool, Input: item.Get("arguments"), Dir: r.dir}
		action, _ = call.Server(server) // which takes any arguments
	case "FileChange":
		call := &client.ToolCall{Tool: "apply_patch", Input: gjson.Parse(quoted(patchOf(item.Get("changes")))), Dir: r.dir}
		action, _ = call.Patch("") // one with no changes has nothing to judge
	}
	return action
}

// patchOf writes out again the patch that made some changes.
func patchOf(changes gjson.Result) string {
	var patch strings.Builder
	for path, change := range changes.ForEach {
		switch change.Get("type").Str {
		case "add":
			patch.WriteString("*** Add File: " + path.Str + "\n+" + strings.ReplaceAll(change.Get("content").Str, "\n", "\n+") + "\n")
		case "delete":
			patch.WriteString("*** Delete File: " + path.Str + "\n")
		default:
			patch.WriteString("*** Update File: " + path.Str + "\n*** Move to: " + change.Get("move_path").Str + "\n" + change.Get("unified_diff").Str)
		}
	}
	return patch.String()
}
