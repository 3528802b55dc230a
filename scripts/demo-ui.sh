#!/bin/sh
# Opens the dashboard on sample data, made through the programs in bin/ in a throwaway home.
# Commands are shown to the hook and never run, and a script stands in for `claude`. Arguments go to `relaybay ui`.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
demo=$(mktemp -d)
trap 'rm -rf "$demo"' EXIT
trap 'exit 0' INT TERM
mkdir "$demo/bin" "$demo/billing" "$demo/docs"
# Only the browser gets the person's own home back, so that it is their usual one.
export OWN_HOME="$HOME" OWN_PATH="$PATH"
for opener in xdg-open open; do
	printf '#!/bin/sh\nHOME=$OWN_HOME PATH=$OWN_PATH exec env %s "$@"\n' "$opener" >"$demo/bin/$opener"
	chmod +x "$demo/bin/$opener"
done
export HOME="$demo" RELAYBAY_HOME="$demo/.relaybay" PATH="$demo/bin:${RELAYBAY_BIN:-$root/bin}:$PATH"
unset RELAYBAY_TOKEN CLAUDE_PROJECT_DIR CLAUDE_CODE_SESSION_ID KUBECONFIG CLAUDE_CONFIG_DIR

cat >"$demo/bin/claude" <<'STAND_IN'
#!/bin/sh
# Shows each "$ COMMAND" line of its prompt to the hook, as an unattended session would.
for session; do :; done
{ cat; echo; } | sed -n 's/^\$ //p' | while read -r command; do
	printf '{"hook_event_name":"PreToolUse","session_id":"%s","tool_use_id":"call-%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
		"$session" "$$" "$PWD" "$command" | relaybay-hook >/dev/null
	printf '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"%s"}}]}}\n' "$command"
done
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"This is the demo, where a script stands in for Claude Code."}]}}'
STAND_IN
chmod +x "$demo/bin/claude"

quietly() { relaybay "$@" </dev/null >/dev/null; }

session=7c1e42d0-5d0a-4c55-9d0e-2f6a1c7b9e11
calls=0
event() {
	printf '{"hook_event_name":"%s","session_id":"%s","tool_use_id":"call-%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
		"$1" "$session" "$calls" "$PWD" "${2:-}" | relaybay-hook
}
call() {
	calls=$((calls + 1))
	event PreToolUse "$1" | grep -q permissionDecision || event PostToolUse "$1" >/dev/null
}
propose() {
	printf '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"environment_propose","arguments":{"environment":"%s","reason":"%s","change":%s}}}\n' \
		"$1" "$2" "$3" | CLAUDE_CODE_SESSION_ID=$session relaybay-mcp >/dev/null
}
project() {
	cd "$demo/$1"
	cat >relaybay.toml
	quietly apply --yes relaybay.toml
}

quietly account rename "$(relaybay account list --json | sed -n 's/.*"login": "\(.*\)".*/\1/p')" owner
quietly install --yes --client claude

project docs <<'MAP'
project = { slug = "docs-site", name = "Docs Site" }
environment = [
  { name = "preview", kind = "test", base_url = "https://preview.docs.acme.example" },
  { name = "public", kind = "live", base_url = "https://docs.acme.example", level = "ask" },
]
MAP
project billing <<'MAP'
project = { slug = "billing", name = "Billing" }
policy = { guard = { mode = "block" } }
environment = [
  { name = "dev", kind = "local" },
  { name = "sandbox", kind = "test", kubectl = [{ context = "billing-sandbox" }] },
  { name = "eu", kind = "live", kubectl = [{ context = "billing-eu" }], database = [{ host = "ledger.eu.acme.example" }] },
  { name = "us", kind = "live", kubectl = [{ context = "billing-us" }] },
]
MAP
call 'kubectl --context billing-us get deployments'
call "psql -h ledger.eu.acme.example -c 'TRUNCATE invoices'"

cp -R "$root/examples/acme-shop" "$demo/shop"
cd "$demo/shop"
quietly apply --yes relaybay.toml
quietly env set production --levels deploy=ask --yes
for login in ops reviewer; do quietly account add "$login"; done
quietly group add on-call ops
quietly grant add relaybay-admin --user ops --workspace acme-shop
quietly grant add relaybay-member --user reviewer

session=2b9d6f31-0c7a-4e18-8a52-6d3e9f0b4c27
event SessionStart >/dev/null
quietly agent task session-2b9d6f31 start 'Find out why checkout is slow'
call 'kubectl --context acme-prod get pods'
call 'kubectl --context acme-prod logs deployment/web --since=10m'
call "psql -h db.prod.acme.example -c 'SELECT count(*) FROM orders'"
call 'kubectl --context acme-prod rollout restart deployment/web'
call 'ssh shop-prod tail -n 200 /var/log/nginx/error.log'
call "psql -h db.prod.acme.example -c 'DROP TABLE carts'"
propose production 'Lowering the level would let me deploy the fix myself.' '{"level":"full"}'
quietly inbox reject 1 --note 'Deploys go through the GitOps repository.'
propose production 'Reports should read from the replica, which is not on the map yet.' \
	'{"database":[{"type":"postgres","host":"replica.prod.acme.example","name":"shop"}]}'
cd "$demo/billing"
propose eu 'The March invoices need one backfill. I would ask before each statement.' '{"levels":{"database":"ask"}}'

cd "$demo/shop"
quietly spawn release --role relaybay-director --access selected --group on-call 'Prepare the next release.'
quietly agent task release start 'Collect the changes since the last tag'
quietly agent task release add 'Draft the release notes'
quietly spawn release/changelog 'Check the changelog against the merged pull requests.'
quietly spawn stuck-job 'The nightly export is stuck. Clear it.
$ kubectl --context acme-prod delete job nightly-export'
quietly agent task stuck-job start 'Clear the stuck export'

echo "The sample data is in $demo until you stop this."
relaybay ui --listen 127.0.0.1:0 "$@"
