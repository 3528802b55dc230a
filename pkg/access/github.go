package access

import (
	"fmt"
	"slices"
	"strings"
)

// GitHubLimits is what binds an agent on GitHub. The zero value binds nothing.
type GitHubLimits struct {
	Role *Role `json:"role,omitempty"`
	// Profile names the agent's service profile, and Repositories are the only ones that it may change:
	// "owner/name" or "owner/*", on any host unless one comes first. A profile that lists none has no such restriction.
	Profile      string   `json:"profile,omitempty"`
	Repositories []string `json:"repositories,omitempty"`
}

// Refusal says why the agent may not do something to a repository, or is empty.
// An empty repository is one that could not be worked out.
func (l GitHubLimits) Refusal(p Permission, repository string) string {
	if l.Role != nil && !l.Role.Has(p) {
		return fmt.Sprintf("this agent's GitHub role, %s, does not have %s", l.Role.Name, p)
	}
	allowed := func(pattern string) bool {
		owner, wild := strings.CutSuffix(pattern, "/*")
		_, path, _ := strings.Cut(repository, "/")
		if strings.Count(pattern, "/") > 1 {
			path = repository
		}
		return pattern == path || wild && strings.HasPrefix(path, owner+"/")
	}
	if len(l.Repositories) == 0 || slices.ContainsFunc(l.Repositories, allowed) {
		return ""
	}
	if repository == "" {
		repository = "a repository that the call does not name"
	}
	return fmt.Sprintf("service profile %s may change only %s, not %s", l.Profile, strings.Join(l.Repositories, ", "), repository)
}
