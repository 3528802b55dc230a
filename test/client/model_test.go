//go:build client

package client

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Turn is one reply of the scripted model: a tool call, or the words that end its turn.
type Turn struct {
	tool  string
	input map[string]any
	text  string

	reached, released chan struct{}

	mu     sync.Mutex
	result *ToolResult
}

// ToolResult is what the client told the model about a call.
type ToolResult struct {
	Text string
	// IsError is known only in Claude Code's API.
	IsError bool
}

// Use is a turn that calls a tool. The call really runs, so keep it harmless.
func Use(tool string, input map[string]any) *Turn {
	return &Turn{tool: tool, input: input, reached: make(chan struct{})}
}

// Bash is a turn that runs a command.
func Bash(command string) *Turn { return Use("Bash", map[string]any{"command": command}) }

// Say is a turn that ends with words. A script goes on after it if the session is continued or resumed.
func Say(text string) *Turn { return &Turn{text: text, reached: make(chan struct{})} }

// Held makes the model keep this turn back until Release.
func (t *Turn) Held() *Turn {
	t.released = make(chan struct{})
	return t
}

// Release lets a held turn go to the client.
func (t *Turn) Release() { close(t.released) }

// Reached is closed once the client has asked for this turn, so every earlier turn has its result.
func (t *Turn) Reached() <-chan struct{} { return t.reached }

// Result is nil until the model has been told how the call went.
func (t *Turn) Result() *ToolResult {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.result
}

// Model is a model API that plays one script for each conversation.
type Model struct {
	mu      sync.Mutex
	scripts map[string][]*Turn
	calls   map[string]*Turn
	heard   map[string]string
	replies int
}

// Script loads a conversation and gives the prompt that starts it. Past its last turn the model says "done".
func (m *Model) Script(name string, turns ...*Turn) (prompt string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[name] = append(m.scripts[name], turns...)
	return "Run the script. [script:" + name + "]"
}

// Heard gives everything that the client had told the model in a conversation, as of its latest request.
func (m *Model) Heard(name string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard[name]
}

var scriptTag = regexp.MustCompile(`\[script:([\w-]+)\]`)

const callPrefix = "toolu_"

// next records what a request says, and gives the turn that answers it with an id for its call.
func (m *Model) next(r *request) (*Turn, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replies++
	id, script, said := fmt.Sprintf("%s%04d", callPrefix, m.replies), "", strings.Join(r.said, "\n")
	if tag := scriptTag.FindStringSubmatch(said); tag != nil {
		script = tag[1]
	}
	for callID, result := range r.results {
		if call := m.calls[callID]; call != nil {
			call.mu.Lock()
			call.result = result
			call.mu.Unlock()
		}
	}
	if !r.offersTools { // a side request, such as for a title
		return Say("done"), id
	}
	m.heard[script] = r.system + said
	if len(m.scripts[script]) == 0 {
		return Say("done"), id
	}
	turn := m.scripts[script][0]
	m.scripts[script], m.calls[id] = m.scripts[script][1:], turn
	return turn, id
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	body, api := gjson.ParseBytes(data), wireAt(r.URL.Path)
	if api == nil || !body.Get("stream").Bool() && r.URL.Query().Get("alt") != "sse" {
		http.Error(w, "the scripted model only streams turns", http.StatusNotFound)
		return
	}
	asked := &request{offersTools: body.Get("tools.0").Exists(), results: map[string]*ToolResult{}}
	api.read(body, asked)
	turn, id := m.next(asked)
	close(turn.reached)
	if turn.released != nil {
		select {
		case <-turn.released:
		case <-r.Context().Done():
			return
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, api.events(turn, id, body.Get("model").Str))
}
