package discover

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

type files = map[string]string

// discover guesses the map of ~/shop, a repository of acme's that holds some files.
func discover(t testing.TB, all files) *Map {
	t.Helper()
	root := writeProject(t, all)
	home := filepath.Dir(root)
	return Discover(Input{Root: root, Home: home, Getenv: func(name string) string { return files{"HOME": home}[name] }})
}

func writeProject(t testing.TB, all files) (root string) {
	t.Helper()
	home := t.TempDir()
	root = filepath.Join(home, "shop")
	write := func(name, text string) {
		path := filepath.Join(root, strings.Replace(name, "~/", "../", 1))
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		testkit.Must(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "$PROJECT", root)), 0o644))
	}
	write(".git/HEAD", "ref: refs/heads/main\n")
	write(".git/config", "[remote \"origin\"]\nurl = git@github.com:acme/shop.git\n")
	for name, text := range all {
		write(name, text)
	}
	return root
}

func live(m *Map) string {
	var titles []string
	for _, guess := range m.In(Production) {
		if guess.Kind != sortStage {
			titles = append(titles, strings.TrimPrefix(guess.Title, "git@github.com:acme/shop.git"))
		}
	}
	slices.Sort(titles)
	return strings.Join(titles, " ")
}

// kubeconfig takes contexts written as "name server [namespace]".
func kubeconfig(contexts ...string) string {
	clusters, named := "clusters:\n", "contexts:\n"
	for i, context := range contexts {
		fields := append(strings.Fields(context), "")
		clusters += fmt.Sprintf("- {name: c%d, cluster: {server: 'https://%s'}}\n", i, fields[1])
		named += fmt.Sprintf("- {name: '%s', context: {cluster: c%d, namespace: '%s'}}\n", fields[0], i, fields[2])
	}
	return clusters + named
}

func TestWhatIsLive(t *testing.T) {
	const kube, ssh, manifest = "~/.kube/config", "~/.ssh/config", "apiVersion: v1\nkind: Service\n"
	for _, c := range []struct {
		name, want string
		files
	}{
		{"a mirror on a cluster of its own is not", "acme-prod", files{
			kube: kubeconfig("acme-prod 192.0.2.1", "acme-prod-mirror 192.0.2.2"),
		}},
		{"an ssh pattern is, if it has the stage in it", "*.prod.acme.example", files{
			ssh: "Host *.prod.acme.example\nUser deploy\nHost *.staging.acme.example *.acme.example *\nUser me\n",
		}},
		{"an ssh pattern and a host that implies it are one", "*.prod.acme.example db.prod.acme.example", files{
			ssh: "Host *.prod.acme.example\nUser deploy\n", ".env.production": "DB_HOST=db.prod.acme.example",
		}},
		{"another name for the live cluster is", "*.prod.acme.example acme-prod acme-prod-mirror",
			files{kube: kubeconfig("acme-prod k.prod.acme.example", "acme-prod-mirror k.prod.acme.example")}},
		{"a live cluster through a tunnel", "shop-prod", files{
			kube: kubeconfig("shop-prod 127.0.0.1:8443", "kind-prod 127.0.0.1:6443"),
		}},
		{"namespaces on one cluster", "a/shop", files{kube: kubeconfig("a k.acme.example shop", "b k.acme.example shop-staging")}},
		{"namespaces in a Makefile", "main/shop-live", files{
			kube:       kubeconfig("main 192.0.2.1 shop-dev"),
			"Makefile": "ship:\n\thelm upgrade shop . -n shop-live\n",
		}},
		{"the only remote cluster", "do-ams3-one", files{
			kube:         kubeconfig("do-ams3-one 192.0.2.1", "minikube 192.0.2.2"),
			"k8s/a.yaml": manifest,
		}},
		{"but not for a project without Kubernetes", "", files{kube: kubeconfig("do-ams3-one 192.0.2.1")}},
		{"a case label names the context", "blue", files{
			kube:        kubeconfig("blue 192.0.2.1", "green 192.0.2.2"),
			"deploy.sh": "case $1 in\n  prod)\n    CTX=blue\n    ;;\n  staging) CTX=green ;;\nesac\nkubectl --context $CTX apply -f .\n",
		}},
		{"a make target names the host", "atlas", files{
			ssh:        "Host atlas\n HostName 192.0.2.1\nHost hermes\n HostName 192.0.2.2\nHost nas\n HostName 192.0.2.3\n",
			"Makefile": "deploy-staging:\n\tssh hermes ./up\n\ndeploy:\n\t@ssh -p 22 atlas ./up\n",
		}},
		{"an alias that is just the project's name", "shop", files{
			ssh: "Host shop\n HostName 192.0.2.1\nHost acme-ci\n HostName 192.0.2.2\n",
		}},
		{"an alias that is nobody's name", "prod-db", files{
			ssh: "Host prod-db\n HostName 192.0.2.1\nHost globex-prod\n HostName 192.0.2.2\n",
		}},
		{"a profile beside its staging twin", "aws/acme", files{
			"~/.aws/config": "[profile acme]\n[profile acme-staging]\n[profile personal]\n",
		}},
		{"a gcloud configuration", "gcp/acme-7731", files{
			"~/.config/gcloud/configurations/config_prod":    "[core]\nproject = acme-7731\n",
			"~/.config/gcloud/configurations/config_default": "[core]\nproject = acme-2210\n",
		}},
		{"staging on the live database", "db.x.example/app", files{
			".env.production": "DATABASE_URL=postgres://db.x.example/app", ".env.staging": "DATABASE_URL=postgres://db.x.example/app",
		}},
		{"a developer's database beside a live one", "b.x.example/app", files{
			".env": "DATABASE_URL=postgres://a.x.example/app\nPROD_DATABASE_URL=postgres://b.x.example/app",
		}},
		{"a server's own localhost and compose names", "", files{
			".env.production": "DATABASE_URL=postgres://localhost:5432/app\nREDIS_URL=redis://redis:6379\nDB_HOST=pg.default.svc.cluster.local",
		}},
		{"a tunnel's port", "localhost:15432/app", files{".env.production": "DATABASE_URL=postgres://localhost:15432/app"}},
		{"third parties", "https://brand.example search.brand.example", files{
			".env.production": "APP_URL=https://brand.example\nSEARCH_URL=https://search.brand.example\nAPI_URL=https://api.stripe.com\n" +
				"MAIL_HOST=smtp.postmarkapp.com\nS3_ENDPOINT=https://s3.amazonaws.com\nGEO=https://geo.vendor.example/v1",
			".env": "API_URL=https://api.weather.example",
		}},
		{"placeholders", "", files{
			".env.example":     "DATABASE_URL=postgres://db.host.example/app",
			".env.prod.sample": "DB_HOST=your-host.example",
		}},
		{"connection strings that are not URLs", "a.x.example/one b.x.example/two c.x.example/three", files{
			"appsettings.Production.json":                    `{"ConnectionStrings": {"Default": "Server=tcp:a.x.example,1433;Database=one"}}`,
			"src/main/resources/application-prod.properties": "spring.datasource.url=jdbc:postgresql://b.x.example:5432/two?ssl=true",
			"config/prod.env":                                "MYSQL_DSN=app:pw@tcp(c.x.example:3306)/three",
		}},
		{"sections of one file", "b.x.example/app", files{
			"config/config.json": `{"test": {"host": "a.x.example",
			"database": "app"}, "production": {"host": "b.x.example",
			"database": "app"}}`,
		}},
		{"compose for production", "db.x.example/app", files{
			"docker-compose.prod.yml": "services:\n  web:\n    environment:\n      - DATABASE_URL=postgres://db.x.example/app\n    image: ghcr.io/acme/shop",
		}},
		{"Terragrunt's folder called live", "live/prod", files{
			"live/prod/db/terragrunt.hcl": "",
			"live/dev/db/terragrunt.hcl":  "",
			"live/terragrunt.hcl":         "",
		}},
		{"a root with workspaces", "", files{
			"infra/main.tf": "terraform {\n backend \"s3\" {}\n}\nlocals { env = terraform.workspace }",
		}},
		{"main deploys to staging, tags to live", "", files{".github/workflows/cd.yml": "on: {push: {branches: [main], tags: ['v*']}}\njobs:\n" +
			"  a: {environment: staging}\n  b: {environment: production, if: \"startsWith(github.ref, 'refs/tags/')\"}"}},
		{"one job for two branches", "#main", files{".github/workflows/cd.yml": "on: {push: {branches: [main, staging]}}\njobs:\n" +
			"  a: {steps: [{uses: akhileshns/heroku-deploy@v3}]}"}},
		{"tests and documentation deploy nothing", "", files{
			".github/workflows/ci.yml":   "on: [push]\njobs: {test: {steps: [{run: 'npx prisma migrate deploy && npm test'}]}}",
			".github/workflows/docs.yml": "on: [push]\njobs: {deploy: {environment: github-pages, steps: [{uses: actions/deploy-pages@v4}]}}",
		}},
		{"an Argo application", "#release argo/prod.yaml", files{"argo/prod.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\n" +
			"spec: {source: {repoURL: 'git@github.com:acme/shop.git', targetRevision: release}}"}},
		{"a developer's own site", "", files{".env": "APP_URL=http://shop.test", "web/.env": "SITE_URL=https://shop.ddev.site"}},
		{"both hosts of a Neon database", "ep-a-pooler.eu.neon.tech/app ep-a.eu.neon.tech/app",
			files{".env.production": "DATABASE_URL=postgres://ep-a-pooler.eu.neon.tech/app"}},
		{"sections in code", "b.x.example/app", files{"knexfile.js": "module.exports = {\n staging: {\n  host: 'a.x.example', database: 'try'\n },\n" +
			" production: {\n  connection: {\n   host: 'b.x.example',\n   database: 'app'\n  }\n }\n}"}},
		{"the zone of a live host", "*.prod.acme.example db.eu.prod.acme.example", files{".env": "DB_HOST=db.eu.prod.acme.example"}},
		{"but not a provider's zone", "acme.prod.dbhost.example", files{".env.production": "DB_HOST=acme.prod.dbhost.example"}},
		{"nor one inside staging", "", files{".env": "DB_HOST=db.prod.staging.acme.example"}},
		{"the rest of a cluster with a staging namespace", "acme", files{kube: kubeconfig("acme 192.0.2.1 shop-staging")}},
		{"but not where live has a cluster of its own", "acme-prod", files{
			kube: kubeconfig("acme-two 192.0.2.1 shop-staging", "acme-prod 192.0.2.2"),
		}},
		{"every member of a replica set", "a.x.example/app b.x.example/app", files{
			".env.production": "MONGO_URL=mongodb://u:p@a.x.example:27017,b.x.example:27018/app?appName=me@work",
		}},
		{"a Fly config for a stage", "edge.fly.dev fly/edge", files{"fly.production.toml": "app = 'edge'"}},
		{"tunnels that scripts open", "db.x.example localhost:16379 shop-prod", files{
			"Makefile": "cache:\n\tkubectl --context shop-prod port-forward svc/redis 16379:6379\n" +
				"db-prod:\n\tssh -N -L 15432:db.x.example:5432 jump\n",
		}},
		{"Deployer's hosts", "192.0.2.1", files{
			"deploy.php": "host('a')->setHostname('192.0.2.1')->setLabels(['stage' => 'prod']);\nhost('staging')->set('hostname', '192.0.2.2');",
		}},
		{"Envoy's servers", "192.0.2.1 192.0.2.3", files{
			"Envoy.blade.php": "@servers(['web' => ['u@192.0.2.1', 'u@192.0.2.3'], 'staging' => 'u@192.0.2.2', 'here' => '127.0.0.1'])",
		}},
		{"a site that a load test is aimed at", "https://www.shop.example shop.example", files{
			"load-test.yml": "config: {target: 'https://www.shop.example'}", ".env.test": "BASE_URL=https://www.shop.example",
		}},
		{"a host that both live and a test name", "search.shop.example", files{
			".env.production": "SEARCH_URL=https://search.shop.example", "smoke-test.sh": "curl https://search.shop.example/up",
		}},
		{"Let's Encrypt", "k8s/prod", files{"k8s/prod/issuer.yaml": "apiVersion: cert-manager.io/v1\nkind: ClusterIssuer\n" +
			"spec: {acme: {server: 'https://acme-v02.api.letsencrypt.org/directory'}}\n---\n" +
			"server: https://acme-staging-v02.api.letsencrypt.org/directory"}},
		{"somebody's CDN", "", files{"sponsors.yml": "- logo_url: https://cdn.prod.vendor.example/a.png"}},
		{"a file's name", "", files{
			".env.production": "HEROKU_APP=app.json\nDB_HOST=database.yml", "deploy.sh": "fly deploy --app \"$(grep app fly.toml)\"",
		}},
		{"an account beside its profile", "aws/210987654321 aws/acme-prod", files{
			"~/.aws/config": "[profile acme-prod]\nsso_account_id = 210987654321\n[profile acme-dev]\nsso_account_id = 310987654321",
		}},
		{"and one that staging shares", "aws/210987654321 aws/acme-prod", files{
			"~/.aws/config": "[profile acme-prod]\nsso_account_id = 210987654321\n[profile acme-staging]\nsso_account_id = 210987654321",
		}},
		{"the role and the app of a workflow", "aws/210987654321 heroku/storefront", files{".github/workflows/cd.yml": "on: workflow_dispatch\n" +
			"jobs: {a: {environment: production, steps: [{uses: a/b@v1, with: {role-to-assume: 'arn:aws:iam::210987654321:role/ci'}},\n" +
			"  {uses: akhileshns/heroku-deploy@v3, with: {heroku_app_name: storefront}}]}}"}},
		{"an app in a task file", "heroku/storefront", files{
			"fabfile.py": "PRODUCTION_APP = 'storefront'\nSTAGING_APP = 'rehearsal'\ndef shell(c):\n    c.run('heroku run bash')",
		}},
		{"Fabric's hosts", "192.0.2.1", files{
			"fabfile.py": "def staging():\n    env.hosts = ['u@192.0.2.2']\ndef production():\n    env.hosts = ['u@192.0.2.1']",
		}},
		{"Envoy's variables", "192.0.2.1", files{
			"Envoy.blade.php": "@setup\n$server = \"192.0.2.1\";\n$login = 'forge@'.$server;\n@endsetup\n@servers(['web' => $login])",
		}},
		{"a table of stages in the docs", "#main heroku/storefront https://shop.example", files{"docs/deploy.md": "" +
			"| Environment | Branch | URL | Heroku |\n|---|---|---|---|\n| Production | `main` | https://shop.example/ | `storefront` |\n" +
			"| Staging | `next` | https://next.shop.example | `rehearsal` |\n\nTry `heroku ps -a my-app-production`."}},
		{"a branch that Flux applies, and none of somebody else's", "#main", files{"cluster/sync.yaml": "" +
			"apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nspec: {sync: {url: 'https://github.com/acme/shop', ref: refs/heads/main}}\n" +
			"---\napiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nspec: {sync: {url: 'https://github.com/vendor/tool'}}"}},
		{"a cluster called live that holds every stage", "helm/values-prod.yaml live/shop-prod", files{
			kube: kubeconfig("live 192.0.2.1 shop-dev"), "helm/values-prod.yaml": "a: 1", "helm/values-preprod.yaml": "a: 1",
		}},
		{"a local state with something in it", "infra", files{
			"infra/terraform.tfstate": `{"resources": [{"type": "aws_db_instance"}]}`, "scratch/terraform.tfstate": `{"resources": []}`,
		}},
		{"SAM's default stack", "aws/shop-api", files{
			"samconfig.toml": "[default.deploy.parameters]\nstack_name = 'shop-api'\n[dev.deploy.parameters]\nstack_name = 'shop-two'",
		}},
		{"a stage that a variable selects", "heroku/storefront", files{
			"Makefile": "ifeq ($(ENV),production)\nAPP = storefront\nelse\nAPP = rehearsal\nendif\nrestart:\n\theroku restart -a $(APP)",
		}},
		{"a stage that a script puts into a name", "fly/edge-production", files{
			"bin/ship": "#!/bin/sh\n# Usage: ship staging or ship production\nfly deploy -a \"edge-$1\" >/dev/null",
		}},
		{"a script that a plain deploy only passes on to", "", files{
			"package.json": `{"scripts": {"deploy": "npm run up:staging", "up:staging": "heroku restart -a rehearsal"}}`,
		}},
		{"this user's current context, which a script only happens to use", "", files{
			kube:       "current-context: one\n" + kubeconfig("one 192.0.2.1", "two 192.0.2.2"),
			"Makefile": "deploy-prod:\n\tkubectl apply -f k8s",
		}},
		{"a staging job that is aimed at the only server", "192.0.2.1", files{
			"config/deploy.yml":        "servers: [192.0.2.1]",
			".github/workflows/cd.yml": "on: workflow_dispatch\njobs: {a: {environment: staging, steps: [{run: kamal lock release}]}}",
		}},
		{"a stage that just is given", "heroku/storefront", files{
			"justfile": "env := 'dev'\napp := if env == 'production' { 'storefront' } else { '' }\nup:\n  heroku restart -a {{ app }}",
		}},
		{"the site above staging", "shop.example", files{".env.staging": "APP_URL=https://staging.shop.example"}},
		{"a provider's API that every stage calls", "envs/prod", files{
			"envs/prod/main.tf": `api_url = "https://api.paas.example"`, "envs/dev/main.tf": `api_url = "https://api.paas.example"`,
		}},
		{"the environment that Railway has linked here", "railway/e-1", files{"~/.railway/config.json": `{"projects": {
			"$PROJECT": {"environment": "e-1", "environmentName": "production"},
			"$PROJECT-two": {"environment": "e-2", "environmentName": "production"}}}`}},
		{"a table of domains by stage", "https://api.shop.example", files{
			"common.yml": "custom: {domains: {prod: api.shop.example, dev: api-dev.shop.example}}",
		}},
		{"the site of a stage called local", "https://www.shop.example shop.example", files{
			"env/local/site.yaml": "app: {url: 'https://www.shop.dev'}", "env/production/site.yaml": "app: {url: 'https://www.shop.example'}",
		}},
		{"a recipe's parameter", "", files{"justfile": "deploy host:\n  ssh {{host}}.shop.example ./up"}},
		{"one state that holds every stage", "infra", files{
			"infra/main.tf": "terraform {\n backend \"s3\" {}\n}", "infra/prod-fleet.tf": "", "infra/staging-fleet.tf": "",
		}},
		{"the project's bucket, which a target uploads to", "aws/shop-assets", files{
			"Makefile": "assets:\n\taws s3 sync dist s3://shop-assets/\ndata:\n\taws s3 cp s3://shop-samples/a.csv .\n" +
				"try:\n\taws s3 sync dist s3://shop-assets-dev/",
		}},
		{"an inventory's machines, but for the one named for tests", "a.corp.example b.corp.example", files{
			"ansible/ansible.cfg": "", "ansible/hosts": "[web]\na.corp.example\nb.corp.example\nweb-tst.corp.example",
		}},
		{"a second stage of Capistrano's, whatever it is called", "192.0.2.1 192.0.2.2", files{
			"config/deploy/production.rb": `server "192.0.2.1"`, "config/deploy/peony.rb": `server "192.0.2.2"`, "config/deploy/qa.rb": `server "192.0.2.3"`,
		}},
		{"a machine that a script takes from .env, as a host and for ssh", "192.0.2.1 192.0.2.1", files{
			".env": "BE_HOST=192.0.2.1", "bin/restart.sh": "source .env\nssh app@$BE_HOST ./restart",
		}},
		{"the default AWS profile, where the project deploys with it", "aws/default", files{
			"~/.aws/config": "[default]\nregion = eu-west-1", "package.json": `{"scripts": {"deploy": "cdk deploy --all"}}`,
		}},
		{"but not where it only reads with it", "", files{
			"~/.aws/config": "[default]\nregion = eu-west-1", "package.json": `{"scripts": {"data": "aws s3 cp s3://samples/a.csv ."}}`,
		}},
		{"a Google project of the sandbox's family", "gcp/acme-ns", files{
			"~/.config/gcloud/configurations/config_default": "[core]\nproject = acme-sandbox",
			"cloudbuild.yaml": "steps: [{env: [PROJECT_IN=acme-ns]}, {env: [PROJECT_NAME=other-thing]}]",
		}},
		{"a branch that the docs say is deployed", "#main", files{"README.md": "Each merge to `main` is deployed automatically."}},
		{"but not one that they say goes to staging", "", files{"README.md": "Each merge to `main` is deployed to staging automatically."}},
		{"a name for this machine, and minikube under another name", "", files{
			kube: kubeconfig("shop 192.168.49.2:8443"), "Makefile": "migrate:\n\tcurl -X POST https://local-api.shop.example/migrate\n\tkubectl apply -f k8s",
		}},
		{"a resource that staging's job changes under the same name", "", files{
			".github/workflows/cd.yml": "on: workflow_dispatch\njobs:\n" +
				"  a: {environment: staging, steps: [{run: aws lambda update-function-code --function-name system_status}]}\n" +
				"  b: {environment: production, steps: [{run: aws lambda update-function-code --function-name system_status}]}",
		}},
		{"the app and the machine of a Dokku remote", "dokku/shop-eu dokku@paas.corp.example:shop-eu paas.corp.example", files{
			".git/config": "[remote \"dokku\"]\nurl = dokku@paas.corp.example:shop-eu\n",
		}},
		{"machines that the project names and an ssh pattern covers", "build3.corp.example", files{
			"~/.ssh/config": "Host *.corp.example *.amazonaws.com\n  User me", "hosts.nix": `a = "build3.corp.example"; b = "x.s3.amazonaws.com"; c = "qa.corp.example";`,
		}},
		{"settings in code that are named for production, and the project's bucket", "192.0.2.1 aws/shop-assets", files{
			"app_config.py": "PRODUCTION_SERVERS = ['192.0.2.1']\nSTAGING_SERVERS = ['192.0.2.2']\nDNS_SERVER = '192.0.2.3'\nB = env.get('S3_BUCKET', 'shop-assets')",
		}},
		{"the branch that a cloud's pipeline follows", "#main", files{"cdk/stack.ts": "CodePipelineSource.connection('acme/shop', branch)"}},
		{"a site on GitHub Pages", "#main https://shop.example", files{"CNAME": "shop.example\n"}},
		{"a machine that the docs log in to, under each of its names", "atlas ops", files{
			ssh: "Host atlas ops\n HostName 192.0.2.1\nHost vault\n HostName 192.0.2.2\n", "site/src/docs/ops/run.md": "Run ssh -t atlas. Keys are in the vault.",
		}},
		{"one whose key is the project's", "192.0.2.1", files{ssh: "Host 192.0.2.1\n IdentityFile ~/.ssh/shop.pem\nHost nas\n HostName 192.0.2.2\n"}},
		{"but not by a key that opens them all", "", files{ssh: "Host kiwi\n HostName 192.0.2.2\nHost *\n IdentityFile ~/.ssh/shop.pem\n"}},
		{"the network behind live's bastion", "10.0.0.0/16 shop-prod-jump", files{
			ssh: "Host shop-prod-jump\n HostName 192.0.2.1\nHost 10.0.*\n ProxyJump shop-prod-jump\nHost 10.1.*\n ProxyJump shop-stage-jump\nHost 10.2.*\n User a\n",
		}},
		{"machines that a pattern of question marks covers", "kiwi-51", files{ssh: "Host kiwi-??\n User a\n", "README.md": "It runs on kiwi-51, not kiwi-510."}},
		{"the owner's account, and not its CI's", "aws/acme", files{"~/.aws/config": "[profile acme]\n[profile acme-ci]\n[profile school]\n"}},
		{"but not beside one that is marked live", "aws/acme-prod", files{"~/.aws/config": "[profile acme]\n[profile acme-prod]\n"}},
		{"the plain twin of a staging app", "heroku/kiosk", files{"Makefile": "stage:\n\theroku restart -a kiosk-staging\n"}},
		{"the branch that a platform builds", "#main", files{"railway.json": "{}"}},
		{"a deploy that throws its output away", "#main", files{
			".github/workflows/cd.yml": "on: {push: {branches: [main]}}\njobs: {deploy: {steps: [{run: ssh $HOST ./up 2>/dev/null}]}}",
		}},
		{"a workflow's variable, which only staging's job uses", "", files{
			".github/workflows/cd.yml": "on: workflow_dispatch\nenv: {SSH_HOST: kiwi.shop.example}\njobs:\n" +
				"  a: {environment: staging, steps: [{run: ssh $SSH_HOST ./up}]}\n  b: {environment: production, steps: [{run: ./up}]}",
		}},
		{"a machine whose name an inventory for tests borrows", "kiwi", files{
			ssh: "Host kiwi\n HostName 192.0.2.1\n", "inventory/hosts.ini": "kiwi\n", "testing/inventory/hosts.ini": "kiwi\n",
		}},
		{"the database in Kamal's secrets", "192.0.2.4/shop", files{
			".kamal/secrets": "DATABASE_URL=postgres://192.0.2.4/shop", ".kamal/secrets.staging": "DATABASE_URL=postgres://192.0.2.5/shop",
		}},
		{"a server on which a test script has a database of its own", "db.x.example/app", files{
			".env": "DB_HOST=db.x.example\nDB_DATABASE=app", "composer.json": `{"scripts": {"test": "DB_DATABASE=app_tests php artisan migrate"}}`,
		}},
		{"a Terraform root without a backend, but not one for Docker", "ops", files{
			"ops/provider.tf": `provider "hcloud" {}`, "kit/main.tf": `provider "docker" {}`,
		}},
		{"the database in .NET's user secrets, and no emulator's project", "db.x.example/app", files{
			"Api/Api.csproj": "<UserSecretsId>api-1</UserSecretsId>", "tools/.env": "FIREBASE_PROJECT_ID=shop-local",
			"~/.microsoft/usersecrets/api-1/secrets.json": `{"ConnectionStrings:Main": "Server=db.x.example;Database=app"}`,
		}},
		{"a public address that the docs log in to, but no example", "93.184.215.14", files{
			"README.md": "```\nssh root@93.184.215.14\nssh root@203.0.113.5\n```", "deploy.sh": "ssh ${HOST:-me@your-host} ./up",
		}},
		{"the default profile of a project that uses AWS", "aws/default", files{"~/.aws/config": "[default]\n", "package.json": `{"dependencies": {"aws-sdk": "2"}}`}},
		{"a cluster for the project's templates", "one", files{kube: kubeconfig("one 192.0.2.1"), "kubernetes/web.tmpl": manifest}},
		{"the app in the docs that has the project's very name", "scalingo/shop", files{
			"README.md": "```\nscalingo -a shop restart\nscalingo -a my-shop-copy restart\n```",
		}},
		{"a cluster of which one site in many is for tests", "one", files{
			kube: kubeconfig("one 192.0.2.1", "two 192.0.2.2"), "sites/dev/a.yml": "cluster: one",
			"sites/b/a.yml": "cluster: one", "sites/c/a.yml": "cluster: one", "sites/d/a.yml": "cluster: one",
		}},
		{"a machine in the owner's domain", "kiwi", files{ssh: "Host kiwi\n HostName kiwi.acme.example\nHost uni\n HostName shell.school.example\n"}},
		{"the scheduler that .env points at", "sched.corp.example", files{".env": "NOMAD_ADDR=https://sched.corp.example", ".env.example": "FTP_HOST=ftp.corp.example"}},
		{"an unmarked Fly app beside a marked one, but not its twin", "fly/kiosk-prod fly/ledger kiosk-prod.fly.dev ledger.fly.dev", files{
			"fly.a.toml": `app = "kiosk-prod"`, "fly.b.toml": `app = "kiosk"`, "fly.c.toml": `app = "ledger"`,
		}},
		{"a branch that the docs call production, and not the default one", "#prod", files{"scalingo.json": "{}", "README.md": "Push the `prod` branch."}},
		{"a second worker, but not the example", "cloudflare/kiosk-cron", files{
			"wrangler.cron.toml": `name = "kiosk-cron"`, "wrangler.example.toml": `name = "my-worker"`,
		}},
		{"a machine that holds the test app too", "dokku/www dokku@paas.corp.example:www paas.corp.example", files{
			".git/config": "[remote \"dokku\"]\nurl = dokku@paas.corp.example:www\n[remote \"dokku-test\"]\nurl = dokku@paas.corp.example:test\n",
		}},
		{"no file of staging's that has the word live in its name", "", files{"k8s/staging/ingress-live.yaml": manifest}},
		{"hosts whose country's ending is also a file's", "db.x.com.py/app web.x.tf", files{
			"config/deploy.au.yml": "servers: {web: {hosts: [web.x.tf]}}", ".env.production": "DATABASE_URL=postgres://db.x.com.py/app",
		}},
		{"but no file of the project", "", files{"config/deploy.yml": "servers: [hosts.py]", "tools/hosts.py": ""}},
		{"no root for integration tests beside live's, but the shared one", "roots/production roots/shared", files{
			"roots/production/main.tf": `provider "hcloud" {}`, "roots/integration/main.tf": `provider "hcloud" {}`, "roots/shared/main.tf": `provider "hcloud" {}`,
		}},
		{"a root for an integration that lies beside no stage", "roots/integration", files{"roots/integration/main.tf": `provider "hcloud" {}`}},
		{"a file saved on Windows", "db.x.example/app", files{
			".env.production": "\ufeffexport DATABASE_URL = \"postgres://DB.x.example/app\" \r\n",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := live(discover(t, c.files)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWhatLiveUsesIsNeverLeftToATestEnvironment(t *testing.T) {
	m := discover(t, files{
		"config/prod.json": `{"accountId": "210987654321"}`, "config/dev.json": `{"accountId": "210987654321"}`,
		"deploy-dev.sh": "AWS_ACCOUNT_ID=210987654321", "infra/dev/main.tf": `bucket = "acme-state"` + "\n" + `url = "https://grafana.acme.example"`,
		"k6/load-test.yml": "base_url: https://checkout.shop.example",
	})
	for _, guess := range m.Guesses {
		if guess.Environment != "" && !isOneOf(guess.Kind, "paths", sortStage) && !strings.Contains(live(m), guess.Title) {
			t.Errorf("%s is taken for %s", guess.Title, guess.Environment)
		}
	}
}

func TestAClusterIsRecordedByItsServer(t *testing.T) {
	m := discover(t, files{"~/.kube/config": kubeconfig("shop-prod rancher.acme.example/k8s/clusters/c-1", "shop-live 127.0.0.1:8443")})
	want := []policy.Kubectl{{Context: "shop-prod", Server: "https://rancher.acme.example/k8s/clusters/c-1"}, {Context: "shop-live"}}
	if got := m.Project().Environments[0].Kubectl; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStageOfAName(t *testing.T) {
	f := &finder{names: projectNames{phrases: [][]string{{"live", "chat"}}}}
	for want, names := range map[string]string{
		Production: "acme-prod prod01 PRD_DB proddb shopprod acmeProduction prod-replica demo-app-prod live-chat-prod stage=prod",
		Staging:    "acme-prod-mirror prod-clone pre-prod preprod non_prod stg2 staging.prod-vpc shopstaging",
		"test":     "prod-test",
		"":         "product producer delivery olive liveness live-chat latest devops c9akciq32stg",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := f.stageOf(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestNoPartOfAPasswordIsKept(t *testing.T) {
	testkit.Property(t, func(r *rapid.T) {
		password := rapid.StringMatching(`(zq[@/:?#;=.,%&]{0,2}){1,4}`).Draw(r, "password")
		tail := rapid.SampledFrom([]string{"", "?sslmode=require", "?user=me@corp.example"}).Draw(r, "query")
		m := discover(t, files{".env.production": "DATABASE_URL='postgres://app:" + password + "@db.x.example:5432/app" + tail + "'"})
		if written := config.FormatProject(m.Project()); strings.Contains(written, "zq") || live(m) != "db.x.example/app" {
			r.Fatalf("wrote\n%s", written)
		}
	})
}

// Whatever a project's files hold, the guess can be stored.
func FuzzDiscover(f *testing.F) {
	f.Add("DATABASE_URL=postgres://u@db.prod.x.example/app\nship:\n\tssh -p\n")
	f.Add("a: &a [x, x]\nb: &b [*a, *a]\nproduction: {host: '[', database: *b}\njobs: {a: {environment: prod}}")
	f.Add("prod) kubectl --context= -n ;;\nserver '@'\n[prod]\nHost prod\n LocalForward 1 :\n")
	f.Fuzz(func(t *testing.T, text string) {
		all := files{}
		for name := range strings.FieldsSeq(".env.prod Makefile config/database.yml .github/workflows/a.yml .gitlab-ci.yml prod/main.tf " +
			"config/deploy/prod.rb config/deploy.yml wrangler.toml inventory/prod ~/.ssh/config ~/.kube/config ~/.pg_service.conf") {
			all[name] = text
		}
		testkit.Must(t, config.CheckProject(discover(t, all).Project(), policy.Policy{}))
	})
}

func TestAnOnlyAccountHoldsEveryStage(t *testing.T) {
	m := discover(t, files{"~/.aws/config": "[profile acme]\n", ".env.staging": "APP_URL=https://staging.shop.example"})
	for _, environment := range []string{Staging, Production} {
		if !slices.ContainsFunc(m.In(environment), func(g *Guess) bool { return g.Title == "aws/acme" }) {
			t.Errorf("%s lacks the account", environment)
		}
	}
}

func TestAForwardedPortIsNoLocalDatabase(t *testing.T) {
	m := discover(t, files{
		"~/.ssh/config": "Host shop\n HostName 192.0.2.1\n LocalForward 1111 127.0.0.1:5432\n", ".env": "DATABASE_URL=postgres://localhost:1111/shop",
	})
	if local := m.In(Local); len(local) > 0 {
		t.Errorf("%s is taken for local", local[0].Title)
	}
}

func TestTheShellsVariablesCountWhereTheProjectNamesThem(t *testing.T) {
	root := writeProject(t, files{"README.md": "Log in to $DEPLOY_HOST first."})
	shell := files{"HOME": filepath.Dir(root), "DEPLOY_HOST": "me@192.0.2.1", "BLOG_DEPLOY_HOST": "me@192.0.2.2", "DATABASE_URL": "postgres://db.x.example/app"}
	m := Discover(Input{Root: root, Home: shell["HOME"], Getenv: func(name string) string { return shell[name] }})
	if got, want := live(m), "192.0.2.1 db.x.example/app"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamespacesBesideLivesAreTheOtherStages(t *testing.T) {
	for _, project := range []files{
		{"~/.kube/config": kubeconfig("live 192.0.2.1 shop-production"), "helm/values-uat.yaml": "a: b"},
		{"~/.kube/config": kubeconfig("live 192.0.2.1"), "k8s/a.yaml": "apiVersion: v1\nkind: Service\nmetadata: {namespace: shop-uat}"},
	} {
		m := discover(t, project)
		if !slices.ContainsFunc(m.In("uat"), func(g *Guess) bool { return g.Title == "live/shop-uat" }) || !strings.HasPrefix(live(m), "live") {
			t.Errorf("uat lacks its namespace, or live its cluster, in %v", project)
		}
	}
}
