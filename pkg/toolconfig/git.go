package toolconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
)

// maxBranchDepth bounds how many folders of refs/heads are searched.
const maxBranchDepth = 8

// Repository is a git working tree.
type Repository struct {
	// Root is the top of this working tree, and MainRoot that of the tree it was added to as a worktree, if any.
	Root, MainRoot string
	// Branch is empty when HEAD is detached.
	Branch string
	Config *GitConfig

	gitDir, commonDir string
}

// FindRepository gives the repository that holds dir, or nil.
func FindRepository(fs FS, dir string) *Repository {
	for root := range Upward(dir) {
		gitDir := hostpath.Join(root, ".git")
		repo := &Repository{Root: root, MainRoot: root, gitDir: gitDir, commonDir: gitDir}
		head, ok := fs.ReadFile(hostpath.Join(gitDir, "HEAD"))
		if !ok {
			if !repo.followLink(fs) {
				continue
			}
			head, _ = fs.ReadFile(hostpath.Join(repo.gitDir, "HEAD"))
		}
		if branch, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/"); ok {
			repo.Branch = branch
		}
		repo.Config = &GitConfig{}
		repo.readConfig(fs, repo.Config, "", hostpath.Join(repo.commonDir, "config"))
		if repo.Config.Get("extensions.worktreeConfig") == "true" {
			repo.readConfig(fs, repo.Config, "", hostpath.Join(repo.gitDir, "config.worktree"))
		}
		return repo
	}
	return nil
}

// followLink reads the .git file of a worktree or submodule.
func (r *Repository) followLink(fs FS) bool {
	link, _ := fs.ReadFile(r.gitDir)
	target, ok := strings.CutPrefix(link, "gitdir:")
	if !ok {
		return false
	}
	r.gitDir = Absolute(r.Root, strings.TrimSpace(target))
	r.commonDir = r.gitDir
	if common, ok := fs.ReadFile(hostpath.Join(r.gitDir, "commondir")); ok {
		r.commonDir = Absolute(r.gitDir, strings.TrimSpace(common))
		r.MainRoot = strings.TrimSuffix(r.commonDir, "/.git")
	}
	return true
}

// LoadUserConfig layers the user's own configuration beneath the repository's.
func (r *Repository) LoadUserConfig(fs FS, getenv Getenv) {
	if r.Config.hasUser {
		return
	}
	paths := []string{hostpath.Join(getenv.pathOr("XDG_CONFIG_HOME", ".config"), "git", "config"), getenv.home(".gitconfig")}
	if only := getenv("GIT_CONFIG_GLOBAL"); only != "" {
		paths = []string{only}
	}
	user := &GitConfig{}
	for _, path := range paths {
		r.readConfig(fs, user, getenv.home(), path)
	}
	r.Config.entries, r.Config.hasUser = append(user.entries, r.Config.entries...), true
}

func (r *Repository) readConfig(fs FS, into *GitConfig, home, path string) {
	var guard includeGuard
	var read func(path string)
	read = func(path string) {
		guard.visit(fs, path, func(text string) {
			parseGitConfig(text, func(key, value string) {
				into.entries = append(into.entries, gitEntry{key, value})
				if r.includes(key, home) {
					read(Absolute(hostpath.Dir(path), expandHome(value, home)))
				}
			})
		})
	}
	read(path)
}

// includes reports whether key is include.path, or an includeIf whose condition holds.
func (r *Repository) includes(key, home string) bool {
	condition, ok := between(key, "includeif.", ".path")
	if !ok {
		return key == "include.path"
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "*"
	}
	place, gitDir := "*"+filepath.ToSlash(expandHome(pattern, home)), r.gitDir
	switch kind {
	case "gitdir":
		return matchWildcards(place, gitDir)
	case "gitdir/i":
		return matchWildcards(strings.ToLower(place), strings.ToLower(gitDir))
	case "onbranch":
		return matchWildcards(pattern, r.Branch)
	}
	return false
}

// PushURLs gives the addresses that a push to a remote, or to an address, would reach.
func (r *Repository) PushURLs(remoteOrURL string) []string {
	urls := r.Config.All("remote." + remoteOrURL + ".pushurl")
	explicit := len(urls) > 0
	if !explicit {
		urls = r.Config.All("remote." + remoteOrURL + ".url")
	}
	if len(urls) == 0 {
		urls = []string{remoteOrURL}
	}
	for i, url := range urls {
		if rewritten, ok := r.Config.rewrite(url, ".pushinsteadof"); ok && !explicit {
			urls[i] = rewritten
		} else {
			urls[i], _ = r.Config.rewrite(url, ".insteadof")
		}
	}
	return urls
}

// Branches lists the local branches, sorted.
func (r *Repository) Branches(fs FS) []string { return r.refs(fs, "heads") }

// IsOnRemote reports whether some remote had a branch when it was last fetched.
func (r *Repository) IsOnRemote(fs FS, branch string) bool {
	return slices.ContainsFunc(r.refs(fs, "remotes"), func(ref string) bool {
		_, name, _ := strings.Cut(ref, "/")
		return name == branch
	})
}

// Tags lists the tags, sorted.
func (r *Repository) Tags(fs FS) []string { return r.refs(fs, "tags") }

// DefaultBranch gives the branch that origin had checked out when it was cloned, or else the one with the usual name.
func (r *Repository) DefaultBranch(fs FS) string {
	head, _ := fs.ReadFile(hostpath.Join(r.commonDir, "refs", "remotes", "origin", "HEAD"))
	if branch, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/remotes/origin/"); ok {
		return branch
	}
	if branches := append(r.Branches(fs), r.Branch); slices.Contains(branches, "master") && !slices.Contains(branches, "main") {
		return "master"
	}
	return "main"
}

func (r *Repository) refs(fs FS, kind string) []string {
	var names []string
	packed, _ := fs.ReadFile(hostpath.Join(r.commonDir, "packed-refs"))
	for line := range strings.Lines(packed) {
		if _, name, ok := strings.Cut(strings.TrimSpace(line), " refs/"+kind+"/"); ok {
			names = append(names, name)
		}
	}
	folder := hostpath.Join(r.commonDir, "refs", kind)
	pattern := QuoteGlob(folder)
	for depth, deeper := 0, true; deeper && depth < maxBranchDepth; depth++ {
		pattern, deeper = hostpath.Join(pattern, "*"), false
		for _, path := range fs.Glob(pattern) {
			if _, isFile := fs.ReadFile(path); isFile {
				names = append(names, path[len(folder)+1:])
			} else {
				deeper = true
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
