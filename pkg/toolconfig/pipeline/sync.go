package pipeline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// Sync is a Flux Kustomization or HelmRelease, or an Argo CD Application: a cluster that applies what a repository holds.
type Sync struct {
	// File is the path of its manifest, from the top of the repository. Tool is "Flux" or "Argo CD".
	File, Tool, Name string
	// Repository is a URL. It is empty where the manifests do not hold it, as for the source that Flux's bootstrap makes.
	Repository string
	// Revision is a branch or a tag, and Versions a range of tags. With neither, it follows the default branch.
	Revision, Versions string
	Path               string
	// Cluster is Argo CD's name or address for the destination.
	Cluster, Namespace string
	// Automatic says that it applies a new commit by itself.
	Automatic bool
}

// Follows reports whether a Push or a Tag makes it apply something.
func (s Sync) Follows(event Event) bool {
	switch {
	case !s.Automatic:
		return false
	case s.Versions != "":
		return event.Kind == Tag
	case event.Kind == Tag:
		return s.Revision == event.Ref
	}
	return event.Kind == Push && (!isKnown(event.Ref+s.Revision) || cmp.Or(s.Revision, event.DefaultBranch) == event.Ref)
}

// Bounds on the search for manifests.
const (
	maxManifestDepth = 6
	maxManifestPaths = 2000
)

// manifestFolders are the words by which a folder at the top of a repository is taken to hold manifests.
const manifestFolders = `cluster argo flux gitops k8s kube deploy infra manifest bootstrap env overlay ops application helm chart tenant prod`

// FindSyncs reads the manifests at the top of a repository, and below the folders that are named as if they held some.
func FindSyncs(fs toolconfig.FS, root string) []Sync {
	manifests := toolconfig.Files{}
	pending := []string{root}
	for seen := 0; len(pending) > 0 && seen < maxManifestPaths; pending = pending[1:] {
		for _, file := range fs.Glob(hostpath.Join(toolconfig.QuoteGlob(pending[0]), "*")) {
			seen++
			name := strings.TrimPrefix(file, root+"/")
			if extension := path.Ext(name); extension == ".yaml" || extension == ".yml" {
				if !strings.Contains(name, "-lock.") && !strings.HasSuffix(name, "gotk-components.yaml") { // large, and never a sync
					manifests[name], _ = fs.ReadFile(file)
				}
			} else if extension == "" && mayHoldManifests(name) {
				pending = append(pending, file)
			}
		}
	}
	return ParseSyncs(manifests)
}

func mayHoldManifests(folder string) bool {
	top, _, _ := strings.Cut(strings.ToLower(folder), "/")
	depth := strings.Count(folder, "/")
	if top == "apps" { // manifests in a GitOps repository, but source code in a monorepo
		return depth <= 1
	}
	return depth < maxManifestDepth && path.Base(folder) != "node_modules" &&
		slices.ContainsFunc(strings.Fields(manifestFolders), func(word string) bool { return strings.Contains(top, word) })
}

// ParseSyncs gives the syncs in manifests, which are keyed by their path from the top of the repository.
func ParseSyncs(manifests toolconfig.Files) []Sync {
	var syncs []Sync
	var sources, users []fluxObject
	for _, file := range slices.Sorted(maps.Keys(manifests)) {
		if text := manifests[file]; !strings.Contains(text, "argoproj.io/") && !strings.Contains(text, "fluxcd.") {
			continue
		}
		for _, object := range toolconfig.ParseYAMLStream(manifests[file]) {
			switch object.Get("kind").Text() {
			case "Application":
				syncs = append(syncs, argoSyncs(file, object, strings.NewReplacer())...)
			case "ApplicationSet":
				syncs = append(syncs, argoSetSyncs(file, object.Get("spec"))...)
			case "GitRepository":
				sources = append(sources, fluxObject{file, object})
			case "Kustomization", "HelmRelease":
				users = append(users, fluxObject{file, object})
				syncs = append(syncs, operatorSyncs(file, object.Get("spec", "values", "instance", "sync"))...)
			case "FluxInstance":
				syncs = append(syncs, operatorSyncs(file, object.Get("spec", "sync"))...)
			}
		}
	}
	for _, user := range users {
		if sync, usesGit := fluxSync(user, sources); usesGit {
			syncs = append(syncs, sync)
		}
	}
	return syncs
}

func argoSyncs(file string, application toolconfig.Document, parameters *strings.Replacer) []Sync {
	text := func(node toolconfig.Document) string {
		if filled := parameters.Replace(node.Text()); !strings.Contains(filled, "{{") {
			return filled
		}
		return Unknown
	}
	spec := application.Get("spec")
	automated, destination := spec.Get("syncPolicy", "automated"), spec.Get("destination")
	var syncs []Sync
	for _, source := range append(spec.Get("sources").Items(), spec.Get("source")) {
		if !source.Get("repoURL").Exists() || source.Get("chart").Exists() {
			continue
		}
		sync := Sync{
			File: file, Tool: "Argo CD", Name: text(application.Get("metadata", "name")),
			Repository: text(source.Get("repoURL")), Path: text(source.Get("path")),
			Cluster: cmp.Or(text(destination.Get("name")), text(destination.Get("server"))), Namespace: text(destination.Get("namespace")),
			Automatic: automated.Exists() && automated.Get("enabled").Text() != "false",
		}
		if revision := text(source.Get("targetRevision")); strings.ContainsAny(revision, "*<>^~") {
			sync.Versions = revision
		} else if revision != "HEAD" {
			sync.Revision = shortRef(revision)
		}
		syncs = append(syncs, sync)
	}
	return syncs
}

func shortRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/tags/")
}

// argoSetSyncs fills the template from a list generator. What other generators would fill in stays Unknown.
func argoSetSyncs(file string, spec toolconfig.Document) []Sync {
	var syncs []Sync
	for _, generator := range spec.Get("generators").Items() {
		elements := generator.Get("list", "elements").Items()
		if len(elements) == 0 {
			elements = []toolconfig.Document{{}}
		}
		for _, element := range elements[:min(len(elements), max(maxJobs-len(syncs), 0))] {
			var pairs []string
			for key, value := range element.Entries() {
				for _, form := range [...]string{"{{" + key + "}}", "{{ " + key + " }}", "{{." + key + "}}", "{{ ." + key + " }}"} {
					pairs = append(pairs, form, value.Text())
				}
			}
			syncs = append(syncs, argoSyncs(file, spec.Get("template"), strings.NewReplacer(pairs...))...)
		}
	}
	return syncs
}

type fluxObject struct {
	file string
	toolconfig.Document
}

func fluxSync(user fluxObject, sources []fluxObject) (sync Sync, usesGit bool) {
	spec := user.Get("spec")
	reference, folder := spec.Get("sourceRef"), spec.Get("path").Text()
	if chart := spec.Get("chart", "spec"); chart.Exists() {
		reference, folder = chart.Get("sourceRef"), chart.Get("chart").Text()
	}
	// Each cluster's folder has a source of the same name, so the nearest one is meant.
	var source fluxObject
	for _, candidate := range sources {
		if candidate.Get("metadata", "name").Text() == reference.Get("name").Text() &&
			(!source.Exists() || sharedStart(candidate.file, user.file) > sharedStart(source.file, user.file)) {
			source = candidate
		}
	}
	ref := source.Get("spec", "ref")
	return Sync{
		File: user.file, Tool: "Flux", Name: user.Get("metadata", "name").Text(), Repository: source.Get("spec", "url").Text(),
		Revision: shortRef(cmp.Or(ref.Get("commit").Text(), ref.Get("name").Text(), ref.Get("tag").Text(), ref.Get("branch").Text())),
		Versions: ref.Get("semver").Text(), Path: path.Clean(folder), Namespace: spec.Get("targetNamespace").Text(),
		Automatic: spec.Get("suspend").Text() != "true" && source.Get("spec", "suspend").Text() != "true",
	}, reference.Get("kind").Text() == "GitRepository" && (source.Exists() || reference.Get("name").Text() == "flux-system")
}

// operatorSyncs reads the sync that Flux's operator makes, from its own object or from the values of its chart.
func operatorSyncs(file string, settings toolconfig.Document) []Sync {
	if !settings.Get("url").Exists() {
		return nil
	}
	return []Sync{{
		File: file, Tool: "Flux", Name: "flux-system", Repository: settings.Get("url").Text(),
		Revision: shortRef(settings.Get("ref").Text()), Path: path.Clean(settings.Get("path").Text()), Automatic: true,
	}}
}

func sharedStart(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
