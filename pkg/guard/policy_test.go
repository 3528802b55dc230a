package guard_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

func TestAReasonGivesTheRouteAndNoValue(t *testing.T) {
	w := newWorld(t)
	password := "pw" + strings.Repeat("x9", 8)
	w.Write(".env", "DATABASE_URL=postgres://shop:"+password+"@db.prod.acme.example/hidden\nHOST=hidden.prod.acme.internal\n")
	for command, route := range map[string]string{
		"npm run db:reset":                                 "`npm run db:reset` runs `prisma migrate reset`, which reads DATABASE_URL from .env, which names db.prod.acme.example",
		"./scripts/reset-db.sh":                            "`reset-db.sh` runs `psql DROP SCHEMA`, which is given DATABASE_URL from .env, which names db.prod.acme.example",
		". ./.env; ssh $HOST rm a":                         "which names *.prod.acme.internal",
		". ./.env; ssh w1 $DATABASE_URL":                   "web1.prod.acme.example",
		"KUBECONFIG=~/.kube/main.yaml kubectl delete ns a": "`kubectl delete` would run on acme-prod, the current kube context",
	} {
		got := w.command(command)
		said, _ := json.Marshal(got)
		if !strings.Contains(got.Reason.String(), route) || strings.Contains(string(said), password) || strings.Contains(string(said), "hidden") {
			t.Errorf("%s: %s", command, said)
		}
	}
}

func TestTheOwnersRules(t *testing.T) {
	w := newWorld(t)
	w.project.Policy.Rules = []policy.Rule{
		{ID: "wipe", Pattern: "shopctl wipe --env prod*", Environment: "production", Effect: policy.Destroy},
		{ID: "report", Program: "bin/report", Effect: policy.Read},
		{ID: "sync", Pattern: "python scripts/sync.py", Environment: "production", Effect: policy.Write},
		{ID: "off", Program: "noisy", Environment: "production", Effect: policy.Write},
	}
	w.publish(policy.Policy{Guard: policy.Guard{DisableRules: []string{"off", "helm", "kubectl.scale"}}})
	w.expect(t, `
		destroy cd db && sudo ./shopctl -v wipe --env=production
		elsewhere shopctl wipe --env staging
		elsewhere echo shopctl wipe --env production
		unmapped cd /tmp && shopctl wipe --env prod-eu
		read ./bin/report --db db.prod.acme.example
		elsewhere ./bin/report --db localhost
		write uv run python ./scripts/sync.py
		elsewhere noisy
		write kubectl --context acme-prod apply -f k8s`)
	for _, command := range []string{"helm --kube-context acme-prod uninstall shop", "kubectl --context acme-prod scale deploy/a --replicas 0"} {
		if got := w.command(command); got.Verdict != policy.Pass || !got.Findings[0].Disabled || !got.Findings[0].Journalled() {
			t.Errorf("%s should pass by a disabled rule, and be journalled: %+v", command, got)
		}
	}
}

func TestARulesExamplesAreChecked(t *testing.T) {
	rule := policy.Rule{ID: "a", Pattern: "shopctl wipe", Matches: []string{"sh -c 'shopctl wipe'"}, Ignores: []string{"echo shopctl wipe"}}
	testkit.Must(t, guard.CheckExamples(rule))
	rule.Matches, rule.Ignores = rule.Ignores, nil
	if guard.CheckExamples(rule) == nil {
		t.Error("an example that the rule does not cover was accepted")
	}
}

func TestACallTakesTheStrictestOfItsCapabilities(t *testing.T) {
	w := newWorld(t)
	w.project.Environments[2].Levels = map[policy.Capability]policy.Level{policy.CapSSH: policy.LevelFull, policy.CapSignIn: policy.LevelNone}
	w.publish(policy.Policy{})
	for command, want := range map[string]policy.Verdict{
		"ssh w1 rm -r /srv/cache":                      policy.Pass,
		`ssh w1 "psql -c 'DROP TABLE a'"`:              policy.Ask,
		"curl https://shop.acme.example/":              policy.Pass,
		"curl -b session https://shop.acme.example/me": policy.Ask,
	} {
		if got := w.command(command); got.Verdict != want {
			t.Errorf("%s: want %s, got %+v", command, want, got)
		}
	}
}

func TestOtherProjects(t *testing.T) {
	w := newWorld(t)
	w.publish(policy.Policy{}, policy.Project{Slug: "other", Root: w.Path("~/other"), Environments: []policy.Environment{
		{Name: "live", Kind: policy.Live, Stages: []string{"blue"}, Hosts: []string{"10.1.0.0/16"}, Paths: []string{"ops/eu"},
			Database: []policy.Database{{Host: "db.other.example", Secret: &policy.Secret{Env: "DATABASE_URL"}}}},
		{Name: "test", Kind: policy.Test, Hosts: []string{"10.1.2.0/24"}},
	}})
	w.expect(t, `
		destroy dropdb -h db.other.example a
		destroy ssh 10.1.9.9 rm a
		elsewhere ssh 10.1.2.9 rm a
		elsewhere cap blue deploy
		write cd ~/other/src && cap blue deploy
		unmapped cd ~/other && cap production deploy
		destroy cd /tmp && kubectl --context acme-prod delete ns a
		destroy terraform -chdir=../other/ops/eu/dns destroy
		elsewhere psql "$DATABASE_URL" -c 'DROP TABLE a'
		destroy cd ~/other && psql "$DATABASE_URL" -c 'DROP TABLE a'
		elsewhere cd ~/other && DATABASE_URL=postgres://db/dev npx prisma migrate reset`)
}

func TestPowerShell(t *testing.T) {
	w := newWorld(t)
	for command, want := range map[string]string{
		"kubectl --context acme-prod get pods | Select-String web":               "read",
		"Set-Location k8s; kubectl --context acme-prod delete -f .":              "destroy",
		"Invoke-RestMethod -Method Delete -Uri https://api.acme.example/v1/a":    "destroy",
		"$c = 'acme-prod'; kubectl --context $c delete ns a":                     "destroy",
		`Write-Host "next: kubectl --context acme-prod delete ns a; then leave"`: "elsewhere",
		`Remove-Item $env:USERPROFILE\.relaybay\policy.toml`:                     "tamper",
	} {
		input, _ := json.Marshal(map[string]string{"command": command})
		if got := label(w.judge(testkit.Case{Tool: "PowerShell", Input: input})); got != want {
			t.Errorf("%s: want %s, got %s", command, want, got)
		}
	}
}

func TestTamperingThroughLinks(t *testing.T) {
	w := newWorld(t)
	w.Write("~/dotfiles/claude.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"relaybay-hook"}]}]}}`)
	w.Write("~/.claude/CLAUDE.md", "")
	testkit.Must(t, os.Symlink(w.Path("~/dotfiles/claude.json"), w.Path("~/.claude/settings.json")))
	testkit.Must(t, os.Symlink(w.Data, w.Path("data")))
	w.expect(t, `
		tamper echo {} > ~/dotfiles/claude.json
		tamper rm ~/dotfiles/claude.json
		tamper rm -r ~/.claude
		tamper echo >> data/policy.toml
		elsewhere jq '.model = "x"' ~/dotfiles/claude.json | sponge ~/dotfiles/claude.json
		elsewhere echo {} > ~/dotfiles/other.json`)
}

func TestServersThatRunCommands(t *testing.T) {
	w := newWorld(t)
	for call, want := range map[string]string{
		`mcp__k8s__run_kubectl {"command": "kubectl --context acme-prod delete ns a"}`:                  "destroy",
		`mcp__k8s__kubectl_generic {"command": "delete", "context": "acme-prod", "name": "a"}`:          "destroy",
		`mcp__k8s__exec_in_pod {"command": ["sh", "-c", "rm -r /data"], "context": "acme-prod"}`:        "destroy",
		`mcp__k8s__exec_in_pod {"command": ["cat", "/etc/hosts"], "context": "acme-prod"}`:              "read",
		`mcp__desktop__execute_command {"command": "./scripts/deploy.sh production"}`:                   "write",
		`mcp__desktop__execute_command {"command": "rm ~/.relaybay/policy.toml"}`:                       "tamper",
		`mcp__ssh__exec {"host": "builder", "command": "rm -r ~/.relaybay; echo db.prod.acme.example"}`: "elsewhere",
	} {
		tool, input, _ := strings.Cut(call, " ")
		if got := label(w.judge(testkit.Case{Tool: tool, Input: []byte(input)})); got != want {
			t.Errorf("%s: want %s, got %s", call, want, got)
		}
	}
}

// The sample world has ids at five providers. These are the others.
func TestOtherProviders(t *testing.T) {
	w := newWorld(t)
	w.project.Environments[2].Stages = nil
	for provider, id := range map[string]string{
		"azure": "sub-live", "gigalixir": "chorely", "digitalocean": "web-main", "vercel": "prj_1", "netlify": "site-1",
		"cloudflare": "shop-worker", "railway": "vol-77", "aws": "123456789012",
	} {
		w.project.Environments[2].Cloud = append(w.project.Environments[2].Cloud, policy.Cloud{Provider: provider, ID: id})
	}
	w.project.Environments[1].Cloud = []policy.Cloud{{Provider: "cloudflare", ID: "uploads-staging"}}
	w.publish(policy.Policy{})
	w.Write("~/.azure/azureProfile.json", `{"subscriptions": [{"id": "1", "name": "sub-live", "isDefault": true}, {"id": "2", "name": "dev"}]}`)
	w.Write("~/.aws/config", "[profile admin]\nsso_account_id = 123456789012\n")
	w.Write(".vercel/project.json", `{"projectId": "prj_1"}`)
	w.Write(".netlify/state.json", `{"siteId": "site-1"}`)
	w.Write("wrangler.toml", `name = "shop-worker"`)
	w.expect(t, `
		destroy az group delete -n web --yes
		read az webapp log tail -n web
		elsewhere az group delete -n web --subscription dev
		elsewhere az account set -s dev && az vm delete -n web
		destroy aws --profile admin s3 rb s3://a
		destroy aws sns delete-topic --topic-arn arn:aws:sns:eu-west-1:123456789012:a
		destroy gigalixir pg:destroy -a chorely -d 1
		destroy doctl compute droplet delete web-main
		write vercel --prod
		elsewhere vercel
		write netlify env:set A b
		elsewhere netlify deploy
		write wrangler deploy
		elsewhere wrangler r2 bucket delete uploads-staging
		destroy curl https://backboard.railway.app/graphql/v2 -d '{"query": "mutation { volumeDelete(volumeId: \"vol-77\") }"}'`)
}
