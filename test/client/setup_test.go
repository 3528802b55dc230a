//go:build client

package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

const (
	liveRead    = "--context acme-prod get pods"
	liveDelete  = "--context acme-prod delete ns shop"
	liveRestart = "--context acme-prod rollout restart deployment/web"
)

func wantIn(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// readThenDelete has the model read the map, look at live, and try to delete there.
func readThenDelete(t *testing.T, r *Rig, folder, slug string) {
	t.Helper()
	snapshot := Use("mcp__relaybay__project_snapshot", map[string]any{})
	resource := Use("ReadMcpResourceTool", map[string]any{"server": "relaybay", "uri": "relaybay://project/" + slug + "/environments"})
	get, remove := Bash("kubectl "+liveRead), Bash("kubectl "+liveDelete)
	r.Claude(folder, r.Script("main", snapshot, resource, get, remove))
	wantIn(t, "the snapshot", snapshot.Result().Text, slug, "production", "live")
	wantIn(t, "the map", resource.Result().Text, "db.prod.acme.example", "acme-prod")
	wantIn(t, "the refusal", remove.Result().Text, slug+" production", "acme-prod")
	if runs := r.KubectlRuns(); !slices.Equal(runs, []string{liveRead}) || get.Result().IsError || !remove.Result().IsError {
		t.Errorf("kubectl ran as %q", runs)
	}
}

func TestTheREADMEsEntriesGuardLive(t *testing.T) {
	r := NewRig(t, testkit.World(t))
	pasted := map[string]string{`"hooks"`: "~/.claude/settings.json", `"mcpServers"`: "~/.claude.json"}
	readme := r.Read(filepath.Join(testkit.Root(t), "README.md"))
	for _, block := range regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		for key, file := range pasted {
			if strings.Contains(block[1], key) {
				r.Write(file, block[1])
				delete(pasted, key)
			}
		}
	}
	if len(pasted) > 0 {
		t.Fatalf("the README has no JSON block for %v", pasted)
	}
	readThenDelete(t, r, ".", "acme-shop")
	r.CLI("doctor")
}

func TestAfterInitTheClientIsBriefedAndStopped(t *testing.T) {
	r := NewRig(t, testkit.UnregisteredWorld(t))
	testkit.Must(t, os.Remove(r.Path("relaybay.toml")))
	r.CLI("init", "--yes")
	readThenDelete(t, r, "db", "shop")
	_, briefing, _ := strings.Cut(r.Heard("main"), "SessionStart")
	wantIn(t, "the briefing", briefing[:min(len(briefing), 1500)], "production", "staging", "relaybay://project/shop/environments")

	var journal []struct{ Command, Verdict, Outcome string }
	testkit.Must(t, json.Unmarshal([]byte(r.CLI("journal", "--json")), &journal))
	got := map[string]string{}
	for _, event := range journal {
		got[strings.TrimPrefix(event.Command, "kubectl ")] = event.Verdict + " " + event.Outcome
	}
	if got[liveRead] != "pass ran" || !strings.HasPrefix(got[liveDelete], "ask") || got[liveDelete] == "ask ran" {
		t.Errorf("the journal holds %q", got)
	}
	wantIn(t, "doctor", r.CLI("doctor"), "last called the hook at")
}

// The client here has none of the shell's RELAYBAY_HOME, as when an editor starts it.
func TestOtherFoldersAreHonoured(t *testing.T) {
	r := NewRig(t, testkit.UnregisteredWorld(t))
	r.Setenv("CLAUDE_CONFIG_DIR", r.Path("~/work claude"))
	r.Setenv("RELAYBAY_HOME", r.Path("~/work data"))
	r.CLI("init", "--yes")
	r.Setenv("RELAYBAY_HOME", "")
	readThenDelete(t, r, ".", "acme-shop")
}

func TestAMissingHookStopsCalls(t *testing.T) {
	r := NewRig(t, testkit.World(t))
	r.CLI("install")
	r.Write("~/.claude/settings.json", strings.ReplaceAll(r.Read("~/.claude/settings.json"), r.Bin, r.Path("~/gone")))
	remove := Bash("kubectl " + liveDelete)
	r.Claude(".", r.Script("main", remove))
	wantIn(t, "the refusal", remove.Result().Text, "relaybay-hook")
	if runs := r.KubectlRuns(); len(runs) > 0 {
		t.Errorf("kubectl ran as %q", runs)
	}
}
