package gemini

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/gemini/geminihook"
	"relaybay/internal/client/jsonlines"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/textfile"
)

// Transcripts implements adapters.Adapter.
func (Adapter) Transcripts(m client.Machine, since time.Time) (all []client.Transcript, err error) {
	top := filepath.Join(userFolder(m), "tmp")
	projects, _ := os.ReadDir(top) // a folder that is not there has none
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		root, _ := textfile.Read(filepath.Join(top, project.Name(), ".project_root"), 1<<16)
		found, listErr := jsonlines.Find(filepath.Join(top, project.Name(), "chats"), since,
			func(path string, yield func(*client.PastCall) bool) (int, error) {
				c := &chat{path: path, dir: cmp.Or(strings.TrimSpace(root), m.Home), begun: map[string]bool{}}
				return jsonlines.ReadCalls(path, yield, c.read)
			})
		all, err = append(all, found...), errors.Join(err, listErr)
	}
	return all, err
}

// maxRemembered is far above the calls that can lie between two writings of one message.
const maxRemembered = 10_000

// chat is one session's record, in which a message is written again each time that one of its calls gets further.
type chat struct {
	path, dir         string
	session, subagent string
	begun             map[string]bool
}

func (c *chat) read(calls *jsonlines.Calls, line []byte) {
	if c.session == "" {
		c.session = gjson.GetBytes(line, "sessionId").Str
		if gjson.GetBytes(line, "kind").Str == "subagent" { // which lies in a folder that is named for its parent
			c.session, c.subagent = filepath.Base(filepath.Dir(c.path)), c.session
		}
	}
	if !bytes.Contains(line, []byte(`"toolCalls"`)) {
		return
	}
	message := gjson.ParseBytes(line)
	if len(c.begun) > maxRemembered {
		clear(c.begun)
	}
	for _, call := range message.Get("toolCalls").Array() {
		id, status := call.Get("id").Str, call.Get("status").Str
		if key := message.Get("id").Str + id; !c.begun[key] {
			c.begun[key] = true
			action, err := geminihook.Action(call.Get("name").Str, call.Get("args"), c.dir)
			calls.Begin(client.PastCall{Session: c.session, Subagent: c.subagent, ID: id, Action: action},
				cmp.Or(call.Get("timestamp").Str, message.Get("timestamp").Str), err)
		}
		if lexicon.In("success error cancelled", status) {
			response := call.Get("result.0.functionResponse.response")
			output, fault := response.Get("output").Str, response.Get("error").Str
			refused := status == "cancelled" || strings.HasPrefix(fault, "Tool execution blocked") || strings.HasPrefix(fault, "Tool execution denied")
			calls.End(id, client.OutcomeOf(refused, status == "error" || geminihook.HasFailed(output)), output+fault)
		}
	}
}
