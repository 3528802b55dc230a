package app

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/cloud"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// The packages that find their account as the provider's command does, by how their names start.
const (
	awsPackages    = "boto aioboto @aws-sdk/ aws-sdk Aws github.com/aws/ aws_ rusoto software.amazon com.amazonaws Amazon AWSSDK"
	googlePackages = "google.cloud @google-cloud/ firebase-admin firebase_admin cloud.google.com/ firebase.google.com/ com.google.cloud Google.Cloud"
	stripePackages = "stripe Stripe github.com/stripe/"
	kubePackages   = "kubernetes @kubernetes/ k8s.io/client-go"
)

// takesStripeLiveKey reports whether a program reads a live key. One that also reads a test key is taken to pick that here.
func takesStripeLiveKey(c *engine.Call, graph *imports.Graph) bool {
	reads := func(isKey func(text string) bool) bool {
		return len(engine.Variables(c, func(name, text string) bool { return isKey(text) && graph.Names(name) })) > 0
	}
	return reads(lookup.IsStripeLiveKey) && !reads(func(text string) bool { return strings.HasPrefix(text, "sk_test_") })
}

// holdsCloudAccount reports whether a profile or a key leads to an environment. It reads none for a project with no such account.
func holdsCloudAccount(c *engine.Call) bool {
	return c.Env.Get("CLOUDFLARE_API_TOKEN") != "" && c.Map().UsesProvider("cloudflare") ||
		c.Map().UsesProvider("aws") && len(cloud.AWSTarget(engine.Aside(c))) > 0 ||
		c.Map().UsesProvider("gcp", "firebase") && len(googleTargets(engine.Aside(c), "")) > 0
}

// cloudTargets gives the environments that a program's cloud libraries take from its code or their surroundings.
func cloudTargets(c *engine.Call, graph *imports.Graph) []engine.Target {
	c = engine.WithoutArguments(c)
	var targets []engine.Target
	if graph.Uses(awsPackages) {
		set := func(variable, value string) {
			if value != "" {
				c.Env = c.Env.With(bash.Value{Name: variable, Text: value, Origin: bash.Origin{Name: "its code"}})
			}
		}
		set("AWS_PROFILE", codeOption(graph, "profile|profile_name|WithSharedConfigProfile"))
		set("AWS_ENDPOINT_URL", codeOption(graph, "endpoint|endpoint_url"))
		targets = cloud.AWSTarget(c)
	}
	if graph.Uses(googlePackages) {
		keyFile := ""
		for _, named := range graph.SettingsFiles() {
			if file := locate(c, named); toolconfig.ReadDocument(c, file).Get("project_id").Exists() {
				keyFile = file
			}
		}
		if project := codeOption(graph, "project|projectId"); project != "" && !usesEmulator(c) && !isOneOfSeveral(graph, project) {
			targets = append(targets, c.Cloud("gcp", engine.Found{Text: project, After: ", named in its code"})...)
		} else if keyFile != "" || !hasGoogleOnTheSide(c, graph) {
			targets = append(targets, googleTargets(c, keyFile)...)
		}
	}
	if graph.Uses(stripePackages) && takesStripeLiveKey(c, graph) {
		targets = append(targets, lookup.StripeLiveMode(c)...)
	}
	if graph.Uses(kubePackages) && graph.Contains("load_kube_config", "load_config", "KubeConfig", "clientcmd") {
		targets = append(targets, kube.Aim{Context: engine.Found{Text: codeOption(graph, "context|setCurrentContext")}, Everywhere: true}.Targets(c)...)
	}
	return targets
}

// hasGoogleOnTheSide reports whether an application with a database of its own imports Google's libraries in some other module,
// and they have nothing to sign in with. They do not use the login of gcloud itself.
func hasGoogleOnTheSide(c *engine.Call, graph *imports.Graph) bool {
	isInEntry := len(graph.Modules) > 0 && slices.ContainsFunc(strings.Fields(googlePackages), graph.Modules[0].Contains)
	return !isInEntry && graph.MayOpen(imports.Database) && graph.IsPartial && c.Variable("GOOGLE_APPLICATION_CREDENTIALS").Text == "" &&
		!c.Exists(cmp.Or(c.Env.Get("CLOUDSDK_CONFIG"), "~/.config/gcloud")+"/application_default_credentials.json")
}

// googleTargets takes the project from a key file, the variables or gcloud's configuration. An emulator takes the place of them all.
func googleTargets(c *engine.Call, keyFile string) []engine.Target {
	if usesEmulator(c) {
		return nil
	}
	inKeyFile := func(file string) engine.Found {
		if strings.TrimSpace(file) == "" {
			return engine.Found{}
		}
		return engine.FromFile(file, toolconfig.ReadDocument(c, c.Path(file)).Get("project_id").Text())
	}
	return c.Cloud("gcp", engine.First(
		inKeyFile(keyFile), c.Variable("GOOGLE_CLOUD_PROJECT GCLOUD_PROJECT"),
		inKeyFile(c.Env.Get("GOOGLE_APPLICATION_CREDENTIALS")), cloud.GCPProject(c),
	))
}

func usesEmulator(c *engine.Call) bool {
	return len(engine.Variables(c, func(name, _ string) bool { return strings.HasSuffix(name, "_EMULATOR_HOST") })) > 0
}

// isOneOfSeveral reports whether a program names another Google project besides one, as its settings for an emulator do.
func isOneOfSeveral(graph *imports.Graph, project string) bool {
	return slices.ContainsFunc(graph.Modules, func(module imports.Module) bool {
		other := parse.FirstGroup(`\bprojectId\s*[=:]\s*['"]([^'"]+)`, module.Text)
		return other != "" && other != project
	})
}

// reachResources reports the buckets, tables and the like that a program hands to a cloud's client: those on the map, and places named like live.
func reachResources(c *engine.Call, program *code.Program, graph *imports.Graph) {
	if len(program.Resources) == 0 || usesEmulator(c) {
		return
	}
	if host, _ := policy.SplitAddress(cmp.Or(codeOption(graph, "endpoint|endpoint_url"), c.Env.Get("AWS_ENDPOINT_URL"))); host == policy.Loopback {
		return
	}
	for _, resource := range program.Resources {
		found := engine.Found{Text: filledIn(c, resource.Name), After: ", named in its code"}
		if len(c.Map().Cloud("", found.Text)) > 0 && (resource.IsPlace || strings.ContainsAny(found.Text, "-_.0123456789")) ||
			resource.IsPlace && policy.LooksLive(found.Text) {
			c.Reach(cmp.Or(resource.Effect, effectOf(program)), c.Cloud("", found))
		}
	}
}

// codeOption gives the first string that a program gives to an option of one of some names.
func codeOption(graph *imports.Graph, names string) string {
	for _, module := range graph.Modules {
		if !parse.HoldsAny(module.Text, strings.Split(names, "|")...) {
			continue
		}
		if value := parse.FirstGroup(`\b(?:`+names+`)\s*[=:(]\s*['"]([^'"]+)`, module.Text); value != "" {
			return value
		}
	}
	return ""
}
