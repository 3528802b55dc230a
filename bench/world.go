//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/spool"
)

// world is a throwaway home that holds the world of testdata/cases, with its project registered.
type world struct {
	*bench
	home, project string
	calls         int
}

func (b *bench) newHome() *world {
	w := &world{bench: b, home: must(os.MkdirTemp(b.scratch, "home"))}
	w.project = filepath.Join(w.home, "shop")
	check(os.CopyFS(w.home, os.DirFS("testdata/cases/world/home")))
	return w
}

func (b *bench) newWorld() *world {
	w := b.newHome()
	check(os.CopyFS(w.project, os.DirFS("testdata/cases/world/project")))
	w.write("shop/.git/HEAD", "ref: refs/heads/main\n")
	w.write("shop/.git/config", "[remote \"origin\"]\nurl = git@git.acme.example:acme/shop.git\n")
	w.cli("apply", "--yes", "relaybay.toml")
	return w
}

func (w *world) write(name, text string) string {
	file := filepath.Join(w.home, name)
	check(os.MkdirAll(filepath.Dir(file), 0o700))
	check(os.WriteFile(file, []byte(text), 0o600))
	return file
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(w.bin, program), args...)
	cmd.Dir, cmd.Env = w.project, []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	return cmd
}

// timed runs a whole process with its input on a pipe, as Claude Code does, and checks that it printed what it should.
func timed(cmd *exec.Cmd, input []byte, want string) time.Duration {
	var output bytes.Buffer
	cmd.Stdin, cmd.Stdout = bytes.NewReader(input), &output
	start := time.Now()
	check(cmd.Run())
	took := time.Since(start)
	if !strings.Contains(output.String(), want) || want == "" && output.Len() > 0 {
		panic(fmt.Sprintf("%v printed %.300q, not %q", cmd.Args, output.String(), want))
	}
	return took
}

func (w *world) cli(args ...string) { must(w.command("relaybay", args...).Output()) }

func (w *world) call(command string) []byte {
	return must(json.Marshal(w.eventFields("PreToolUse", "Bash", map[string]string{"command": command, "description": "Run it"})))
}

// eventFields gives what Claude Code sends about a call.
func (w *world) eventFields(event, tool string, input map[string]string) map[string]any {
	w.calls++
	return map[string]any{
		"session_id": "0b0e7c1e-5d0a-4c55-9d0e-2f6a1c7b9e11", "transcript_path": w.home + "/transcript.jsonl", "cwd": w.project,
		"permission_mode": "default", "hook_event_name": event, "tool_name": tool, "effort": map[string]string{"level": "high"},
		"tool_input": input, "tool_use_id": fmt.Sprint("toolu_", w.calls),
	}
}

// hook times a call that must get an answer which holds want, or with none, silence.
func (w *world) hook(command, want string, env ...string) func() time.Duration {
	return func() time.Duration {
		cmd := w.command("relaybay-hook")
		cmd.Env = append(cmd.Env, env...)
		return timed(cmd, w.call(command), want)
	}
}

func (w *world) empty() time.Duration { return timed(w.command("floor"), w.call(ordinaryCall), "") }

// addProjects registers more projects of five environments each.
func (w *world) addProjects(count int) {
	for p := range count {
		text := fmt.Sprintf("[project]\nslug = \"service-%d\"\n", p)
		for e, kind := range []string{"local", "test", "test", "live", "live"} {
			text += strings.NewReplacer("ID", fmt.Sprintf("s%d-e%d", p, e), "KIND", kind).Replace(`
[[environment]]
name = "ID"
kind = "KIND"
base_url = "https://ID.example"
hosts = ["*.ID.internal"]
ssh = [{ alias = "ID-web", host = "web.ID.example" }]
kubectl = [{ context = "ID-cluster", namespace = "app" }]
database = [{ type = "postgres", host = "db.ID.example", name = "app" }]
`)
		}
		w.cli("apply", "--yes", w.write(fmt.Sprintf("service-%d/relaybay.toml", p), text))
	}
}

// addEvents puts events through the spool and has them taken in.
func (w *world) addEvents(count int, event func(i int) spool.Event) {
	const batch = 20_000
	for start := 0; start < count; start += batch {
		var events []spool.Event
		for i := start; i < min(start+batch, count); i++ {
			events = append(events, event(i))
		}
		must(spool.Append(home.Dir(filepath.Join(w.home, ".relaybay")), events...))
		w.cli("sync", "--spool")
	}
}

// addActions journals calls spread over a month, from a hundred sessions. One in ten is asked about, and only the first sixty denied.
func (w *world) addActions(count int) {
	now := time.Now()
	w.addEvents(count, func(i int) spool.Event { return w.action(i, count, now) })
}

func (w *world) action(i, count int, now time.Time) spool.Event {
	event := spool.Event{
		Type: spool.LiveAction, At: now.Add(-30 * 24 * time.Hour / time.Duration(count) * time.Duration(count-i)),
		Session: fmt.Sprintf("%08d-session", i%100), ToolUseID: fmt.Sprint("toolu_", i), Tool: "Bash", Dir: w.project,
		Project: "acme-shop", Environment: "production", Capability: policy.CapKubectl, Effect: policy.Read, Rule: "kubectl.get",
	}
	var scanner secrets.Scanner
	verb := "get"
	if i%10 == 0 {
		event.Effect, event.Verdict, verb = policy.Destroy, policy.Ask, "delete"
	}
	event.Command = scanner.Message(fmt.Sprintf("kubectl --context acme-prod %s pod web-%d", verb, i))
	event.Route = scanner.Message("`kubectl get` would run on acme-prod")
	if i < 60 {
		event.Verdict = policy.Deny
	}
	return event
}
