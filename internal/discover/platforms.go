package discover

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

type platformReader func(sc scope, doc toolconfig.Document)

// platformReader gives the reader for a file of a deploy tool or a hosting platform, or nil.
func (f *finder) platformReader(name string) reader {
	matches := func(patterns ...string) bool {
		for _, pattern := range patterns {
			parts := strings.Split(name, "/")
			tail := path.Join(parts[max(len(parts)-1-strings.Count(pattern, "/"), 0):]...)
			if matched, _ := path.Match(pattern, tail); matched {
				return true
			}
		}
		return false
	}
	parsed := func(read platformReader) reader {
		return func(sc scope, text string) {
			sc.usual = onlyDeployTarget
			read(sc, toolconfig.ParseDocument(name, toolconfig.ExpandERB(text, noVariables)))
		}
	}
	switch {
	case matches(".github/workflows/*.y*ml", ".gitlab-ci.yml", "action.y*ml"):
		return func(scope, string) {} // read together, by readPipelines
	case isKubeconfig(name):
		return f.readOwnKubeconfig
	case matches("talosconfig"):
		return f.readTalosconfig
	case matches("package.json", "composer.json", "deno.json", "Taskfile.y*ml"):
		return f.readScript
	case matches("Jenkinsfile*"):
		return f.readJenkinsfile
	case matches("fly.toml", "fly.*.toml", "fly-*.toml", "*.fly.toml"):
		return parsed(f.readFly)
	case matches(".vercel/project.json", ".vercel/repo.json", "vercel.json"):
		return parsed(f.readVercel)
	case matches(".netlify/state.json", "netlify.toml"):
		return parsed(f.readNetlify)
	case matches("wrangler*.toml", "wrangler*.json", "wrangler*.jsonc"):
		return parsed(f.readWrangler)
	case matches(".firebaserc"):
		return parsed(f.readFirebase)
	case matches("supabase/config.toml"):
		return parsed(f.readSupabase)
	case matches("supabase/.temp/project-ref"):
		return func(sc scope, text string) {
			sc.usual = "the linked Supabase project, and no other is marked live"
			f.addSupabase(sc, strings.TrimSpace(text))
		}
	case matches("terraform.tfstate"):
		return f.readLocalState
	case matches("samconfig.toml", "samconfig.y*ml"):
		return parsed(f.readSAM)
	case matches(".elasticbeanstalk/config.yml"):
		return parsed(f.readBeanstalk)
	case matches("serverless.y*ml"):
		return parsed(f.readServerless)
	case matches("config/deploy.yml", "config/deploy.*.yml"):
		return parsed(f.readKamal)
	case matches("*.csproj"):
		return f.readUserSecrets
	case matches(".kamal/secrets*"):
		return f.readDotenv
	case matches("config/deploy/*.rb", "config/deploy.rb"):
		return f.readCapistrano
	case matches("deploy.php"):
		return f.readDeployer
	case name == "CNAME":
		return func(sc scope, text string) {
			f.addServedSite(sc, strings.TrimSpace(text))
			f.addHosted(sc, "GitHub Pages")
		}
	case name == "amplify.yml":
		return func(sc scope, _ string) { f.addHosted(sc, "Amplify") }
	case matches("Envoy.blade.php"):
		return f.readEnvoy
	case matches("wp-cli.yml", "wp-cli.local.yml"):
		return f.readWPCLI
	case matches("sites/*.site.yml"):
		return f.readDrushSite
	case matches("vapor.yml"):
		return parsed(f.readVapor)
	case matches("zappa_settings.*"):
		return parsed(f.readZappa)
	case matches(".clever.json"):
		return parsed(f.readClever)
	case matches("ecosystem.config.*js", "ecosystem.json"):
		return f.readEcosystem
	case matches("render.yaml"):
		return parsed(f.readRender)
	case matches("Pulumi.*.yaml"):
		return func(sc scope, text string) {
			f.addStage(sc, strings.TrimSuffix(strings.TrimPrefix(path.Base(name), "Pulumi."), ".yaml"))
			f.readDocument(sc, text)
		}
	case matches("inventor*/*", "inventor*/*/hosts*", "inventory*", "hosts.ini", "ansible/hosts*"), f.isInventory(name):
		if isOneOf(path.Ext(name), "", ".ini", ".yml", ".yaml") {
			return f.readInventory
		}
	}
	return nil
}

func (f *finder) readFly(sc scope, doc toolconfig.Document) {
	app := doc.Get("app").Text()
	if s := f.addCloud(sc, "fly", app); s != nil {
		f.addSynonym(s, policy.Environment{Hosts: []string{app + ".fly.dev"}})
		f.readTree(f.under(sc, app, byName), doc.Get("env"))
	}
}

// addHosted notes a site whose platform deploys the default branch to production, and others to previews.
func (f *finder) addHosted(sc scope, platform string) {
	sc.usual = platform + " deploys the default branch to production"
	f.addBranch(sc, f.origin(), f.defaultBranch())
	f.addStage(sc, Production)
}

func (f *finder) readVercel(sc scope, doc toolconfig.Document) {
	if doc.Get("git", "deploymentEnabled").Text() != "false" {
		f.addHosted(sc, "Vercel")
	}
	f.addCloud(sc, "vercel", doc.Get("projectId").Text())
	f.addCloud(sc, "vercel", doc.Get("projectName").Text())
	for _, project := range doc.Get("projects").Items() { // a monorepo's
		f.addCloud(sc, "vercel", project.Get("id").Text())
		f.addCloud(sc, "vercel", project.Get("name").Text())
	}
	for _, alias := range doc.Get("alias").Texts() {
		f.addServedSite(sc, alias)
	}
	f.readTree(sc, doc.Get("env"))
}

func (f *finder) readNetlify(sc scope, doc toolconfig.Document) {
	f.addHosted(sc, "Netlify")
	f.addCloud(sc, "netlify", doc.Get("siteId").Text())
	for name, context := range doc.Get("context").Entries() {
		if f.stageOf(name) != "" {
			f.readTree(f.under(sc, name, bySetting), context.Get("environment"))
		}
	}
}

func (f *finder) readWrangler(sc scope, doc toolconfig.Document) {
	worker := func(sc scope, name string, config toolconfig.Document) {
		if sc.hint.stage == "" {
			sc = f.under(sc, config.Get("vars", "ENVIRONMENT").Text(), byName)
		}
		f.addCloud(sc, "cloudflare", name)
		for _, list := range [][2]string{{"d1_databases", "database_name"}, {"r2_buckets", "bucket_name"}, {"kv_namespaces", "id"}} {
			for _, binding := range config.Get(list[0]).Items() {
				if s := f.addCloud(sc, "cloudflare", binding.Get(list[1]).Text()); s != nil {
					s.sort = list[0] // that the worker is marked live says nothing against what it binds
				}
			}
		}
		for _, route := range append(config.Get("routes").Items(), config.Get("route")) {
			f.addServedSite(sc, strings.Trim(cmp.Or(route.Text(), route.Get("pattern").Text()), "*."))
		}
		f.readTree(sc, config.Get("vars"))
	}
	name := doc.Get("name").Text()
	if !hasAny(words(name+" "+path.Base(sc.source)), Local, "example", "template") {
		worker(sc, name, doc)
	}
	for environment, config := range doc.Get("env").Entries() {
		if environment == Local {
			continue
		}
		at := f.under(scope{source: sc.source}, environment, bySetting)
		f.addStage(at, environment)
		worker(at, cmp.Or(config.Get("name").Text(), name+"-"+environment), config)
	}
}

func (f *finder) readFirebase(sc scope, doc toolconfig.Document) {
	for alias, project := range doc.Get("projects").Entries() {
		f.addStage(sc, alias)
		f.addCloud(f.under(sc, alias, bySetting), "firebase", project.Text())
	}
}

func (f *finder) addSupabase(sc scope, ref string) {
	f.addDatabase(sc, policy.Database{Type: "postgres", Host: "db." + ref + ".supabase.co"})
}

// readSupabase reads the remote projects. The top project_id names only the local stack.
func (f *finder) readSupabase(sc scope, doc toolconfig.Document) {
	for name, remote := range doc.Get("remotes").Entries() {
		f.addSupabase(f.under(sc, name, bySetting), remote.Get("project_id").Text())
	}
}

func (f *finder) readServerless(sc scope, doc toolconfig.Document) {
	sc.usual, f.uses["aws"] = "", true
	for _, section := range []string{"stages", "params"} {
		for _, stage := range doc.Get(section).Keys() {
			f.addStage(sc, stage)
		}
	}
	f.addStage(sc, doc.Get("provider", "stage").Text())
	f.readTree(sc, doc)
}

func (f *finder) readSAM(sc scope, doc toolconfig.Document) {
	f.uses["aws"] = true
	for environment, commands := range doc.Entries() {
		at := f.under(sc, environment, bySetting)
		f.addStage(at, environment)
		for _, command := range commands.Entries() {
			f.addDeployedResource(at, "aws", command.Get("parameters", "stack_name").Text())
			f.addAWSProfile(at, command.Get("parameters", "profile").Text())
		}
	}
}

func (f *finder) readBeanstalk(sc scope, doc toolconfig.Document) {
	f.uses["aws"] = true
	for branch, settings := range doc.Get("branch-defaults").Entries() {
		name := settings.Get("environment").Text()
		if isResourceName(name) {
			f.addDeployedResource(f.under(sc, branch, byLabel), "aws", name)
		} else if !isStageName(name) {
			f.addCloud(f.under(sc, branch, byLabel), "beanstalk", name)
		}
	}
}

func (f *finder) readRender(sc scope, doc toolconfig.Document) {
	for _, service := range doc.Get("services").Items() {
		at := f.under(sc, service.Get("name").Text(), bySetting)
		f.addCloud(at, "render", service.Get("name").Text())
		for _, domain := range service.Get("domains").Texts() {
			f.addServedSite(at, domain)
		}
		if service.Get("autoDeploy").Text() != "false" {
			f.addBranch(at, f.origin(), cmp.Or(service.Get("branch").Text(), f.defaultBranch()))
		}
	}
}
