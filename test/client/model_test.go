//go:build client

package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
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
	Text    string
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

// Model is a Messages API that plays one script for each conversation.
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

type request struct {
	Model    string
	Stream   bool
	System   content
	Tools    []json.RawMessage
	Messages []struct {
		Role    string
		Content content
	}
}

type block struct {
	Text      string
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Content   content
}

// content is a list of blocks, which the API lets a client shorten to a string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) String() string {
	var text strings.Builder
	for _, b := range c {
		text.WriteString(b.Text + b.Content.String() + "\n")
	}
	return text.String()
}

var scriptTag = regexp.MustCompile(`\[script:([\w-]+)\]`)

// next records what a request says, and gives the turn that answers it with an id for its call.
func (m *Model) next(r *request) (*Turn, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replies++
	id, script, heard := fmt.Sprintf("toolu_%04d", m.replies), "", r.System.String()
	for _, message := range r.Messages {
		if message.Role == "assistant" {
			continue
		}
		heard += message.Content.String()
		if tag := scriptTag.FindStringSubmatch(message.Content.String()); tag != nil && script == "" {
			script = tag[1]
		}
		for _, b := range message.Content {
			if call := m.calls[b.ToolUseID]; call != nil {
				call.mu.Lock()
				call.result = &ToolResult{b.Content.String(), b.IsError}
				call.mu.Unlock()
			}
		}
	}
	if len(r.Tools) == 0 { // side requests, such as for a title, offer no tools
		return Say("done"), id
	}
	m.heard[script] = heard
	if len(m.scripts[script]) == 0 {
		return Say("done"), id
	}
	turn := m.scripts[script][0]
	m.scripts[script], m.calls[id] = m.scripts[script][1:], turn
	return turn, id
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var asked request
	if r.URL.Path != "/v1/messages" || json.NewDecoder(r.Body).Decode(&asked) != nil || !asked.Stream {
		http.Error(w, "the scripted model only streams messages", http.StatusNotFound)
		return
	}
	turn, id := m.next(&asked)
	close(turn.reached)
	if turn.released != nil {
		select {
		case <-turn.released:
		case <-r.Context().Done():
			return
		}
	}
	turn.stream(w, id, asked.Model)
}

func (t *Turn) stream(w http.ResponseWriter, id, model string) {
	type object = map[string]any
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": t.text}, "end_turn"
	if t.tool != "" {
		input, _ := json.Marshal(t.input)
		start = object{"type": "tool_use", "id": id, "name": t.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": model, "content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": start},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}
