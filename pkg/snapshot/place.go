package snapshot

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Location is what a folder belongs to.
type Location struct {
	// Project is a slug, or empty. Top is the top of this checkout of it.
	Project, Top string
	// ByFileAlone says that only the checkout's relaybay.toml ties it to the project: no folder or remote does.
	ByFileAlone bool

	// inside is the folder, from Top. members are all the projects of the checkout, and own is Project's.
	inside  string
	members []member
	own     member
	names   []Name
	// isSole says that the repository is registered for this one project, as a whole.
	isSole bool
}

// member is one of the projects that share a repository.
type member struct {
	slug, folder string
	// host is that of the project's origin.
	host string
	// guest marks a project that is registered elsewhere, and whose file lies in another project's checkout.
	guest bool
}

const memberFields = 3

func (s *Snapshot) members(key string) []member {
	var members []member
	for f := range slices.Chunk(s.fields(key, memberFields), memberFields) {
		members = append(members, member{slug: f[0], folder: f[1], host: f[2]})
	}
	return members
}

// holds reports whether the member's folder is, or is above, a folder of the checkout.
func (m member) holds(inside string) bool {
	return m.folder == "" || inside == m.folder || strings.HasPrefix(inside, m.folder+"/")
}

// Place gives the Root and Origin of a project whose file lies in dir.
func Place(dir string) (root, origin string) {
	dir = resolved(dir)
	repo := toolconfig.FindRepository(toolconfig.Disk, dir)
	if repo == nil {
		return dir, ""
	}
	return resolved(repo.MainRoot), originOf(repo)
}

// PlaceFor is Place for a project that may be registered. Another checkout of it, be it a clone or a fork,
// leaves it where it is while that folder lasts. Renamed says that a project with no origin has its folder elsewhere now.
func (s *Snapshot) PlaceFor(slug, dir string) (root, origin string, renamed bool) {
	root, origin = Place(dir)
	registered := s.Project(slug)
	if registered == nil || registered.Root == "" || registered.Root == root {
		return root, origin, false
	}
	file := s.fileIn(dir)
	hasItsFile := file != nil && file.Project == slug
	isFork := hasItsFile && origin != "" && path.Base(origin) == path.Base(registered.Origin)
	repo := toolconfig.FindRepository(toolconfig.Disk, dir)
	isClone := repo != nil && slices.ContainsFunc(s.membersOfRepository(repo, maxCloneDepth), func(m member) bool { return m.slug == slug })
	_, gone := os.Stat(registered.Root)
	switch {
	case gone != nil && registered.Origin == "":
		return root, origin, hasItsFile || isClone
	case !isClone && !isFork:
		return root, origin, false
	case gone != nil:
		return root, registered.Origin, false
	}
	return registered.Root, registered.Origin, false
}

// FolderOf gives the Folder of a project whose file lies in dir.
func FolderOf(dir string) string {
	dir = resolved(dir)
	if repo := toolconfig.FindRepository(toolconfig.Disk, dir); repo != nil {
		return below(repo.Root, dir)
	}
	return ""
}

// Locate gives the slug of the project that dir belongs to, and the top of that checkout of it.
func (s *Snapshot) Locate(dir string) (slug, top string) {
	location := s.Find(dir)
	return location.Project, location.Top
}

// ProjectAt gives the project that dir belongs to, or nil.
func (s *Snapshot) ProjectAt(dir string) *policy.Project { return s.Project(s.Find(dir).Project) }

// Find says what a folder belongs to: by the registered folder, else by a remote, else by its relaybay.toml.
// In a repository of several projects, the one whose file is nearest above has the folder.
func (s *Snapshot) Find(dir string) *Location {
	return cached(&s.locations, dir, func() *Location {
		l := &Location{}
		if s.Empty {
			return l
		}
		repo, members := s.repositoryAt(dir)
		if repo != nil {
			l.members, l.Top = slices.Clip(members), repo.Root
		}
		if len(l.members) == 0 {
			l.members, l.Top = s.membersAbove(resolved(dir))
		}
		s.addClaims(l, repo, dir)
		if len(l.members) == 0 {
			return &Location{}
		}
		l.inside, l.own = below(l.Top, dir), l.members[0]
		for _, m := range l.members {
			if !m.guest && m.holds(l.inside) && (!l.own.holds(l.inside) || len(m.folder) > len(l.own.folder)) {
				l.own = m
			}
		}
		l.Project, l.isSole = l.own.slug, len(members) == 1 && len(l.members) == 1 && l.own.folder == ""
		return l
	})
}

// BelongsAsAbove reports whether a folder has the project, names and files of the one above it, going by what it is known to lack.
func (s *Snapshot) BelongsAsAbove(dir string, lacks func(file string) bool) bool {
	return !s.ignoresFiles && lacks(dir+"/.git") && lacks(dir+"/"+projectFileName) && s.Find(hostpath.Dir(dir)).isSole
}

// repository is a working tree and the projects that are registered for it.
type repository struct {
	*toolconfig.Repository
	members []member
}

// repositoryAt reads a repository once for all its folders, since a monorepo's task visits many.
func (s *Snapshot) repositoryAt(dir string) (*toolconfig.Repository, []member) {
	if !s.ignoresFiles && filepath.IsAbs(dir) {
		dir = cmp.Or(s.checkoutAt(filepath.Clean(dir)).top, dir)
	}
	found := cached(&s.repositories, dir, func() (r repository) {
		if r.Repository = toolconfig.FindRepository(toolconfig.Disk, dir); r.Repository != nil {
			r.members = s.membersOfRepository(r.Repository, maxCloneDepth)
		}
		return r
	})
	return found.Repository, found.members
}

func (s *Snapshot) membersAbove(dir string) (members []member, top string) {
	for top := range toolconfig.Upward(dir) {
		if members := s.members(keyRoot + filepath.FromSlash(top)); len(members) > 0 {
			return members, top
		}
	}
	return nil, ""
}

// addClaims adds the projects whose files lie in the checkout. A file never takes a folder from the project registered for it.
func (s *Snapshot) addClaims(l *Location, repo *toolconfig.Repository, dir string) {
	for _, file := range s.ProjectFiles(dir) {
		if file.Project == "" {
			continue
		}
		if len(l.members) == 0 {
			l.ByFileAlone, l.Top = true, filepath.Dir(file.Path)
			if repo != nil && below(repo.Root, l.Top) != outside {
				l.Top = repo.Root
			}
		}
		claim := member{slug: file.Project, folder: below(l.Top, filepath.Dir(file.Path))}
		claim.guest = !l.ByFileAlone && !slices.ContainsFunc(l.members, func(m member) bool { return m.slug == claim.slug })
		known := slices.ContainsFunc(l.members, func(m member) bool { return m.slug == claim.slug && m.folder == claim.folder })
		if !known && claim.folder != outside {
			l.members = append(l.members, claim)
		}
	}
}

// NamesAt gives the names that count as a folder's own, with paths written from the top of the checkout.
// Besides those of its project, they are the paths of the repository's other projects, and their live names
// where the folder may as well be theirs, as the top of a monorepo may.
func (s *Snapshot) NamesAt(dir string) []Name {
	l := s.Find(dir)
	if l.names != nil || l.Project == "" {
		return l.names
	}
	if len(l.members) == 1 && l.own.folder == "" {
		return cached(&s.ownNames, l.Project, func() []Name { return s.ProjectNames(l.Project) })
	}
	for _, m := range l.members {
		if m != l.own && m.slug == l.Project {
			continue
		}
		mayBeTheirs := m.guest && m.holds(l.inside) || !l.own.holds(l.inside)
		for _, name := range s.ProjectNames(m.slug) {
			isPath := name.Kind == policy.NamePath
			if m != l.own && (!isPath || m.folder == l.own.folder) && (!mayBeTheirs || !s.IsLive(name)) {
				continue
			}
			if isPath && m.folder != "" {
				l.names = append(l.names, fromTop(name, l.Top, m.folder)...)
			} else {
				l.names = append(l.names, name)
			}
		}
	}
	return l.names
}

// fromTop rewrites a path that was written in a folder below the top. One that is not there may be meant from the top.
func fromTop(name Name, top, folder string) []Name {
	beside := name
	beside.Name = path.Join(folder, name.Name)
	if len(toolconfig.Disk.Glob(filepath.Join(toolconfig.QuoteGlob(top), beside.Name))) > 0 {
		return []Name{beside}
	}
	return []Name{beside, name}
}

// outside is what below gives for a folder that is not below.
const outside = ".."

// below gives the way from top down to dir, with slashes, and "" for top itself.
func below(top, dir string) string {
	cut := func(top, dir string) (string, bool) {
		const separator = string(filepath.Separator)
		rest, isBelow := strings.CutPrefix(dir+separator, strings.TrimSuffix(top, separator)+separator)
		return filepath.ToSlash(strings.TrimSuffix(rest, separator)), isBelow
	}
	if rest, isBelow := cut(filepath.Clean(top), filepath.Clean(dir)); isBelow {
		return rest
	}
	if rest, isBelow := cut(resolved(top), resolved(dir)); isBelow {
		return rest
	}
	return outside
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return filepath.Clean(dir)
}
