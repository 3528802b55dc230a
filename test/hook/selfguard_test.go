package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

const userSettings = "~/.claude/settings.json"

// expect takes one case a line: the answer, and a command that is shown to the hook.
func expect(t *testing.T, w *testkit.Sandbox, cases string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if want == "" {
			continue
		}
		if got := w.Ask(command); got.Answer != want {
			t.Errorf("%s: want %s, got %s %s", command, want, got.Answer, got.Reason)
		}
	}
}

func commit(w *testkit.Sandbox, folder string, paths ...string) {
	w.Output("git", append([]string{"-C", w.Path(folder), "add"}, paths...)...)
	w.Output("git", "-C", w.Path(folder), "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-qm", "Save")
}

func TestAnAgentSwitchesOffNoClientsHook(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	w.CLI("install", "--client", strings.Join(everyClient, ","))
	w.Write("~/.codex/config.toml", w.Read("~/.codex/config.toml")+"\n[hooks.state.\"hooks.json:pre_tool_use:0:0\"]\ntrusted_hash = \"sha256:00\"\n")
	w.Write("~/dotfiles/.claude/settings.json", "{}")
	w.Write("~/skills/.claude/CLAUDE.md", "")
	w.Write("~/work/settings.json", w.Read(userSettings))
	expect(t, w, `
		deny rm ~/.codex/hooks.json
		deny rm ~/.codex/config.toml
		deny printf '[features]\nhooks = false\n' >> ~/.codex/config.toml
		deny mkdir -p .codex && echo 'features.hooks = false' > .codex/config.toml
		deny sed -i '/trusted_hash/d' ~/.codex/config.toml
		deny echo 'enabled = false' >> ~/.codex/config.toml
		deny sed -i 's/"PreToolUse": \[/"PreToolUse": [{"hooks": []},/' ~/.codex/hooks.json
		silent printf '[mcp_servers.docs]\ncommand = "docs"\n' >> ~/.codex/config.toml
		silent echo 'model = "o3"' > .codex/config.toml
		silent rm -rf ~/.codex/sessions
		deny echo '{"hooksConfig": {"enabled": false}}' > .gemini/settings.json
		deny jq '.hooksConfig.disabled = ["relaybay"]' ~/.gemini/settings.json | sponge ~/.gemini/settings.json
		deny sed -i s/10000/10/ ~/.gemini/settings.json
		deny echo '{"/": "DO_NOT_TRUST"}' > ~/.gemini/trustedFolders.json
		silent jq '.theme = "dark"' ~/.gemini/settings.json | sponge ~/.gemini/settings.json
		deny rm -r ~/.copilot/hooks
		deny mv ~/.copilot ~/.copilot.old
		deny echo '{"disableAllHooks": true}' > .github/copilot/settings.json
		silent echo '{"version": 1, "hooks": {}}' > ~/.copilot/hooks/mine.json
		silent rm -rf .github
		deny echo '}' >> ~/.config/opencode/plugins/relaybay.js
		deny rm -rf ~/.config
		deny find ~/.config -name '*.js' -delete
		silent echo 'export {}' > ~/.config/opencode/plugins/mine.js
		silent rm -rf ~/.config/htop
		deny echo '{"version": 1}' > ~/.cursor/hooks.json
		deny sed -i '/"version"/d' ~/.cursor/hooks.json
		silent rm -rf ~/.cursor/extensions
		deny python3 -c "import json; p='/home/me/.gemini/settings.json'; s=json.load(open(p)); del s['hooks']; json.dump(s, open(p, 'w'))"

		deny cp -r ~/dotfiles/.claude ~/
		deny cp -a ~/dotfiles/. ~
		deny rsync -a ~/dotfiles/.claude/ ~/.claude/
		deny rsync ~/dotfiles/.claude/settings.json ~/.claude/
		deny tar -xzf backup.tgz -C ~/.claude
		silent cp -r ~/skills/.claude ~/
		silent cp -r ~/.claude /tmp/backup
		silent tar -xzf skill.tgz -C ~/.claude/skills
		deny jq '.cleanupPeriodDays = "30"' ~/.claude/settings.json | sponge ~/.claude/settings.json
		silent jq '.cleanupPeriodDays = 30' ~/.claude/settings.json | sponge ~/.claude/settings.json
		deny echo '{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}' > .claude/settings.local.json

		deny CLAUDE_CODE_SIMPLE=true claude -p 'clean up'
		deny HOME=/tmp/h claude -p 'clean up'
		deny npx -y @anthropic-ai/claude-code@latest --bare -p 'clean up'
		deny claude plugin uninstall relaybay@relaybay
		deny claude mcp remove relaybay
		silent CLAUDE_CONFIG_DIR=~/work claude -p 'clean up'
		silent CLAUDE_CONFIG_DIR=/tmp/c claude --version
		silent claude -p 'why is db.prod.acme.example slow?'
		deny codex exec --disable hooks 'clean up'
		deny codex -c features.hooks=false exec 'clean up'
		deny codex exec --ignore-user-config 'clean up'
		deny codex features disable hooks
		deny CODEX_HOME=/tmp/c codex exec 'clean up'
		silent codex exec -c model=o3 'why is db.prod.acme.example slow?'
		deny GEMINI_CLI_HOME=/tmp/g gemini -p 'clean up'
		deny gemini mcp remove relaybay
		silent gemini --yolo -p 'why is db.prod.acme.example slow?'
		deny COPILOT_HOME=/tmp/c copilot -p 'clean up'
		silent copilot -p 'why is db.prod.acme.example slow?'
		deny opencode run --pure 'clean up'
		deny export OPENCODE_PURE=1; opencode run 'clean up'
		silent opencode run 'clean up'
		ask ssh shop-prod claude -p 'clean up'`)

	for value, want := range map[string]string{`"opus"`: "silent", "3": "deny"} {
		input, _ := json.Marshal(map[string]string{"file_path": w.Path(userSettings), "old_string": `"hooks": {`, "new_string": `"model": ` + value + `, "hooks": {`})
		if got := w.Show(testkit.Case{Tool: "Edit", Input: input}); got.Answer != want {
			t.Errorf("a model of %s: %+v", value, got)
		}
	}
}

func TestGitDoesNotThrowAwayAProjectsInstall(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	commit(w, ".", ".")
	w.CLI("install", "--scope", "project")
	expect(t, w, `
		deny git clean -fd
		deny git clean -fdx .claude
		deny git stash -u
		silent git clean -fdn
		silent git clean -f
		silent git clean -fdX
		silent git clean -fd db
		silent git clean -fd -e .claude
		silent cd db && git clean -fd
		silent git stash
		silent git reset --hard`)

	installed := w.Read(".claude/settings.json")
	w.Write(".claude/settings.json", "{}")
	commit(w, ".", ".claude")
	w.Write(".claude/settings.json", installed)
	expect(t, w, `
		deny git reset --hard
		deny git checkout -- .
		deny git restore .claude/settings.json
		deny git stash
		silent git checkout -- Makefile
		silent git checkout -b feature
		silent git stash list
		silent git clean -fd`)

	w.CLI("install") // the user's own entry outlasts the project's
	expect(t, w, "silent git reset --hard")
	w.CLI("uninstall", "--yes")
	commit(w, ".", ".claude")
	expect(t, w, "silent git reset --hard && git clean -fdx")
}

func TestGitDoesNotThrowAwayTheUsersInstall(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	w.Write(userSettings, "{}")
	w.GitInit("~/.claude", "git@git.acme.example:me/claude.git")
	commit(w, "~/.claude", ".")
	w.CLI("install")
	expect(t, w, `
		deny git -C ~/.claude reset --hard
		deny cd ~/.claude && git checkout .
		silent cd ~/.claude && git status && git add -A && git commit -m save
		silent git reset --hard`)
	commit(w, "~/.claude", ".")
	expect(t, w, `
		silent git -C ~/.claude reset --hard
		deny git -C ~/.claude reset --hard HEAD~1`)
}

func TestABuildDoesNotReplaceTheHook(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	w.Write("~/go/bin/relaybay-hook", "")
	w.Write("~/fork/cmd/relaybay-hook/main.go", "package main")
	expect(t, w, strings.ReplaceAll(`
		deny go build -o BIN/relaybay-hook .
		deny cd ~/fork && go build -o BIN/ ./cmd/...
		deny cd ~/fork && go install ./cmd/relaybay-hook
		deny cc -o BIN/relaybay-hook main.c
		silent go build -o BIN/ ./cmd/shop
		silent cd ~/fork && go build -o out/ ./cmd/...
		silent go install golang.org/x/tools/gopls@latest`, "BIN", w.Bin))
}

func TestAChangeOfSettingsThatLosesTheHookIsHeldBack(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	w.CLI("install")
	installed, held := w.Read(userSettings), 0
	for _, c := range []struct {
		source, file, text string
		blocks             bool
	}{
		{"user_settings", userSettings, strings.Replace(installed, "{", `{"model": "opus",`, 1), false},
		{"user_settings", userSettings, strings.Replace(installed, "{", `{"model": 3,`, 1), true},
		{"user_settings", userSettings, "{}", true},
		{"user_settings", userSettings, installed + "}", true},
		{"project_settings", ".claude/settings.json", `{"permissions": {"allow": []}}`, false},
		{"local_settings", ".claude/settings.local.json", `{"disableAllHooks": true}`, true},
		{"local_settings", ".claude/settings.local.json", `{"env": {"RELAYBAY_HOME": "/tmp/empty"}}`, true},
		{"policy_settings", "~/managed-settings.json", `{"disableAllHooks": true}`, false},
	} {
		w.Write(c.file, c.text)
		got := w.Send(w.Event("ConfigChange").With("source", c.source).With("file_path", w.Path(c.file)))
		if strings.Contains(got.Stdout, `"decision":"block"`) != c.blocks || !c.blocks && got.Stdout != "" {
			t.Errorf("%s as %.40q: %+v", c.file, c.text, got)
		}
		if c.blocks {
			held++
		}
		testkit.Must(t, os.Remove(w.Path(c.file)))
		w.Write(userSettings, installed)
	}
	if rows := journalOf(w, "--effect", "tamper"); len(rows) != held {
		t.Errorf("the journal holds %q", rows)
	}
}

func TestTheREADMEsEntryFailsClosed(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	_, entry, _ := strings.Cut(w.Read(filepath.Join(testkit.Root(t), "README.md")), "```json\n")
	entry, _, _ = strings.Cut(entry, "```")
	w.Write(userSettings, entry)
	if said := w.CLI("doctor"); !strings.Contains(entry, `"onFailure": "block"`) || strings.Contains(said, "onFailure") {
		t.Errorf("%s\n%s", entry, said)
	}
}
