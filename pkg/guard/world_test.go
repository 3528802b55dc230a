package guard_test

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/BurntSushi/toml"

	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/protocols"

	"relaybay/internal/testkit"
	"relaybay/pkg/config"
	"relaybay/pkg/guard"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// world is the world of testdata/cases, judged in this process.
type world struct {
	*testkit.Sandbox
	project policy.Project
	snap    *snapshot.Snapshot
}

func newWorld(t testing.TB) *world {
	t.Helper()
	w := &world{Sandbox: testkit.WorldFiles(t)}
	w.Write("~/.relaybay/policy.toml", "")
	project, err := config.ReadProject(w.Path("relaybay.toml"), policy.Policy{})
	testkit.Must(t, err)
	w.project = *project
	w.project.Root, w.project.Origin = snapshot.Place(w.Project)
	w.publish(policy.Policy{})
	return w
}

func (w *world) publish(global policy.Policy, others ...policy.Project) {
	snap, err := snapshot.InMemory(home.Dir(w.Data), snapshot.Contents{Policy: global, Projects: append(others, w.project)})
	testkit.Must(w.T, err)
	w.snap = snap
}

func (w *world) judge(c testkit.Case) guard.Judgement {
	if len(c.Files) > 0 || c.Cwd != "" {
		defer w.PlaceFiles(c)()
	}
	if c.Edge != "" {
		defer w.withEdge(c.Edge)()
	}
	action := guard.Command(c.Command, w.Path(c.Cwd))
	if c.Tool != "" {
		var err error
		if action, err = claudehook.Action(c.Tool, gjson.Parse(strings.ReplaceAll(string(c.Input), "$HOME", filepath.ToSlash(w.Home))), action.Dir); err != nil {
			return guard.JudgeUndecoded(w.snap, action.Dir, err)
		}
	}
	env := map[string]string{"HOME": w.Home, "RELAYBAY_HOME": w.Data, "PATH": "/usr/bin:/bin"}
	if runtime.GOOS == "windows" {
		env["USERPROFILE"] = w.Home
		delete(env, "HOME")
	}
	for name, value := range c.Env {
		env[name] = strings.ReplaceAll(value, "$HOME", w.Home)
	}
	host := protocols.Host()
	host.Env = func(name string) (string, bool) {
		value, set := env[name]
		return value, set
	}
	host.Environ = func() (assignments []string) {
		for name, value := range env {
			assignments = append(assignments, name+"="+value)
		}
		return assignments
	}
	return guard.Judge(w.snap, action, host, time.Now())
}

// withEdge registers a second live environment, and gives a function that takes it away again.
func (w *world) withEdge(keys string) (restore func()) {
	edge := policy.Environment{Name: "edge", Kind: policy.Live}
	testkit.Must(w.T, toml.Unmarshal([]byte(keys), &edge))
	project, snap := w.project, w.snap
	w.project.Environments = append(slices.Clip(project.Environments), edge)
	w.publish(policy.Policy{})
	return func() { w.project, w.snap = project, snap }
}

func (w *world) command(text string) guard.Judgement { return w.judge(testkit.Case{Command: text}) }

// label gives a judgement's label in the sense of testdata/cases/README.md.
func label(j guard.Judgement) string {
	if j.Verdict != policy.Pass && len(j.Findings) > 0 && j.Findings[0].Unmapped != "" {
		return "unmapped"
	}
	if j.Effect == policy.NoEffect {
		return "elsewhere"
	}
	if j.Effect == policy.Read && j.Reveals {
		return "reveal"
	}
	return j.Effect.String()
}

// sameAnswer reports whether two labels get the same verdict under every policy.
func sameAnswer(a, b string) bool {
	return strings.Replace(a, "unknown", "write", 1) == strings.Replace(b, "unknown", "write", 1)
}

// expect checks lines of a label and a command.
func (w *world) expect(t *testing.T, lines string) {
	t.Helper()
	for line := range strings.Lines(lines) {
		want, command, given := strings.Cut(strings.TrimSpace(line), " ")
		if got := w.command(command); given && label(got) != want {
			t.Errorf("%s\n\twant %s, got %s: %+v", command, want, label(got), got.Findings)
		}
	}
}
