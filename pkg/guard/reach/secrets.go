package reach

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
)

// Live keeps the names of live environments.
func (x *Index) Live(names []Name) []Name { return keep(names, x.snap.IsLive) }

// OwnLive gives one name for each live environment of the folder's project.
func (x *Index) OwnLive() []Name {
	slug, _ := x.Project()
	project := x.snap.Project(slug)
	var names []Name
	for i := 0; project != nil && i < len(project.Environments); i++ {
		if env := &project.Environments[i]; env.Kind == policy.Live {
			stage := policy.Identifier{Kind: policy.NameStage, Name: env.Name, Capability: policy.Default}
			names = append(names, Name{Identifier: stage, Project: slug, Environment: env.Name})
		}
	}
	return names
}

// LiveByName gives the live environments that a file, variable or section is named after, as .env.production and
// PROD_DB_PASSWORD are. Told says that the name speaks of some environment, live or not.
func (x *Index) LiveByName(name string) (live []Name, told bool) {
	if policy.LooksNotLive(strings.TrimSuffix(name, ".local") + ".") { // .env.production.local is production's
		return nil, true
	}
	var named []Name
	for _, word := range lexicon.Words(name) {
		named = append(named, x.Stage(word)...)
		named = append(named, keep(x.OwnLive(), func(n Name) bool { return strings.EqualFold(n.Environment, word) })...)
	}
	for i := range named {
		named[i].Capability = policy.Default
	}
	if len(named) == 0 && policy.LooksLive(strings.TrimSuffix(name, ".local")) {
		named = x.OwnLive()
	}
	return x.Live(named), len(named) > 0
}

// SecretFile gives the live environments whose map names a file as holding a secret.
func (x *Index) SecretFile(file, home string) []Name {
	return keep(x.snap.SecretPlaces(policy.NameSecretFile, file), func(n Name) bool { return hostpath.Fold(x.placeOf(n, home)) == hostpath.Fold(file) })
}

// SecretFiles gives the files in which the folder's project keeps live secrets.
func (x *Index) SecretFiles(home string) []string {
	slug, _ := x.Project()
	var files []string
	for _, place := range x.snap.ProjectSecretPlaces(slug) {
		if place.Kind == policy.NameSecretFile {
			files = append(files, x.placeOf(place, home))
		}
	}
	return files
}

// placeOf gives the absolute path of a file on a map. A relative one starts at its project's folder, in this checkout.
func (x *Index) placeOf(file Name, home string) string {
	name := filepath.ToSlash(file.Name)
	for _, prefix := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, inHome := strings.CutPrefix(name, prefix); inHome {
			return hostpath.Join(home, rest)
		}
	}
	project := x.snap.Project(file.Project)
	if hostpath.IsAbs(name) || project == nil {
		return path.Clean(name)
	}
	if slug, top := x.Project(); slug == file.Project {
		return hostpath.Join(top, project.Folder, name)
	}
	return hostpath.Join(project.Root, project.Folder, name)
}

// SecretVariable gives the live environments whose map names a variable as holding a secret. An everyday name has none,
// since only its value can tell.
func (x *Index) SecretVariable(name string) []Name {
	places := x.snap.SecretPlaces(policy.NameSecretVariable, name)
	if len(places) == 0 {
		return nil
	}
	if _, everyday := x.Variable(name); everyday || lexicon.In(everydayVariables, name) {
		return nil
	}
	return places
}

// SecretInVault gives the live environments whose map names a vault's path, or an item that the path is a field of or holds.
func (x *Index) SecretInVault(place string) []Name {
	place = policy.VaultPath(place)
	slug, _ := x.Project()
	related := keep(x.snap.ProjectSecretPlaces(slug), func(n Name) bool {
		return n.Kind == policy.NameSecretVault && (strings.HasPrefix(place, n.Name+"/") ||
			strings.HasPrefix(n.Name, "op://") && path.Dir(n.Name) == path.Dir(place))
	})
	return slices.Concat(x.snap.SecretPlaces(policy.NameSecretVault, place), related)
}
