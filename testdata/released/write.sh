#!/bin/sh
# Has a release's own programs write the files that later releases must open: write.sh PROGRAMS_FOLDER NAME
# A folder that has been written is never changed; a new release gets a new one.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
out=$here/$2
top=/tmp/release # the tests put their own folder in its place
mkdir "$out" "$top" "$top/bin"
trap 'rm -rf "$top"' EXIT
cp "$1"/relaybay* "$top/bin"
cp -R "$here/../cases/world/home" "$top/home"
cp -R "$here/../cases/world/project" "$top/home/shop"
cd "$top/home/shop"
run() { env -i HOME="$top/home" PATH="$top/bin" TZ=UTC CLAUDE_CODE_SESSION_ATTENDED="${attended:-1}" "$@"; }
call() { # EVENT ID COMMAND: the command is only shown to the hook
  printf '{"hook_event_name":"%s","session_id":"first-session","tool_use_id":"%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
    "$1" "$2" "$PWD" "$3" | run relaybay-hook >/dev/null
}
git init -q --template= . && git remote add origin git@git.acme.example:acme/shop.git

run relaybay account rename "$(id -un)" owner
run relaybay apply --yes relaybay.toml
mkdir -p "$top/home/.claude"
echo '{"model": "opus", "permissions": {"allow": ["Bash(ls:*)"]}}' >"$top/home/.claude/settings.json"
run relaybay install --yes
run relaybay account add viewer
run relaybay group add readers viewer
run relaybay grant add relaybay-viewer --group readers
run relaybay unlock staging --for 1s
call PreToolUse one 'kubectl --context acme-prod rollout restart deploy/web'
call PostToolUse one 'kubectl --context acme-prod rollout restart deploy/web'
attended=0 call PreToolUse two 'kubectl --context acme-prod delete ns shop'
echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"environment_propose","arguments":{"environment":"staging","change":{"notes":"Reset nightly."},"reason":"So that agents know."}}}' |
  run relaybay-mcp >/dev/null
printf '# Agreed by the team.\n[guard]\nmode = "block"\n' >"$top/home/.relaybay/policy.toml"
run relaybay backup "$out/backup.db"

# What the release itself shows of them.
mkdir "$out/shown"
run relaybay export >"$out/shown/relaybay.toml"
run relaybay journal --json >"$out/shown/journal.json"
run relaybay agent list --json >"$out/shown/agent-list.json"
for noun in account group grant; do run relaybay "$noun" list --json >"$out/shown/$noun-list.json"; done

call PreToolUse three 'kubectl --context acme-prod delete ns still-in-the-spool'
cp -R "$top/home/.relaybay" "$out/relaybay-home"
cp "$top/home/.claude/settings.json" "$out/claude-settings.json"
cp "$top/home/.claude.json" "$out/claude.json"
