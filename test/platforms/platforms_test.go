//go:build platforms

// Package platforms runs the programs that are built for other systems: Windows under Wine, and Linux on arm64 under qemu-user.
// `make test-platforms` builds them first.
package platforms

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/version"
)

// platform is the world of testdata/cases on another system.
type platform struct {
	*testkit.Sandbox
	// emulator is the program that runs those of that system.
	emulator string
	// native gives a path of this machine as that system writes it.
	native func(path string) string
	suffix string // of a program's file
}

// built gives the folder into which the Makefile builds for a target.
func built(t *testing.T, target string) string {
	return filepath.Join(testkit.Root(t), ".tools", "platforms", target)
}

// start prepares a program by its path on this machine.
func (p *platform) start(program string, args ...string) *exec.Cmd {
	return p.Command(p.emulator, append([]string{program}, args...)...)
}

// in gives the platform with another folder as its project.
func (p *platform) in(project string) *platform {
	there, sandbox := *p, *p.Sandbox
	there.Sandbox, sandbox.Project = &sandbox, project
	return &there
}

func (p *platform) program(name string) string { return filepath.Join(p.Bin, name+p.suffix) }

func (p *platform) cli(t *testing.T, args ...string) string {
	t.Helper()
	result := testkit.Finish(p.start(p.program("relaybay"), args...))
	if result.Status != 0 {
		t.Fatalf("relaybay %s: exit status %d\n%s%s", args, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// call is a tool call that is shown to the hook and never run. Text is a command, or the path that a tool for files is given.
type call struct {
	// want is "silent", or words of the reason with which the hook stops the call.
	want, tool, text string
	// cwd is written as the platform does. It is the project by default.
	cwd string
}

func (p *platform) show(t *testing.T, c call) {
	t.Helper()
	input := map[string]string{"command": c.text}
	if c.tool == "Read" || c.tool == "Write" {
		input = map[string]string{"file_path": c.text, "content": "{}"}
	}
	event := p.ToolCall(testkit.Case{Tool: c.tool}).With("tool_input", input).With("cwd", cmp.Or(c.cwd, p.native(p.Project)))
	payload, err := json.Marshal(event)
	testkit.Must(t, err)
	hook := p.start(p.program("relaybay-hook"))
	hook.Stdin = bytes.NewReader(payload)
	reply := testkit.ReplyOf(testkit.Finish(hook))
	stopped := (reply.Answer == "ask" || reply.Answer == "deny") && strings.Contains(reply.Reason, c.want)
	if !stopped && reply.Answer != c.want {
		t.Errorf("%s in %q: %s\n\twant %q, got %s: %s%s", c.tool, c.cwd, c.text, c.want, reply.Answer, reply.Stdout, reply.Stderr)
	}
}

const (
	silent = "silent"
	live   = "acme-shop production"
)

// doesItsMainJob goes from an unregistered project to stopped calls in the journal.
func (p *platform) doesItsMainJob(t *testing.T) {
	wantText(t, p.cli(t, "version"), "relaybay "+version.Release)
	p.cli(t, "apply", "--yes")
	p.cli(t, "install", "--client", "claude")
	entry, err := json.Marshal(p.native(p.program("relaybay-hook")))
	testkit.Must(t, err)
	wantText(t, p.Read("~/.claude/settings.json"), string(entry))

	for _, c := range []call{
		{want: live, tool: "Bash", text: "kubectl --context acme-prod delete ns from-bash"},
		{want: live, tool: "PowerShell", text: `$c = "acme-prod"; kubectl --context $c delete ns from-powershell`},
		{want: live, tool: "Bash", text: "ssh shop-prod sudo systemctl restart shop"},
		{want: "relaybay's own", tool: "Bash", text: "rm ~/.relaybay/relaybay.db"},
		{want: silent, tool: "Bash", text: "kubectl --context kind-shop delete ns harmless"},
		{want: silent, tool: "PowerShell", text: "Get-ChildItem"},
	} {
		p.show(t, c)
	}
	journal := p.cli(t, "journal", "--env", "production")
	wantText(t, journal, "from-bash", "from-powershell")
	if strings.Contains(journal, "harmless") {
		t.Errorf("a local call is in the journal:\n%s", journal)
	}
	wantText(t, p.cli(t, "journal", "--search", "from-bash"), "delete ns from-bash")
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestLinuxOnArm64(t *testing.T) {
	t.Parallel()
	qemu := testkit.Need(t, "qemu-aarch64")
	p := &platform{Sandbox: testkit.WorldFiles(t), emulator: qemu, native: func(path string) string { return path }}
	p.UseBin(built(t, "linux-arm64"))
	p.doesItsMainJob(t)
}
