package discover

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// readNameSetting reads a setting that holds a provider's name for something.
func (f *finder) readNameSetting(s setting, parts []string) {
	has := func(wanted ...string) bool { return hasAny(parts, wanted...) }
	ends := func(endings ...string) bool {
		name := " " + strings.Join(slices.DeleteFunc(slices.Clone(parts), func(w string) bool { return stageOfWord(w) != "" }), " ")
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, " "+ending) })
	}
	_, isContext := f.kube.Context(s.value)
	inCloud := s.scope
	inCloud.usual = "" // an account in .env is as likely a developer's own
	switch {
	case ends("context", "ctx", "contexts") && (isContext || has("kube", "kubectl", "k8s", "kubernetes")):
		f.addContext(s.scope, s.value, "")
	case ends("cluster", "cluster name"):
		f.uses[sortKubectl] = f.uses[sortKubectl] || has("eks", "gke", "aks", "kube", "k8s", "kubernetes")
		f.useCluster(s.scope, providerAmong(parts), s.value)
	case ends("namespace"):
		f.addNamespace(s.scope, s.value)
	case ends("pg service"):
		f.addPGService(s.scope, s.value)
	case ends("profile") && (has("aws") || f.isAWSProfile(s.value)):
		f.addAWSProfile(inCloud, s.value)
	case ends("account", "account id", "account ids") && len(s.value) == 12 && strings.Trim(s.value, "0123456789") == "":
		f.addAccount(s.scope, s.value)
	case ends("project", "project id", "ref") && has("supabase"), ends("project ref"):
		f.addSupabase(s.scope, s.value)
	case ends("project", "project id") && has("firebase"):
		f.addCloud(s.scope, "firebase", s.value)
	case ends("project", "project id") && (has("gcp", "gcloud", "google", "cloudsdk", "gke") || strings.HasSuffix(s.source, ".tfvars")),
		ends("project id") && isResourceName(s.value) && f.stageOf(s.value) != "": // the others' ids are numbers or random
		f.addCloud(inCloud, "gcp", s.value)
	case ends("app", "app name", "app instance", "application name"):
		platform := platformIn(strings.Join(parts, " "))
		if platform == "" && (f.names.sharedWord(s.value) != "" || isOneOf(cmp.Or(f.stageOf(s.value), s.hint.stage), Production, Staging)) {
			platform = s.platform
		}
		f.addApp(s.scope, platform, s.value)
	case ends("zone", "zone id") && has("cf", "cloudflare") && len(s.value) == 32:
		f.addCloud(s.scope, "cloudflare", s.value)
	case ends("cf space"):
		f.addResource(s.scope, "cloudfoundry", s.value)
	case ends("subscription", "subscription id") && has("azure", "arm", "az"):
		f.addCloud(inCloud, "azure", s.value)
	case ends("resource group", "resource group name", "key vault", "key vault name", "storage account", "storage account name"):
		f.addResource(s.scope, "azure", s.value)
	case ends("connection name", "sql instance") && strings.Count(s.value, ":") == 2: // Cloud SQL's project:region:instance
		f.addCloud(inCloud, "gcp", s.value[:strings.IndexByte(s.value, ':')])
	case ends("bucket", "bucket name", "identifier", "table name", "stack name", "function name", "database instance name"):
		f.addResource(s.scope, providerAmong(parts), s.value)
	case has("project", "projects") && isResourceName(s.value) && !strings.ContainsAny(s.value, "./_"):
		f.projectIDs = append(f.projectIDs, s)
	case s.hint.stage == Production && isResourceName(s.value) && !strings.ContainsAny(s.value, "./@:") &&
		f.stageOf(s.value) == Production && !policy.LooksLive(s.value): // the project's own name has a word such as dev in it
		f.addResource(s.scope, anyCloud, s.value)
	}
}

// anyCloud is the provider of an id whose own is not known. The guard then takes the id at every one.
const anyCloud = "cloud"

// providerAmong gives the cloud that the words of a setting's name speak of. Those that name none are mostly AWS's.
func providerAmong(parts []string) string {
	switch {
	case hasAny(parts, "gcs", "google", "gcp", "gke", "firebase"):
		return "gcp"
	case hasAny(parts, "azure", "azurerm", "aks"):
		return "azure"
	}
	return "aws"
}

// platformIn gives the one platform that a text speaks of, among those whose apps go by a name, or "".
func platformIn(text string) string {
	text = strings.ToLower(text)
	var found []string
	for _, platform := range [][2]string{
		{"heroku", "heroku"}, {"fly", "flyctl"}, {"fly", "fly.io"}, {"fly", "fly app"}, {"fly", "fly deploy"}, {"gigalixir", "gigalixir"},
		{"scalingo", "scalingo"}, {"azure", "azure/webapps"}, {"azure", "azure/functions"}, {"azure", "azure webapp"},
	} {
		if strings.Contains(text, platform[1]) {
			found = merge(found, platform[:1])
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// addApp notes an app of a platform. It gives nil for a name that is no app's.
func (f *finder) addApp(sc scope, platform, name string) *sighting {
	if hasAny(words(name), Local) || strings.ContainsAny(name, "/.:") {
		return nil
	}
	if f.names.sharedWord(name) != "" && !sc.inProse || f.names.isBare(name) {
		sc.usual = cmp.Or(sc.usual, namedForProject)
	}
	return f.addCloud(sc, platform, name)
}
