package guard_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"relaybay/internal/testkit"
	"relaybay/pkg/policy"
)

func TestCommandLists(t *testing.T) {
	w := newWorld(t)
	live := &w.project.Environments[2]
	live.Cloud = append(live.Cloud,
		policy.Cloud{Provider: "vercel", ID: "prj_1"}, policy.Cloud{Provider: "netlify", ID: "site-1"}, policy.Cloud{Provider: "hetzner", ID: "web-main"})
	w.publish(policy.Policy{})
	w.Write(".vercel/project.json", `{"projectId": "prj_1"}`)
	files, _ := filepath.Glob(filepath.Join(testkit.Root(t), "testdata", "command-lists", "*.toml"))
	if len(files) < 10 {
		t.Fatalf("only %d tools have a list", len(files))
	}
	for _, file := range files {
		var list struct {
			Form                 string `toml:"aimed_at_live"`
			Read, Delete, Change string
		}
		_, err := toml.DecodeFile(file, &list)
		testkit.Must(t, err)
		judge := func(commands string) (stopped, silent []string) {
			for command := range strings.SplitSeq(commands, ",") {
				c := testkit.Case{Command: fmt.Sprintf(list.Form, strings.TrimSpace(command))}
				if strings.HasPrefix(c.Command, "mcp__") {
					c = testkit.Case{Tool: c.Command, Input: []byte("{}")}
				}
				if w.judge(c).Effect > policy.Read {
					stopped = append(stopped, strings.TrimSpace(command))
				} else {
					silent = append(silent, strings.TrimSpace(command))
				}
			}
			return stopped, silent
		}
		asked, quiet := judge(list.Read)
		deletes, missed := judge(list.Delete)
		changes, passed := judge(list.Change)
		t.Logf("%s: %d of %d reads asked about %q; %d deletes and %d changes stopped",
			filepath.Base(file), len(asked), len(asked)+len(quiet), asked, len(deletes), len(changes))
		if len(asked)*100 > 3*(len(asked)+len(quiet)) || len(missed)+len(passed) > 0 {
			t.Errorf("%s: too many reads are asked about, or these are silent: %q", filepath.Base(file), append(missed, passed...))
		}
	}
}
