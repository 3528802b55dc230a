//go:build client

package client

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"relaybay/internal/testkit"
)

var record = flag.Bool("record", false, "write testdata/transcripts/claude anew")

func TestAuditFindsEachCallThatTheRealClientRecorded(t *testing.T) {
	r := NewRig(t, testkit.World(t))
	r.StandIn("psql", "echo DROP TABLE")
	r.StandIn("heroku", "exit 1")
	testkit.PlantFiles(r.Sandbox)
	var turns []*Turn
	for _, call := range testkit.PlantedCalls(r.Sandbox) {
		turn := Use(call.Tool, call.Input)
		if call.InSubagent {
			turn = Use("Agent", map[string]any{
				"description": "help", "run_in_background": false, "subagent_type": "general-purpose", "prompt": r.Script("sub", turn),
			})
		}
		turns = append(turns, turn)
	}
	r.Claude(".", r.Script("main", turns...), "--allowedTools", "Write,Read,Agent", "--disallowedTools", "Bash(ssh *)")
	sessions, _ := filepath.Glob(r.Path("~/.claude/projects/*/*.jsonl"))
	r.Claude(".", r.Script("fork"), "--fork-session", "--resume", strings.TrimSuffix(filepath.Base(sessions[0]), ".jsonl"))
	testkit.Must(t, os.Remove(r.Path("api/config.txt"))) // the transcript alone shows what it held
	testkit.CheckPlantedCalls(r.Sandbox)
	if *record {
		recordTranscripts(r)
	}
}

// recordTranscripts keeps the lines of the conversation, and not those that hold the client's own prompts.
func recordTranscripts(r *Rig) {
	from, _ := filepath.Glob(r.Path("~/.claude/projects/*"))
	into := filepath.Join(testkit.Root(r.T), "testdata", "transcripts", "claude")
	testkit.Must(r.T, os.RemoveAll(into))
	portable := strings.NewReplacer(r.Home, "$HOME", testkit.PlantedPassword(), "$PASSWORD", filepath.Base(from[0]), "shop")
	testkit.Must(r.T, filepath.WalkDir(from[0], func(path string, _ os.DirEntry, err error) error {
		if !strings.HasSuffix(path, ".jsonl") {
			return err
		}
		var kept bytes.Buffer
		for line := range strings.Lines(r.Read(path)) {
			if kind := gjson.Get(line, "type").Str; kind == "user" || kind == "assistant" || kind == "queue-operation" {
				kept.WriteString(portable.Replace(line))
			}
		}
		r.Write(filepath.Join(into, strings.TrimPrefix(path, from[0])), kept.String())
		return nil
	}))
}
