package cursor

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/cursor/cursorhook"
	"relaybay/internal/client/jsonlines"
)

// Transcripts implements adapters.Adapter.
func (Adapter) Transcripts(m client.Machine, since time.Time) (all []client.Transcript, err error) {
	top := filepath.Join(cursorhook.Folder(m, client.User), "projects")
	projects, _ := os.ReadDir(top) // a folder that is not there has none
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		found, listErr := jsonlines.Find(filepath.Join(top, project.Name(), "agent-transcripts"), since,
			func(path string, yield func(*client.PastCall) bool) (int, error) {
				root := filepath.VolumeName(m.Home) + string(filepath.Separator)
				return readTranscript(path, cmp.Or(folderNamed(root, slug(project.Name())), m.Home), yield)
			})
		all, err = append(all, found...), errors.Join(err, listErr)
	}
	return all, err
}

// slug is how Cursor spells a workspace's path in the name of a folder.
func slug(path string) string {
	return strings.Join(strings.FieldsFunc(path, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

// folderNamed finds the folder below top whose path from there has this slug, or gives "".
func folderNamed(top, name string) string {
	entries, _ := os.ReadDir(top)
	for _, entry := range entries {
		path, first := filepath.Join(top, entry.Name()), slug(entry.Name())
		if first == name {
			return path
		}
		if rest, found := strings.CutPrefix(name, first+"-"); found {
			if folder := folderNamed(path, rest); folder != "" {
				return folder
			}
		}
	}
	return ""
}

// readTranscript dates each call by the file, since the lines hold neither times nor results.
func readTranscript(path, dir string, yield func(*client.PastCall) bool) (int, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	session, subagent := strings.TrimSuffix(filepath.Base(path), ".jsonl"), ""
	if folder := filepath.Dir(path); filepath.Base(folder) == "subagents" {
		session, subagent = filepath.Base(filepath.Dir(folder)), session
	}
	return jsonlines.ReadCalls(path, yield, func(calls *jsonlines.Calls, line []byte) {
		for _, block := range gjson.GetBytes(line, `message.content.#(type=="tool_use")#`).Array() {
			action, err := cursorhook.Action(block.Get("name").Str, block.Get("input"), dir)
			calls.Begin(client.PastCall{Session: session, Subagent: subagent, ID: block.Get("id").Str, Action: action},
				info.ModTime().Format(time.RFC3339Nano), err)
		}
	})
}
