package snapshot

import (
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// maxCloneDepth bounds how far local clones of local clones are followed.
const maxCloneDepth = 3

// membersOfRepository gives the projects that are registered for a repository, or else for what its remotes lead to.
func (s *Snapshot) membersOfRepository(repo *toolconfig.Repository, depth int) []member {
	members := s.members(keyRoot + resolved(repo.MainRoot))
	if len(members) > 0 && !s.hasFolders { // the apps of a monorepo may each have been applied from another clone
		return members
	}
	for _, url := range remoteURLs(repo) {
		found := s.membersAtRemote(policy.RepositoryName(url))
		if source := localSource(repo, url); source != "" && len(found) == 0 {
			found = s.members(keyRoot + resolved(source))
			if cloned := toolconfig.FindRepository(toolconfig.Disk, source); cloned != nil && cloned.Root == source && depth > 0 {
				found = s.membersOfRepository(cloned, depth-1)
			}
		}
		for _, m := range found {
			if !slices.ContainsFunc(members, func(known member) bool { return known.slug == m.slug }) {
				members = append(members, m)
			}
		}
		if len(members) > 0 {
			break
		}
	}
	return members
}

// membersAtRemote looks a repository up by its path, so that the ssh config is read only to tell two hosts apart.
func (s *Snapshot) membersAtRemote(repository string) []member {
	host, path, _ := strings.Cut(repository, "/")
	return slices.DeleteFunc(s.members(keyOrigin+path), func(m member) bool {
		return m.host != host && forgeHost(m.host) != forgeHost(host)
	})
}

// remoteURLs gives the address of each remote, origin first, with a shorthand such as gh:acme/shop written out.
func remoteURLs(repo *toolconfig.Repository) []string {
	var urls []string
	for _, name := range repo.Config.Remotes() {
		url := repo.Config.Get("remote." + name + ".url")
		if host, _, _ := strings.Cut(policy.RepositoryName(url), "/"); host != "" && !strings.Contains(host, ".") {
			repo.LoadUserConfig(toolconfig.Disk, os.Getenv)
			url = repo.PushURLs(url)[0]
		}
		if name == "origin" {
			urls = slices.Insert(urls, 0, url)
		} else {
			urls = append(urls, url)
		}
	}
	return urls
}

// localSource gives the folder that a remote on this machine names, or "".
func localSource(repo *toolconfig.Repository, url string) string {
	url = strings.TrimPrefix(url, "file://")
	if !filepath.IsAbs(url) && strings.Contains(url, ":") {
		return ""
	}
	return strings.TrimSuffix(toolconfig.Absolute(repo.MainRoot, url), "/.git")
}

// forgeHost gives the host that an ssh alias stands for. Forges serve ssh on port 443 under a name of its own.
func forgeHost(host string) string {
	if user, err := os.UserHomeDir(); err == nil && host != "" {
		host = toolconfig.LoadSSHConfig(toolconfig.Disk, user, "").Resolve(host).HostName
	}
	return strings.TrimPrefix(strings.TrimPrefix(host, "ssh."), "altssh.")
}

// originOf names a repository as other machines know it: by its main remote, and not by this user's ssh alias.
func originOf(repo *toolconfig.Repository) string {
	urls := remoteURLs(repo)
	if len(urls) == 0 {
		return ""
	}
	name := policy.RepositoryName(urls[0])
	host, path, _ := strings.Cut(name, "/")
	if localSource(repo, urls[0]) != "" || strings.HasPrefix(urls[0], "http") {
		return name
	}
	host = forgeHost(host)
	if _, err := netip.ParseAddr(host); err == nil {
		return name
	}
	return host + "/" + path
}
