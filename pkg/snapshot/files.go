package snapshot

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"relaybay/pkg/config/binding"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

const projectFileName = "relaybay.toml"

// ProjectFile is a relaybay.toml in a checkout.
type ProjectFile struct {
	Path string
	// Project is the registered project that this is the file of, or empty.
	Project string
	// AsApplied says that the file, and live on its project's map, are as they were when a person applied it.
	AsApplied bool

	// environments are read only where the file is not as applied, and are not checked.
	environments []policy.Environment
	// unapplied is the snapshot of what waits in it, once compiled is set.
	unapplied *Snapshot
	compiled  bool
}

// Digest gives the FileDigest of a project that has been read from text.
func Digest(text string, project *policy.Project) string {
	return fingerprint(text) + "-" + liveFingerprint(project)
}

// IsAppliedText reports whether text is that of the file which was last applied to a project.
func IsAppliedText(project *policy.Project, text string) bool {
	return strings.HasPrefix(project.FileDigest, fingerprint(text)+"-")
}

func liveFingerprint(project *policy.Project) string {
	var ids []string
	for i := range project.Environments {
		if env := &project.Environments[i]; env.Kind == policy.Live {
			for _, id := range env.Identifiers() {
				ids = append(ids, fmt.Sprint(id))
			}
		}
	}
	slices.Sort(ids)
	return fingerprint(strings.Join(ids, "\n"))
}

// checkout is the project files at and above a folder, nearest first, up to the top of its repository.
type checkout struct {
	files []*ProjectFile
	// top is that of the innermost working tree. It is empty outside git.
	top string
}

// ProjectFiles gives the files that hold in a folder: those at and above it, nearest first,
// and then those in its repository's other folders in which some project is registered.
func (s *Snapshot) ProjectFiles(dir string) []*ProjectFile {
	if s.ignoresFiles || !filepath.IsAbs(dir) {
		return nil
	}
	here := s.checkoutAt(filepath.Clean(dir))
	files := slices.Clip(here.files)
	if s.hasFolders && here.top != "" {
		for _, folder := range s.fields(keyFolders, 1) {
			if file := s.fileIn(filepath.Join(here.top, folder)); file != nil && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (s *Snapshot) checkoutAt(dir string) checkout {
	return cached(&s.checkouts, dir, func() (here checkout) {
		// A submodule's .git is a file, and the submodule is still inside the checkout above it.
		git, err := os.Lstat(filepath.Join(dir, ".git"))
		if parent := filepath.Dir(dir); parent != dir && (err != nil || !git.IsDir()) {
			here = s.checkoutAt(parent)
		}
		if err == nil {
			here.top = dir
		}
		if file := s.fileIn(dir); file != nil {
			here.files = append([]*ProjectFile{file}, here.files...)
		}
		return here
	})
}

// fileIn costs a file that is as it was applied one read and one look-up.
func (s *Snapshot) fileIn(dir string) *ProjectFile {
	return cached(&s.files, dir, func() *ProjectFile {
		path := filepath.Join(dir, projectFileName)
		text, found := toolconfig.Disk.ReadFile(path)
		if !found {
			return nil
		}
		if slug := s.get(keyFile + fingerprint(text)); slug != nil {
			return &ProjectFile{Path: path, Project: string(slug), AsApplied: true}
		}
		slug, environments := readUnchecked(text)
		file := &ProjectFile{Path: path, environments: environments}
		if s.isMapOf(slug, environments) {
			file.Project = slug
		}
		return file
	})
}

// readUnchecked takes what it can from a project's file. `apply` and `doctor` report its faults.
func readUnchecked(text string) (slug string, environments []policy.Environment) {
	for _, table := range toolconfig.SalvageTOML(text) {
		var written struct {
			Project struct {
				Slug string `toml:"slug"`
			} `toml:"project"`
			Environments []policy.Environment `toml:"environment"`
		}
		binding.Fill("", table, reflect.ValueOf(&written).Elem())
		slug = cmp.Or(slug, strings.ToLower(written.Project.Slug))
		for _, env := range written.Environments {
			env.Kind = policy.Kind(binding.Canonical(string(env.Kind)))
			environments = append(environments, env)
		}
	}
	return slug, environments
}

// isMapOf reports whether environments are a version of a registered project's. A slug such as "api" proves little,
// so they must share a name with it, if it has any that holds from every folder.
func (s *Snapshot) isMapOf(slug string, environments []policy.Environment) bool {
	registered := map[policy.Identifier]bool{}
	for _, name := range s.ProjectNames(slug) {
		if _, global := indexKey(name.Identifier); global && name.Kind != policy.NameVariable {
			registered[name.Identifier] = true
		}
	}
	if len(registered) == 0 {
		return s.Project(slug) != nil
	}
	return slices.ContainsFunc(environments, func(env policy.Environment) bool {
		return slices.ContainsFunc(env.Identifiers(), func(id policy.Identifier) bool { return registered[id] })
	})
}
