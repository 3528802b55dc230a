package access

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Association is the least standing in a repository that a steering policy admits.
type Association string

// The associations, loosest first.
const (
	Anyone       Association = "anyone"
	Collaborator Association = "collaborator"
	Member       Association = "member"
	Nobody       Association = "nobody"
)

// ParseAssociation reads an association as a person typed it.
func ParseAssociation(text string) (Association, error) {
	switch a := Association(strings.ToLower(strings.TrimSpace(text))); a {
	case Anyone, Collaborator, Member, Nobody:
		return a, nil
	}
	return "", errors.New("unknown association: use anyone, collaborator, member or nobody")
}

// OwnerOnly names the default steering policy.
const OwnerOnly = "relaybay-owner-only-steering-policy"

// SteeringPolicy says whose comments and reviews on GitHub reach an agent.
type SteeringPolicy struct {
	Name      string      `json:"name"`
	Least     Association `json:"association"`
	GitHubIDs []int64     `json:"github_ids"`
	BuiltIn   bool        `json:"built_in,omitempty"`
}

// DefaultSteeringPolicy admits nobody but the owner of a person's agent.
func DefaultSteeringPolicy() SteeringPolicy {
	return SteeringPolicy{Name: OwnerOnly, Least: Nobody, GitHubIDs: []int64{}, BuiltIn: true}
}

// Author is who wrote a comment or review. Association is GitHub's author_association.
type Author struct {
	ID          int64
	Login       string
	Association string
}

// Admits decides whether an author may steer an agent, and says why. Access plays no part (rule 17).
// Owner is the GitHub id of the agent's owner, or zero.
func (p SteeringPolicy) Admits(author Author, owner int64) (bool, string) {
	member := author.Association == "OWNER" || author.Association == "MEMBER"
	switch {
	case owner != 0 && author.ID == owner:
		return true, "the author owns the agent"
	case slices.Contains(p.GitHubIDs, author.ID):
		return true, p.Name + " lists the author"
	case p.Least == Anyone, p.Least == Member && member, p.Least == Collaborator && (member || author.Association == "COLLABORATOR"):
		return true, p.Name + " admits " + string(p.Least)
	}
	return false, p.Name + " does not admit the author"
}

// PullRequestName gives "host/owner/name#number" for a pull request's address, or for "owner/name#number".
func PullRequestName(text string) (string, error) {
	name := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "https://"), "http://")
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '#' || r == '?' })
	switch hashed := strings.Contains(name, "#"); {
	case len(parts) >= 5 && parts[3] == "pull":
		parts = append(parts[:3], parts[4])
	case len(parts) == 3 && hashed:
		parts = append([]string{"github.com"}, parts...)
	case !hashed:
		parts = nil
	}
	if len(parts) == 4 && !strings.ContainsAny(name, " \t@") {
		if number, err := strconv.ParseUint(parts[3], 10, 32); err == nil {
			return fmt.Sprintf("%s#%d", strings.Join(parts[:3], "/"), number), nil
		}
	}
	return "", errors.New("that is not a pull request: give its address, or OWNER/REPOSITORY#NUMBER")
}
