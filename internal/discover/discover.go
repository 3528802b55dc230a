// Package discover guesses a project's environments from its files and from the user's own tool settings.
//
// Each source reports sightings: a name, where it was seen, and hints of the stage that it belongs to.
// Sightings of one place are weighed together (evidence.go), tied to the project or not (ties.go), and become guesses,
// along with what they imply (unseen.go).
// Scripts are followed by the guard itself (shell.go, aims.go), so what is found in one, the guard can see later.
// Nothing is run and no secret is kept: of a connection string, only the host, port, database and user.
package discover

import (
	"path/filepath"
	"strings"

	"relaybay/internal/client"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/toolconfig"
)

// Input says where to look.
type Input struct {
	Root, Home string
	Getenv     toolconfig.Getenv
	Servers    []client.Server
	// Global says what counts as a secret.
	Global policy.Policy
}

// finder gathers sightings.
type finder struct {
	Input
	repo  *toolconfig.Repository
	kube  *toolconfig.Kubeconfig
	ssh   *toolconfig.SSHConfig
	names projectNames
	seen  []*sighting
	skips []string
	// noMap is the snapshot under which the guard follows scripts.
	noMap *snapshot.Snapshot
	globs map[string][]string

	// homeNames holds the sightings outside the project, by each name that a file of the project might mention.
	homeNames map[string][]*sighting
	// sshPatterns are the Host patterns of the user's ssh config, and patternHosts the names in the project that they cover.
	sshPatterns  []string
	patternHosts map[string]bool
	// unread holds the files that have no reader, which may still mention a name.
	unread []string
	// filesLikeHosts holds the names of the project's files that could be taken for a host's.
	filesLikeHosts map[string]bool
	// hostedBy is a file which shows that a platform builds the project from its repository.
	hostedBy string
	// shellVariables are those that have been looked up in this shell.
	shellVariables map[string]bool
	// uses holds the sorts of entry whose tools the project uses.
	uses map[string]bool
	// changes holds the clouds in which one of the project's commands changes something.
	changes map[string]bool
	// hasOtherStage says that a command or Terraform names something in a cloud for another stage than live.
	hasOtherStage bool
	// hasStagingManifests says that the project has Kubernetes objects for staging.
	hasStagingManifests bool
	// hasAWSClient says that the project's files name AWS's library or its variables.
	hasAWSClient bool
	// namespaces are those that the project's manifests name, with no cluster.
	namespaces []namespace
	// projectIDs are the settings that may name a project of Google's, if the project uses that cloud.
	projectIDs []setting
	// stageWords are the words, such as preprod, by which the project's deploy configuration names its stages.
	stageWords []string
	// syncManifests are the files that may hold a sync of Flux or Argo CD.
	syncManifests toolconfig.Files
}

var disk = toolconfig.Disk

// Discover reads the project at in.Root and the user's settings.
func Discover(in Input) *Map {
	f := &finder{
		Input: in, repo: toolconfig.FindRepository(disk, in.Root),
		homeNames: map[string][]*sighting{}, uses: map[string]bool{}, changes: map[string]bool{},
		syncManifests: toolconfig.Files{}, globs: map[string][]string{}, patternHosts: map[string]bool{}, shellVariables: map[string]bool{},
		filesLikeHosts: map[string]bool{},
	}
	f.names = f.readProjectNames()
	f.readHome()
	f.readRemotes()
	f.addNamesake()
	f.skips = append(f.skips, walk(in.Root, f.readFile)...)
	f.searchMentions()
	f.readPipelines()
	f.readSyncs()
	f.readServers()
	f.placeNamespaces()
	f.placeProjectIDs()
	return &Map{Slug: f.names.slug, Guesses: f.guesses(), Skipped: f.skips}
}

// display gives a path as a person would write it in the project.
func (f *finder) display(path string) string {
	for _, base := range [][2]string{{f.Root, ""}, {f.Home, "~/"}} {
		if rest, inside := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(base[0])+"/"); inside {
			return base[1] + rest
		}
	}
	return path
}

// origin is the project's remote, without credentials.
func (f *finder) origin() string {
	if f.repo == nil {
		return ""
	}
	return withoutCredentials(f.repo.Config.Get("remote.origin.url"))
}
