package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/programs"
)

const serverPrefix = "mcp__"

// Judges reports whether calls of a tool are judged at all.
func Judges(tool string) bool {
	switch tool {
	case "Bash", "Monitor", "PowerShell", "WebFetch", "Write", "Edit", "MultiEdit", "NotebookEdit":
		return true
	}
	return strings.HasPrefix(tool, serverPrefix)
}

// toolInput holds the arguments of every tool that is judged.
type toolInput struct {
	Command string
	file    fileInput
	server  any
}

type fileInput struct {
	URL    string `json:"url"`
	Socket struct {
		URL string `json:"url"`
	} `json:"ws"`
	Path     string `json:"file_path"`
	Notebook string `json:"notebook_path"`
	Content  string `json:"content"`
	edit
	Edits []edit `json:"edits"`
}

type edit struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

func readInput(call Call) (*toolInput, error) {
	in := &toolInput{}
	var err error
	switch command := gjson.GetBytes(call.Input, "command"); {
	case len(call.Input) == 0:
	case strings.HasPrefix(call.Tool, serverPrefix):
		err = json.Unmarshal(call.Input, &in.server)
	case command.Type == gjson.String: // nearly every call, so it is read without reflection
		in.Command = command.Str
	case command.Exists():
		err = errors.ErrUnsupported
	default:
		err = json.Unmarshal(call.Input, &in.file)
	}
	if err != nil {
		return nil, errors.New("its arguments are not in the form that Claude Code sends")
	}
	return in, nil
}

func (in *toolInput) subject(call Call) string {
	if in.server != nil {
		return call.Tool + " " + string(call.Input)
	}
	return cmp.Or(in.Command, strings.TrimSpace(call.Tool+" "+cmp.Or(in.file.URL, in.file.Socket.URL, in.file.Path, in.file.Notebook)))
}

func (in *toolInput) follow(tool string, c *engine.Call) {
	defer func() {
		if recover() != nil {
			c.Lost(c.Process, in.Command, bash.Crashed)
		}
	}()
	c.Action = c.Keywords(tool)[0]
	switch server, name, _ := strings.Cut(strings.TrimPrefix(tool, serverPrefix), "__"); {
	case strings.HasPrefix(tool, serverPrefix):
		programs.FollowServer(c, server, name, in.server)
	case tool == "PowerShell":
		programs.FollowPowerShell(c, in.Command)
	case in.Command != "":
		c.Script(in.Command)
	case in.file.URL != "" || in.file.Socket.URL != "":
		programs.FollowFetch(c, tool, cmp.Or(in.file.URL, in.file.Socket.URL))
	case tool == "Write":
		c.Replace(c.Path(in.file.Path), bash.Text(in.file.Content), false)
	case in.file.Path != "" || in.file.Notebook != "":
		file := c.Path(cmp.Or(in.file.Path, in.file.Notebook))
		c.Replace(file, edited(c.Open(file), append(in.file.Edits, in.file.edit)), false)
	}
}

func edited(before bash.Stream, edits []edit) bash.Stream {
	return bash.Lazy(func() string {
		text := before.Read()
		for _, e := range edits {
			if e.All && e.Old != "" {
				text = strings.ReplaceAll(text, e.Old, e.New)
			} else {
				text = strings.Replace(text, e.Old, e.New, 1)
			}
		}
		return text
	})
}
