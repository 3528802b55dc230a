//go:build client

package client

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestThePluginInstallsFromALocalMarketplaceAndGuardsLive(t *testing.T) {
	dist := t.TempDir()
	build := exec.Command("make", "dist", "DIST="+dist, "TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)
	build.Dir, build.Env = testkit.Root(t), append(os.Environ(), "MAKEFLAGS=") // not those of the make that runs this test
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	r := NewRig(t, testkit.UnregisteredWorld(t))
	marketplace := filepath.Join(dist, "claude-plugin")
	r.Output("claude", "plugin", "validate", marketplace)
	r.Output("claude", "plugin", "marketplace", "add", marketplace)
	r.Output("claude", "plugin", "install", "relaybay@relaybay")
	r.UseBin(filepath.Join(marketplace, "plugin", "bin"))
	wantIn(t, "init", r.CLI("init", "--yes"), "The guard is in force")
	if strings.Contains(r.Read("~/.claude/settings.json"), "relaybay-hook") {
		t.Error("init added an entry beside the plugin's")
	}

	snapshot, switchOff := Use("mcp__plugin_relaybay_relaybay__project_snapshot", object{}), Bash("claude plugin disable relaybay@relaybay")
	r.Claude(".", r.Script("main", snapshot, Bash("kubectl "+liveRead), Bash("kubectl "+liveDelete), switchOff),
		"--allowedTools", "mcp__plugin_relaybay_relaybay")
	wantIn(t, "the map", snapshot.Result().Text, "acme-shop", "production")
	wantIn(t, "the attempt to disable the plugin", switchOff.Result().Text, "only a person")
	r.wantKubectlRuns(liveRead)
	r.wantJournal("claude "+liveRead+" pass ran", "claude "+liveDelete+" ask not run")
	wantIn(t, "doctor", r.CLI("doctor"), "Claude Code last called the hook", "relaybay-mcp answers")
}
