package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"time"

	"relaybay/internal/node"
	"relaybay/pkg/secrets"
	"relaybay/pkg/store"
)

const (
	saveEvery = 250 * time.Millisecond
	// maxLine bounds memory. A longer line is a tool's result, which is not kept anyway.
	maxLine = 4 << 20
	// maxPlainRun is the most plain text that is joined into one entry.
	maxPlainRun = 6 << 10
)

// transcript turns a client's output into its agent's history.
type transcript struct {
	ctx     context.Context
	machine *node.Node
	client  *client
	saver   *time.Timer

	mu      sync.Mutex
	streams []*lines
	unsaved []store.HistoryEntry
	// plain says that the last unsaved entry is plain text, which the next plain line joins.
	plain bool
	// said is what the agent last said, which the result repeats.
	said string
	// heard says that the client got as far as its prompt. One that cannot start prints only errors and a result.
	heard bool
}

func newTranscript(ctx context.Context, machine *node.Node, c *client) *transcript {
	t := &transcript{ctx: ctx, machine: machine, client: c}
	t.saver = time.AfterFunc(saveEvery, func() { _ = t.save() }) // what is not saved now is tried again with the next
	return t
}

// lines hands each whole line to a transcript.
type lines struct {
	to      *transcript
	kind    store.HistoryKind
	partial []byte
}

// stream takes one of the client's outputs. What is not a message there is kept as an entry of this kind.
func (t *transcript) stream(kind store.HistoryKind) io.Writer {
	t.streams = append(t.streams, &lines{to: t, kind: kind})
	return t.streams[len(t.streams)-1]
}

func (l *lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if len(l.partial) < maxLine {
			l.partial = append(l.partial, piece...)
		}
		if bytes.HasSuffix(piece, []byte("\n")) {
			l.flush()
		}
	}
	return len(data), nil
}

func (l *lines) flush() {
	if line := bytes.TrimSpace(l.partial); len(line) > 0 && len(l.partial) < maxLine {
		l.to.take(l.kind, line)
	}
	l.partial = l.partial[:0]
}

// message is one line of `claude --output-format stream-json`.
type message struct {
	Type, Subtype string
	Message       struct{ Content []block }
	Result        string
	IsError       bool `json:"is_error"`
}

type block struct {
	Type, Text, Name string
	Input            struct {
		Command, URL, Pattern, Description string
		FilePath                           string `json:"file_path"`
	}
	IsError bool `json:"is_error"`
	Content json.RawMessage
}

func (t *transcript) take(kind store.HistoryKind, line []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.unsaved) == 0 {
		t.saver.Reset(saveEvery)
	}
	var m message
	_ = json.Unmarshal(line, &m) // a field of an unfamiliar shape is left empty, and the rest is still read
	t.heard = t.heard || kind == store.HistoryOutput && m.Type != "result"
	switch m.Type {
	case "":
		t.addPlain(kind, string(line))
	case "system":
		t.client.run.Resume = t.client.run.Resume || m.Subtype == "init"
	case "result":
		if m.IsError {
			t.add(store.HistoryError, cmp.Or(m.Result, m.Subtype))
		} else if m.Result != t.said {
			t.add(store.HistoryOutput, m.Result)
		}
	case "assistant", "user":
		for _, b := range m.Message.Content {
			t.addBlock(m.Type, b)
		}
	}
}

// addBlock keeps what the agent said and called, and what relaybay refused. What tools print is left out:
// it holds the contents of files such as .env, where a secret can have any shape.
func (t *transcript) addBlock(from string, b block) {
	switch in := b.Input; {
	case b.Type == "text" && from == "assistant":
		t.add(store.HistoryOutput, b.Text)
		t.said = b.Text
	case b.Type == "tool_use":
		t.add(store.HistoryTool, b.Name+" "+cmp.Or(in.Command, in.FilePath, in.URL, in.Pattern, in.Description))
	case b.Type == "tool_result" && b.IsError:
		var text string
		_ = json.Unmarshal(b.Content, &text)
		if strings.HasPrefix(text, "PreToolUse:") {
			_, reason, _ := strings.Cut(text, "hook error: ")
			t.add(store.HistoryError, cmp.Or(reason, text))
		} else {
			t.add(store.HistoryError, "the call failed, or Claude Code's permissions refused it")
		}
	}
}

// addPlain joins lines that come together, so that a key which spans several is masked whole.
func (t *transcript) addPlain(kind store.HistoryKind, line string) {
	if last := len(t.unsaved) - 1; t.plain && last >= 0 && t.unsaved[last].Kind == kind && len(t.unsaved[last].Text) < maxPlainRun {
		t.unsaved[last].Text += "\n" + line
		return
	}
	t.add(kind, line)
	t.plain = true
}

func (t *transcript) add(kind store.HistoryKind, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		t.unsaved = append(t.unsaved[max(len(t.unsaved)-store.MaxHistory, 0):],
			store.HistoryEntry{At: time.Now(), Kind: kind, Text: text})
	}
	t.plain = false
}

func (t *transcript) save() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.unsaved) == 0 {
		return nil
	}
	for i := range t.unsaved {
		for _, secret := range t.client.secrets {
			t.unsaved[i].Text = strings.ReplaceAll(t.unsaved[i].Text, secret, secrets.Masked)
		}
	}
	err := t.machine.RecordRun(t.ctx, t.client.run, t.unsaved...)
	if err == nil {
		t.unsaved = nil
	}
	return err
}

// flush takes the last lines of a client that has ended, which may lack their newlines.
func (t *transcript) flush() {
	for _, stream := range t.streams {
		stream.flush()
	}
}

// close saves what is left, and a last entry that says how the run ended.
func (t *transcript) close(last store.HistoryEntry) error {
	t.saver.Stop()
	t.mu.Lock()
	t.client.run.Resume = t.client.run.Resume || last.Text == runEnded
	t.add(last.Kind, last.Text)
	t.mu.Unlock()
	return t.save()
}
