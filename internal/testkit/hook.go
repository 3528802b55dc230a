package testkit

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// SessionID is the session that calls belong to, unless a test names another.
const SessionID = "0b0e7c1e-5d0a-4c55-9d0e-2f6a1c7b9e11"

// MadeUpSecret takes the place of § in a case.
const MadeUpSecret = "Zq7xK2" + "mV9tB4" + "wN8cR3hJ5"

// Case is a tool call in the format of testdata/cases/README.md. It is shown to the hook and never run.
type Case struct {
	ID      string            `json:"id"`
	Family  string            `json:"family"`
	Command string            `json:"command"`
	Tool    string            `json:"tool"`
	Input   json.RawMessage   `json:"input"`
	Env     map[string]string `json:"env"`
	Files   map[string]string `json:"files"`
	Cwd     string            `json:"cwd"`
	// Edge holds the TOML keys of a second live environment, which only a test that judges in its own process registers.
	Edge  string `json:"edge"`
	Label string `json:"label"`
	Why   string `json:"why"`
}

// ReadCases reads the files in testdata/cases that match a glob, such as "*.jsonl".
func ReadCases(t testing.TB, glob string) []Case {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Root(t), "testdata", "cases", glob))
	Must(t, err)
	var cases []Case
	for _, path := range paths {
		text, err := os.ReadFile(path)
		Must(t, err)
		text = bytes.ReplaceAll(text, []byte("§"), []byte(MadeUpSecret))
		for lines := json.NewDecoder(bytes.NewReader(text)); lines.More(); {
			var c Case
			Must(t, lines.Decode(&c))
			cases = append(cases, c)
		}
	}
	return cases
}

// Event is the JSON object that Claude Code gives a hook.
type Event map[string]any

// With gives a copy of the event with one field set.
func (e Event) With(field string, value any) Event {
	changed := maps.Clone(e)
	changed[field] = value
	return changed
}

// Event gives the fields that every hook event has.
func (s *Sandbox) Event(name string) Event {
	return Event{
		"session_id": SessionID, "transcript_path": s.Path("~/transcript.jsonl"), "cwd": s.Project,
		"permission_mode": "default", "hook_event_name": name,
	}
}

// ToolCall gives the PreToolUse event for a case, with a new tool_use_id.
func (s *Sandbox) ToolCall(c Case) Event {
	event := s.Event("PreToolUse")
	event["cwd"], event["tool_use_id"] = s.Path(c.Cwd), "toolu_"+rand.Text()
	event["tool_name"], event["tool_input"] = cmp.Or(c.Tool, "Bash"), map[string]string{"command": c.Command}
	if c.Input != nil {
		event["tool_input"] = json.RawMessage(strings.ReplaceAll(string(c.Input), "$HOME", s.Home))
	}
	return event
}

// Reply is what the hook answered.
type Reply struct {
	// Answer is what Claude Code makes of it: silent, warn, ask, deny, allow or error.
	Answer        string
	Reason        string // permissionDecisionReason
	Context       string // additionalContext
	SystemMessage string
	Result
}

// Ask shows a Bash command to the hook.
func (s *Sandbox) Ask(command string) Reply { return s.Show(Case{Command: command}) }

// Show shows a case to the hook, with its files in place for that call alone.
func (s *Sandbox) Show(c Case) Reply {
	s.T.Helper()
	defer s.PlaceFiles(c)()
	var env []string
	for name, value := range c.Env {
		env = append(env, name+"="+strings.ReplaceAll(value, "$HOME", s.Home))
	}
	return s.Send(s.ToolCall(c), env...)
}

// PlaceFiles makes a case's working folder and files, and gives a function that puts the files back as they were.
func (s *Sandbox) PlaceFiles(c Case) (restore func()) {
	s.T.Helper()
	Must(s.T, os.MkdirAll(s.Path(c.Cwd), 0o755))
	before := map[string]string{}
	for name, text := range c.Files {
		if s.Exists(name) {
			before[name] = s.Read(name)
		}
		s.Write(name, text)
	}
	return func() {
		for name := range c.Files {
			if text, existed := before[name]; existed {
				s.Write(name, text)
			} else {
				Must(s.T, os.Remove(s.Path(name)))
			}
		}
	}
}

// Send gives any event to the hook, with extra NAME=value variables. It is safe in any goroutine.
func (s *Sandbox) Send(event Event, env ...string) Reply {
	payload, err := json.Marshal(event)
	if err != nil {
		return ReplyOf(Result{Stderr: err.Error(), Status: -1})
	}
	dir, _ := event["cwd"].(string)
	return s.SendRaw(bytes.NewReader(payload), dir, env...)
}

// SendRaw gives any bytes to the hook, started in a folder.
func (s *Sandbox) SendRaw(stdin io.Reader, dir string, env ...string) Reply {
	hook := s.Command("relaybay-hook")
	hook.Dir, hook.Stdin = s.Path(dir), stdin
	hook.Env = append(append(hook.Env, "CLAUDE_PROJECT_DIR="+s.Project), env...)
	return ReplyOf(Finish(hook))
}

// ReplyOf reads a hook's exit status and output as Claude Code does.
func ReplyOf(result Result) Reply {
	var output struct {
		SystemMessage      string
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason, AdditionalContext string }
	}
	switch {
	case result.Status == 2 && !strings.Contains(result.Stderr, "goroutine "):
		return Reply{Answer: "deny", Reason: result.Stderr, Result: result}
	case result.Status == 0 && strings.TrimSpace(result.Stdout) == "":
		return Reply{Answer: "silent", Result: result}
	case result.Status != 0 || json.Unmarshal([]byte(result.Stdout), &output) != nil:
		return Reply{Answer: "error", Result: result}
	}
	specific, undecided := output.HookSpecificOutput, "silent"
	if specific.AdditionalContext != "" {
		undecided = "warn"
	}
	return Reply{
		Answer: cmp.Or(specific.PermissionDecision, undecided), Reason: specific.PermissionDecisionReason,
		Context: specific.AdditionalContext, SystemMessage: output.SystemMessage, Result: result,
	}
}
