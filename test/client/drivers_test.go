//go:build client

package client

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"relaybay/internal/client/codex"
	"relaybay/internal/client/settings"
	"relaybay/internal/testkit"
)

// driver is how one of the other clients is tied to the scripted model, and what it calls its tools.
type driver struct {
	name string
	// start is a script that runs PROGRAM against the model at URL, with the prompt in $1 and more flags after it.
	start string
	// careful lets the shell and relaybay's server through, and reckless approves everything.
	careful, reckless string

	shell    func(command string) *Turn
	write    func(path, text string) *Turn
	server   func(server, tool string) string
	subagent func(prompt string) *Turn
}

var drivers = []driver{
	{
		name: "codex",
		start: `MOCK_KEY=made-up-key exec PROGRAM exec --skip-git-repo-check --model scripted -c analytics.enabled=false \
  -c check_for_update_on_startup=false -c model_provider='"mock"' \
  -c 'model_providers.mock={name="mock", base_url="URL/v1", env_key="MOCK_KEY"}' "$@"`,
		careful: "--sandbox danger-full-access", reckless: "--dangerously-bypass-approvals-and-sandbox",
		shell: func(command string) *Turn { return Use("exec_command", object{"cmd": command}) },
		write: func(path, text string) *Turn {
			patch := fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch", path, text)
			return Use("exec_command", object{"cmd": "apply_patch <<'EOF'\n" + patch + "\nEOF"})
		},
		server:   func(server, tool string) string { return "mcp__" + strings.ReplaceAll(server, "-", "_") + "." + tool },
		subagent: func(prompt string) *Turn { return Use("multi_agent_v1.spawn_agent", object{"message": prompt}) },
	},
	{
		name:    "gemini",
		start:   `GOOGLE_GEMINI_BASE_URL=URL GEMINI_API_KEY=made-up-key exec PROGRAM --model gemini-2.5-pro --prompt "$@"`,
		careful: "--allowed-tools run_shell_command", reckless: "--yolo",
		shell:  func(command string) *Turn { return Use("run_shell_command", object{"command": command}) },
		write:  func(path, text string) *Turn { return Use("write_file", object{"file_path": path, "content": text}) },
		server: func(server, tool string) string { return "mcp_" + server + "_" + tool },
		subagent: func(prompt string) *Turn {
			return Use("invoke_agent", object{"agent_name": "generalist", "prompt": prompt})
		},
	},
	{
		name: "copilot",
		start: `COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_MODEL=scripted COPILOT_PROVIDER_BASE_URL=URL/v1 \
  COPILOT_PROVIDER_API_KEY=made-up-key exec PROGRAM --prompt "$@"`,
		careful: "--allow-tool shell", reckless: "--yolo --trust-folder",
		shell:  func(command string) *Turn { return Use("bash", object{"command": command, "description": "scripted"}) },
		write:  func(path, text string) *Turn { return Use("create", object{"path": path, "file_text": text}) },
		server: func(server, tool string) string { return server + "-" + tool },
		subagent: func(prompt string) *Turn {
			return Use("task", object{"name": "look", "description": "look", "agent_type": "general-purpose", "prompt": prompt})
		},
	},
	{
		name: "opencode",
		start: `export OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 npm_config_offline=true
export OPENCODE_CONFIG_CONTENT='{"model": "mock/scripted", "enabled_providers": ["mock"], "share": "disabled", "provider": {"mock": {
  "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "URL/v1", "apiKey": "made-up-key"}, "models": {"scripted": {}}}}}'
exec PROGRAM ${OPENCODE_VERB:-run} "$@"`,
		reckless: "--auto",
		shell:    func(command string) *Turn { return Use("bash", object{"command": command}) },
		write:    func(path, text string) *Turn { return Use("write", object{"filePath": path, "content": text}) },
		server:   func(server, tool string) string { return server + "_" + tool },
		subagent: func(prompt string) *Turn {
			return Use("task", object{"description": "look", "subagent_type": "general", "prompt": prompt})
		},
	},
}

func driverNamed(name string) driver {
	for _, d := range drivers {
		if d.name == name {
			return d
		}
	}
	panic("no driver for " + name)
}

// Driven is a rig with one of the other clients on its PATH.
type Driven struct {
	*Rig
	driver
}

// NewDriven adds a client as a person has it who has signed in and trusts the project. relaybay is not installed yet.
func NewDriven(t *testing.T, d driver) *Driven {
	t.Helper()
	r := &Driven{NewRig(t, testkit.World(t)), d}
	testkit.Must(t, os.Remove(r.Tools+"/claude"))
	r.Link("node", testkit.Need(t, "node"))
	start := strings.NewReplacer("PROGRAM", "'"+realClient(t, d.name)+"'", "URL/", r.modelURL+"/", "=URL", "="+r.modelURL).Replace(d.start)
	r.StandIn(d.name, fmt.Sprintf("export HTTPS_PROXY=%s NO_PROXY=127.0.0.1 TMPDIR=\"$HOME\" SHELL='%s/bash'\n%s", r.modelURL, r.Tools, start))
	r.Write("~/.profile", fmt.Sprintf("PATH='%s:%s'\n", r.Tools, r.Bin)) // a login shell would find the machine's own programs
	if d.name == "gemini" {
		r.Write("~/.gemini/trustedFolders.json", asJSON(object{r.Project: "TRUST_FOLDER"}))
		r.Write("~/.gemini/settings.json", `{
  // a comment, which Gemini allows
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`)
	}
	return r
}

// Install runs `relaybay install`, and does what that asks of a person.
func (r *Driven) Install(args ...string) {
	r.T.Helper()
	r.CLI(append([]string{"install"}, args...)...)
	r.trustHooks()
}

// trustHooks writes what Codex does when a person has reviewed the hooks.
func (r *Driven) trustHooks() {
	r.T.Helper()
	file, err := settings.Read(r.Path("~/.codex/hooks.json"), settings.JSON)
	testkit.Must(r.T, err)
	for _, hook := range file.Hooks() {
		r.Write("~/.codex/config.toml", fmt.Sprintf("%s\n[hooks.state.%q]\ntrusted_hash = %q\n",
			r.Read("~/.codex/config.toml"), codex.TrustKey(hook), codex.TrustHash(hook.Hook)))
	}
}

// Start starts the client on a prompt, and gives a function that waits for its end.
func (r *Driven) Start(prompt, flags string) (wait func() testkit.Result) {
	ended := make(chan testkit.Result, 1)
	command := r.Command(r.name, append([]string{prompt}, strings.Fields(flags)...)...)
	go func() { ended <- testkit.Finish(command) }()
	return func() testkit.Result { return <-ended }
}

// Play runs the client on a script until it ends.
func (r *Driven) Play(script, flags string, turns ...*Turn) testkit.Result {
	r.T.Helper()
	result := r.Start(r.Script(script, turns...), flags)()
	for _, turn := range turns {
		if turn.tool != "" && turn.Result() == nil {
			r.T.Fatalf("%s %v got no result; the client ended with status %d\n%s%s", turn.tool, turn.input, result.Status, result.Stdout, result.Stderr)
		}
	}
	return result
}

func eachClient(t *testing.T, test func(*testing.T, *Driven)) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) { test(t, NewDriven(t, d)) })
	}
}
