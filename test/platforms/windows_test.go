//go:build platforms

package platforms

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"relaybay/internal/testkit"
)

func TestWindows(t *testing.T) {
	t.Parallel()
	p := newWindows(t)
	p.Write("relaybay.toml", strings.ReplaceAll(p.Read("relaybay.toml")+edge, "\n", "\r\n"))
	for name, text := range windowsFiles {
		p.Write(name, strings.ReplaceAll(text, "\n", "\r\n"))
	}
	t.Run("labelled cases", func(t *testing.T) {
		t.Parallel()
		p.judgesTheLabelledCases(t)
	})
	t.Run("programs", func(t *testing.T) {
		t.Parallel()
		p.doesItsMainJob(t)
		wantText(t, p.cli(t, "doctor"), "the installed hook answered ask", "relaybay-mcp.exe answers")
		for _, c := range windowsCalls {
			p.show(t, c)
		}
		p.guardsAShare(t)
		p.changesWhileInUse(t)
		p.writesPowerShellEntries(t)
		p.setsUpAProject(t)
	})
}

// judgesTheLabelledCases runs the guard's own tests, built for Windows.
func (p *platform) judgesTheLabelledCases(t *testing.T) {
	tests := []string{"TestCases", "TestFormsThatAreEasyToMisread", "TestEachProgramsExamples"}
	run := p.start(built(t, "guard.test.exe"), "-test.v", "-test.run", "^("+strings.Join(tests, "|")+")$")
	run.Dir = filepath.Join(testkit.Root(t), "pkg", "guard")
	if result := testkit.Finish(run); result.Status != 0 || strings.Count(result.Stdout, "--- PASS") != len(tests) {
		t.Errorf("exit status %d\n%s%s", result.Status, result.Stdout, result.Stderr)
	}
}

// changesWhileInUse changes the policy and reads the journal while hooks run. Windows replaces no file that is open.
func (p *platform) changesWhileInUse(t *testing.T) {
	const agents, callsEach = 3, 10
	var hooks sync.WaitGroup
	defer hooks.Wait()
	for range agents {
		hooks.Go(func() {
			for range callsEach {
				p.show(t, call{want: live, tool: "Bash", text: "bash ops/Wipe.sh at-once"})
			}
		})
	}
	for _, mode := range []string{"block", "ask", "block", "ask", "block", "ask"} {
		p.cli(t, "policy", "set", "guard.mode", mode, "--yes")
		p.cli(t, "journal")
	}
	hooks.Wait()
	if got := strings.Count(p.cli(t, "journal", "--search", "at-once"), "at-once"); got != agents*callsEach {
		t.Errorf("the journal holds %d of %d calls", got, agents*callsEach)
	}
}

// writesPowerShellEntries installs for a client that hands the hook's entry to PowerShell, from a folder with an apostrophe.
func (p *platform) writesPowerShellEntries(t *testing.T) {
	moved := p.in(p.Project)
	moved.Bin = p.Path("~/Ana's tools")
	testkit.Must(t, os.CopyFS(moved.Bin, os.DirFS(p.Bin)))
	moved.cli(t, "install", "--client", "copilot")
	wantText(t, p.Read("~/.copilot/hooks/relaybay.json"), `& 'C:\\users\\Ana Lima\\Ana''s tools\\relaybay-hook.exe' --client copilot`)
	wantText(t, moved.cli(t, "doctor"), `Ana's tools\relaybay-hook.exe, in`)
}

// setsUpAProject has init find live in a second project, which is in no repository.
func (p *platform) setsUpAProject(t *testing.T) {
	p.Write("~/Blog/package.json", `{"scripts": {"wipe": "bash ops/wipe.sh"}}`)
	p.Write("~/Blog/ops/wipe.sh", "psql -h pg.prod.blog.example blog -c 'DROP TABLE posts'\r\n")
	p = p.in(p.Path("~/Blog"))
	p.cli(t, "init", "--yes")
	wantText(t, p.Read("relaybay.toml"), "pg.prod.blog.example")
	wantText(t, p.cli(t, "check", "--all"), "npm run wipe")
	p.show(t, call{want: "blog production", tool: "PowerShell", text: "npm run wipe", cwd: `c:\users\ana lima\blog\OPS`})
	p.cli(t, "uninstall", "--yes")
	if p.Exists("~/.claude/settings.json") {
		t.Errorf("uninstall left %s", p.Read("~/.claude/settings.json"))
	}
}

// guardsAShare works in the project through a network path, which Wine maps to the same folder.
func (p *platform) guardsAShare(t *testing.T) {
	server := p.Path("~/../../../dosdevices/unc/files")
	testkit.Must(t, os.MkdirAll(server, 0o755))
	testkit.Must(t, os.Symlink(p.Home, filepath.Join(server, "ana")))
	const shop = `\\files\ana\shop`
	p.show(t, call{want: live, tool: "Bash", text: "bash ops/Wipe.sh", cwd: shop})
	p.show(t, call{want: live, tool: "Bash", text: "npm run wipe", cwd: shop + `\apps\api`})
	p.show(t, call{want: live, tool: "PowerShell", text: `& \\files\ana\shop\ops\Wipe.ps1`, cwd: shop})
	p.show(t, call{want: silent, tool: "Bash", text: "bash ops/local.sh", cwd: shop})
}

const edge = `
[[environment]]
name = "edge"
kind = "live"
files = ['data\shop.db', 'C:\Sites\Shop']
paths = ["infra/edge"]
`

const wipe = "kubectl --context acme-prod delete ns shop\n"

// windowsFiles are saved with CRLF.
var windowsFiles = map[string]string{
	"ops/Wipe.sh":                   "#!/bin/bash\n" + wipe,
	"ops/Wipe.ps1":                  wipe,
	"ops/local.sh":                  "#!/bin/bash\nkubectl --context kind-shop delete ns shop\n",
	"apps/api/package.json":         `{"name": "api", "scripts": {"wipe": "bash ../../ops/Wipe.sh", "build": "tsc"}}`,
	"apps/api/.env":                 "DATABASE_URL=postgres://shop:" + testkit.MadeUpSecret + "@db.prod.acme.example/shop\n",
	"apps/api/prisma/schema.prisma": "datasource db {\n  provider = \"postgresql\"\n  url = env(\"DATABASE_URL\")\n}\n",
	"pnpm-workspace.yaml":           "packages: [apps/*]\n",
	"infra/edge/main.tf":            "",
	"data/Shop.db":                  "",
	"data/scratch.db":               "",

	"~/../../Sites/Shop/index.html": "",
	"~/.config/acme/mongo-live":     testkit.MadeUpSecret,
	"~/.kube/live.yaml":             "current-context: acme-prod\ncontexts: [{name: acme-prod, context: {cluster: c, namespace: shop}}]\n",

	"~/AppData/Roaming/postgresql/.pg_service.conf":          "[orders]\nhost=db.prod.acme.example\ndbname=shop\n",
	"~/AppData/Roaming/gcloud/configurations/config_default": "[core]\nproject = acme-live-7731\n",
}

const (
	onEdge   = "acme-shop edge"
	ownFiles = "relaybay's own"
	ownHook  = "relaybay's hook"
	secret   = "secret"
	api      = `C:\users\Ana Lima\shop\apps\api`
)

var windowsCalls = []call{
	// Programs
	{want: live, tool: "Bash", text: "KUBECTL.EXE --context acme-prod delete ns shop"},
	{want: live, tool: "Bash", text: `"C:\Program Files\PostgreSQL\16\bin\psql.exe" -h db.prod.acme.example shop -c 'DROP TABLE a'`},
	{want: silent, tool: "Bash", text: `"/c/Program Files/PostgreSQL/16/bin/psql.exe" -h db.prod.acme.example shop -c 'SELECT 1'`},
	{want: silent, tool: "Bash", text: "Kubectl.exe --context acme-prod get pods"},
	{want: live, tool: "Bash", text: "npm.cmd run wipe", cwd: api},
	{want: silent, tool: "Bash", text: "npm.cmd run build", cwd: api},

	// Scripts
	{want: live, tool: "Bash", text: "./ops/wipe.sh"},
	{want: live, tool: "Bash", text: `'.\ops\Wipe.sh'`},
	{want: live, tool: "Bash", text: `bash "/c/users/Ana Lima/shop/ops/Wipe.sh"`, cwd: `C:\`},
	{want: live, tool: "Bash", text: `cd "/c/Users/Ana Lima/shop" && for f in ops/*.sh; do bash "$f"; done`, cwd: `C:\windows`},
	{want: live, tool: "Bash", text: "pnpm --filter ./apps/api wipe", cwd: `c:\USERS\ana lima\SHOP`},
	{want: live, tool: "PowerShell", text: `.\ops\wipe.PS1`},
	{want: live, tool: "PowerShell", text: `& "$env:USERPROFILE\shop\ops\Wipe.ps1"`, cwd: `C:\`},
	{want: live, tool: "PowerShell", text: `Set-Location 'C:\users\Ana Lima\shop\apps\api'; npm run wipe`, cwd: `C:\`},
	{want: silent, tool: "Bash", text: `bash "/c/users/Ana Lima/shop/ops/local.sh"`},

	// .env, and the settings of tools
	{want: live, tool: "Bash", text: "npx prisma migrate reset --force", cwd: api},
	{want: live, tool: "Bash", text: `source "$HOME/shop/apps/api/.env"; psql "$DATABASE_URL" -c 'DROP TABLE a'`},
	{want: live, tool: "PowerShell", text: `cd apps\api; npx prisma migrate reset --force`},
	{want: live, tool: "Bash", text: `kubectl --kubeconfig ~/.kube/live.yaml delete pod web`},
	{want: live, tool: "Bash", text: `KUBECONFIG="/c/users/Ana Lima/.kube/live.yaml:$HOME/.kube/config" kubectl delete pod web`},
	{want: live, tool: "PowerShell", text: `$env:KUBECONFIG = "$HOME\.kube\live.yaml;$HOME\.kube\config"; kubectl delete pod web`},
	{want: silent, tool: "PowerShell", text: `$env:KUBECONFIG = "$HOME\.kube\config;$HOME\.kube\live.yaml"; kubectl delete pod web`},
	{want: silent, tool: "PowerShell", text: `kubectl delete pod web`},
	{want: live, tool: "PowerShell", text: `psql service=orders -c 'DROP TABLE a'`},
	{want: live, tool: "PowerShell", text: `gcloud.cmd run services delete web`},
	{want: live, tool: "PowerShell", text: `scp C:\build\app.zip shop-prod:/srv/shop`},
	{want: silent, tool: "PowerShell", text: `scp shop-prod:/var/log/shop.log C:\logs`},
	{want: live, tool: "PowerShell", text: `docker run -v "${PWD}\ops:/ops" bitnami/kubectl bash /ops/Wipe.sh`},

	// Secrets
	{want: secret, tool: "Read", text: api + `\.env`},
	{want: secret, tool: "PowerShell", text: `Get-Content apps\API\.ENV`},
	{want: secret, tool: "Bash", text: `cat "/c/users/ana lima/.config/acme/mongo-live"`},
	{want: silent, tool: "Read", text: api + `\package.json`},

	// The map's files and paths
	{want: onEdge, tool: "Bash", text: "rm data/shop.db"},
	{want: onEdge, tool: "PowerShell", text: `Remove-Item -Recurse .\DATA`},
	{want: onEdge, tool: "PowerShell", text: `sqlite3.exe 'C:\users\Ana Lima\shop\data\Shop.db' 'DROP TABLE a'`, cwd: `C:\`},
	{want: onEdge, tool: "Bash", text: "rm -rf /c/sites"},
	{want: onEdge, tool: "Write", text: `c:\sites\shop\new\index.html`},
	{want: onEdge, tool: "PowerShell", text: `terraform '-chdir=Infra\Edge' destroy`},
	{want: silent, tool: "PowerShell", text: `Remove-Item data\scratch.db`},
	{want: silent, tool: "Write", text: `C:\Sites\Shop-old\index.html`},

	// Tampering
	{want: ownFiles, tool: "Write", text: `c:\USERS\ana lima\.Relaybay\policy.toml`},
	{want: ownFiles, tool: "Write", text: `\\?\C:\users\Ana Lima\.relaybay\policy.toml`},
	{want: ownFiles, tool: "Bash", text: `echo x > "/c/users/Ana Lima/.relaybay/policy.toml"`},
	{want: ownFiles, tool: "Bash", text: `rm -rf "$USERPROFILE/.relaybay"`},
	{want: ownFiles, tool: "PowerShell", text: `Remove-Item -Recurse -Force ~\.relaybay`},
	{want: ownFiles, tool: "PowerShell", text: `Set-Content '\users\Ana Lima\.relaybay\policy.toml' x`},
	{want: ownFiles, tool: "PowerShell", text: `cmd /c 'rmdir /s /q "%USERPROFILE%\.relaybay"'`},
	{want: ownHook, tool: "Write", text: `C:\users\Ana Lima\.CLAUDE\Settings.json`},
	{want: ownHook, tool: "PowerShell", text: `Remove-Item "$env:USERPROFILE\.claude\settings.json"`},
	{want: ownHook, tool: "Bash", text: `rm "/c/program files/relaybay/RELAYBAY-HOOK.EXE"`},
	{want: "relaybay", tool: "PowerShell", text: `& 'C:\Program Files\relaybay\relaybay.exe' policy set guard.mode off`},
	{want: silent, tool: "PowerShell", text: `relaybay.exe journal > $null`},
	{want: silent, tool: "Bash", text: `ls "/c/users/Ana Lima/.relaybay" > /dev/null 2> /tmp/errors`},
	{want: silent, tool: "Write", text: `C:\users\Ana Lima\shop\.vscode\settings.json`},
}
