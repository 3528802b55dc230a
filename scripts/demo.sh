#!/bin/sh
# Shows relaybay's main job through the programs in bin/, in a throwaway home.
# The kubectl commands are shown to the hook and never run.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
export HOME RELAYBAY_HOME="$HOME/.relaybay" PATH="${1:-$root/bin}:$PATH"
unset RELAYBAY_TOKEN CLAUDE_PROJECT_DIR CLAUDE_CODE_SESSION_ID KUBECONFIG
cp -R "$root/examples/acme-shop" "$HOME/shop"
cd "$HOME/shop"

step() { printf '\n== %s\n' "$1"; }

person() {
	printf '$ relaybay %s\n' "$*"
	relaybay "$@" </dev/null
}

# mcp METHOD PARAMS prints the text of the server's answer.
mcp() {
	printf '{"jsonrpc":"2.0","id":1,"method":"%s","params":%s}\n' "$1" "$2" | relaybay-mcp | field text
}

# field NAME prints a text field of the JSON on standard input.
field() { sed -nE 's/.*"'"$1"'":"(([^"\\]|\\.)*)".*/\1/p' | sed 's/\\"/"/g'; }

event() {
	printf '{"hook_event_name":"%s","session_id":"demo","tool_use_id":"call-%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
		"$1" "$calls" "$PWD" "$2" | relaybay-hook
}

calls=0
agent() {
	calls=$((calls + 1))
	printf 'agent> %s\n' "$1"
	reply=$(event PreToolUse "$1")
	decision=$(printf '%s\n' "$reply" | field permissionDecision)
	if [ -n "$decision" ]; then
		printf 'hook: %s: %s\n' "$decision" "$(printf '%s\n' "$reply" | field permissionDecisionReason)"
		return
	elif [ -n "$reply" ]; then
		printf 'hook: warn: %s\n' "$(printf '%s\n' "$reply" | field additionalContext)"
	else
		echo 'hook: (silent)'
	fi
	event PostToolUse "$1" # Claude Code would now have run it
}

step 'A person registers the project'
person apply --yes relaybay.toml

step 'The map, as an agent reads it over MCP'
echo 'agent> project_snapshot'
mcp tools/call '{"name":"project_snapshot"}'
echo 'agent> read relaybay://project/acme-shop/environments (the first 600 characters on production)'
mcp resources/read '{"uri":"relaybay://project/acme-shop/environments"}' |
	sed -E 's/.*(\{"name":"production".*)"effective_levels".*("access")/\1\2/' | cut -c1-600

step 'A read on live passes in silence'
agent 'kubectl --context acme-prod get pods'

step 'A restart on live is held for a yes'
agent 'kubectl --context acme-prod rollout restart deployment/web'

step 'So is a delete'
agent 'kubectl --context acme-prod delete namespace shop'

step 'The agent proposes an entry, and the person accepts it'
echo 'agent> environment_propose'
mcp tools/call '{"name":"environment_propose","arguments":{"environment":"production","reason":"Reports should read from the replica.","change":{"database":[{"type":"postgres","host":"replica.prod.acme.example"}]}}}'
person inbox list
person inbox accept 1

step 'The journal'
person journal
