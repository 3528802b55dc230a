#!/bin/sh
# Shows a team's server and two machines, each in a throwaway home, through the programs in bin/.
# The kubectl commands are shown to the hook and never run.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
demo=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; wait; rm -rf "$demo"' EXIT
export PATH="${1:-$root/bin}:$PATH" GIT_CONFIG_NOSYSTEM=1
unset RELAYBAY_TOKEN RELAYBAY_DATABASE_URL CLAUDE_PROJECT_DIR CLAUDE_CONFIG_DIR CLAUDE_CODE_SESSION_ID KUBECONFIG

step() { printf '\n== %s\n' "$1"; }

# on MACHINE moves to that machine's home, and into its checkout.
on() {
	machine=$1
	export HOME="$demo/$1" RELAYBAY_HOME="$demo/$1/.relaybay"
	mkdir -p "$HOME/shop"
	cd "$HOME/shop"
	[ -d .git ] || { git init -q --template= . && git remote add origin git@git.acme.example:acme/shop.git; }
}

run() {
	printf '%s$ relaybay %s\n' "$machine" "$*"
	relaybay "$@" </dev/null 2>&1
}

# as TOKEN COMMAND... runs a command with a person's own token.
as() { (export RELAYBAY_TOKEN="$1" && shift && run "$@"); }

field() { sed -nE 's/.*"'"$1"'":"(([^"\\]|\\.)*)".*/\1/p' | sed 's/\\"/"/g'; }

event() {
	printf '{"hook_event_name":"%s","session_id":"%s","tool_use_id":"call-%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
		"$1" "$machine" "$calls" "$PWD" "$2" | relaybay-hook
}

calls=0
agent() {
	calls=$((calls + 1))
	printf "%s's agent> %s\n" "$machine" "$1"
	reply=$(event PreToolUse "$1")
	decision=$(printf '%s\n' "$reply" | field permissionDecision)
	if [ -n "$decision" ]; then
		printf 'hook: %s: %s\n' "$decision" "$(printf '%s\n' "$reply" | field permissionDecisionReason)"
	else
		echo 'hook: (silent)'
	fi
	case $decision in '' | allow) event PostToolUse "$1" >/dev/null ;; esac # the client would now have run it
	relaybay sync >/dev/null # the sync process does this within a moment; the demo does not wait for it
}

step 'An admin sets up the server: one map, a floor, and a second person for live'
on server
cp "$root/examples/acme-shop/relaybay.toml" .
run apply --yes relaybay.toml | sed -n '1p;$p'
run policy set floor.mode ask
run policy set guard.approval other
for login in ana ben; do
	relaybay account add "$login" >/dev/null
	run grant add relaybay-admin --user "$login" --workspace acme-shop
done
ana=$(relaybay account token ana 2>/dev/null)
ben=$(relaybay account token ben 2>/dev/null)
echo 'server$ relaybay serve'
: >"$demo/said"
relaybay serve --listen 127.0.0.1:0 >"$demo/said" 2>"$demo/log" &
server=$!
until url=$(sed -n 's/^Serving the team at //p' "$demo/said") && [ -n "$url" ]; do
	kill -0 "$server" || { cat "$demo/log"; exit 1; }
	sleep 0.1
done

step 'Two people join. Their checkouts are found by their remote, with no apply'
on ana
relaybay install --yes --client claude >/dev/null
as "$ana" join --yes --name ana-laptop "$url"
on ben
as "$ben" join --yes --name ben-laptop "$url"

step "Ana's agent reads live in silence, and her own policy.toml cannot switch the guard off"
on ana
agent 'kubectl --context acme-prod get pods'
echo 'guard.mode = "off"' >"$RELAYBAY_HOME/policy.toml"
restart='kubectl --context acme-prod rollout restart deployment/web'
agent "$restart"

step 'Her own yes does not count, and that of Ben does'
as "$ana" inbox accept a1 || true
on ben
as "$ben" inbox accept a1

step 'The approved call goes through once'
on ana
relaybay sync >/dev/null
agent "$restart"
agent "$restart" | cut -c1-100

step 'One journal, and who is guarded: Ben has not installed the hook'
on server
run journal --person ana
run machine list

for machine in ana ben; do
	on "$machine"
	relaybay leave --yes >/dev/null
done
