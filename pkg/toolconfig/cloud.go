package toolconfig

import (
	"cmp"
	"maps"
	"strings"

	"relaybay/pkg/hostpath"
)

func awsFiles(fs FS, getenv Getenv) (config, credentials INI) {
	return readINI(fs, getenv.pathOr("AWS_CONFIG_FILE", ".aws", "config")),
		readINI(fs, getenv.pathOr("AWS_SHARED_CREDENTIALS_FILE", ".aws", "credentials"))
}

// AWSProfile gives the settings of a profile without its keys, or nil. The name "" is the one that the environment selects.
func AWSProfile(fs FS, getenv Getenv, name string) map[string]string {
	name = cmp.Or(name, getenv("AWS_PROFILE"), getenv("AWS_DEFAULT_PROFILE"), "default")
	config, credentials := awsFiles(fs, getenv)
	var settings map[string]string
	for _, section := range config.Sections() {
		if profile, ok := awsProfileName(section); ok && profile == name {
			settings = config.Section(section)
		}
	}
	if settings == nil {
		settings = credentials.Section(name)
	}
	maps.Copy(settings, credentials.Section(name))
	for _, key := range []string{"aws_access_key_id", "aws_secret_access_key", "aws_session_token"} {
		delete(settings, key)
	}
	return settings
}

// AWSProfiles lists the profiles.
func AWSProfiles(fs FS, getenv Getenv) []string {
	config, credentials := awsFiles(fs, getenv)
	var names []string
	for _, section := range config.Sections() {
		if name, ok := awsProfileName(section); ok {
			names = append(names, name)
		}
	}
	return unique(append(names, credentials.Sections()...))
}

func awsProfileName(section string) (string, bool) {
	name, ok := strings.CutPrefix(section, "profile ")
	return unquote(name), ok || section == "default"
}

// GcloudFolder gives the folder of gcloud's settings.
func GcloudFolder(getenv Getenv) string {
	if roaming := getenv.roaming(); roaming != "" && getenv("CLOUDSDK_CONFIG") == "" {
		return hostpath.Join(roaming, "gcloud")
	}
	return getenv.pathOr("CLOUDSDK_CONFIG", ".config", "gcloud")
}

// GcloudProject gives the project set in a configuration; "" is the active one. CLOUDSDK_CORE_PROJECT is not consulted.
func GcloudProject(fs FS, getenv Getenv, configuration string) string {
	dir := GcloudFolder(getenv)
	configuration = cmp.Or(configuration, getenv("CLOUDSDK_ACTIVE_CONFIG_NAME"))
	if configuration == "" {
		active, _ := fs.ReadFile(hostpath.Join(dir, "active_config"))
		configuration = cmp.Or(strings.TrimSpace(active), "default")
	}
	return readINI(fs, hostpath.Join(dir, "configurations", "config_"+configuration)).Get("core", "project")
}

// AzureSubscription is a subscription that the Azure CLI is signed in to.
type AzureSubscription struct {
	ID, Name string
	Default  bool
}

// AzureSubscriptions lists the subscriptions of the Azure CLI's profile.
func AzureSubscriptions(fs FS, getenv Getenv) []AzureSubscription {
	profile := ReadDocument(fs, hostpath.Join(getenv.pathOr("AZURE_CONFIG_DIR", ".azure"), "azureProfile.json"))
	var subscriptions []AzureSubscription
	for _, item := range profile.Get("subscriptions").Items() {
		subscriptions = append(subscriptions,
			AzureSubscription{ID: item.Get("id").Text(), Name: item.Get("name").Text(),
				Default: item.Get("isDefault").Text() == "true"})
	}
	return subscriptions
}

// DockerContextHost gives a Docker context's name and the address of its daemon. The name "" is the context in force:
// DOCKER_HOST (which means "default"), then DOCKER_CONTEXT, then the one last chosen with `docker context use`.
func DockerContextHost(fs FS, getenv Getenv, name string) (context, host string) {
	dir := getenv.pathOr("DOCKER_CONFIG", ".docker")
	if name == "" && getenv("DOCKER_HOST") == "" {
		name = getenv("DOCKER_CONTEXT")
		if name == "" {
			name = ReadDocument(fs, hostpath.Join(dir, "config.json")).Get("currentContext").Text()
		}
	}
	if name == "" || name == "default" {
		return "default", getenv("DOCKER_HOST")
	}
	// A context's folder is named by a SHA-256, which would cost the hook more to link than a search does.
	for _, path := range fs.Glob(hostpath.Join(QuoteGlob(dir), "contexts", "meta", "*", "meta.json")) {
		if meta := ReadDocument(fs, path); meta.Get("Name").Text() == name {
			return name, meta.Get("Endpoints", "docker", "Host").Text()
		}
	}
	return name, ""
}
