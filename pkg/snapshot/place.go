package snapshot

import (
	"path/filepath"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Place gives the Root and Origin of a project whose file lies in dir.
func Place(dir string) (root, origin string) {
	dir = resolved(dir)
	repo := toolconfig.FindRepository(toolconfig.Disk, dir)
	if repo == nil {
		return dir, ""
	}
	return resolved(repo.MainRoot), policy.RepositoryName(repo.Config.Get("remote.origin.url"))
}

// Locate gives the slug of the project that dir belongs to, and the top of that checkout of it.
// A project is found from any subfolder, worktree or other clone of its repository.
func (s *Snapshot) Locate(dir string) (slug, top string) {
	repo := toolconfig.FindRepository(toolconfig.Disk, dir)
	if repo != nil {
		if slug := s.get(keyRoot + resolved(repo.MainRoot)); slug != nil {
			return string(slug), repo.Root
		}
		if slug := s.get(keyOrigin + policy.RepositoryName(repo.Config.Get("remote.origin.url"))); slug != nil {
			return string(slug), repo.Root
		}
	}
	for dir = resolved(dir); ; dir = filepath.Dir(dir) {
		if slug := s.get(keyRoot + dir); slug != nil {
			return string(slug), dir
		}
		if dir == filepath.Dir(dir) {
			return "", ""
		}
	}
}

// ProjectAt gives the project that dir belongs to, or nil.
func (s *Snapshot) ProjectAt(dir string) *policy.Project {
	slug, _ := s.Locate(dir)
	return s.Project(slug)
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return filepath.Clean(dir)
}
