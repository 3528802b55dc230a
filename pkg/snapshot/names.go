package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// Name is an identifier and the environment that lists it.
type Name struct {
	policy.Identifier
	Project, Environment string
}

// Names gives the entries of every project that are spelled like name, in any letter case.
// A port forward is found as "host:port", and a wildcard as it is written.
func (s *Snapshot) Names(name string) []Name { return s.names(keyName + strings.ToLower(name)) }

// Ranges gives every project's address ranges.
func (s *Snapshot) Ranges() []Name { return s.names(keyName + anyRange) }

// Files gives every project's files on this machine, as they are written in its map.
func (s *Snapshot) Files() []Name { return s.names(keyName + anyFile) }

// Containers gives every project's containers, volumes and compose projects on this machine.
func (s *Snapshot) Containers() []Name { return s.names(keyName + anyContainer) }

// ProjectNames gives all the names of one project, those that hold only inside it included.
func (s *Snapshot) ProjectNames(slug string) []Name { return s.names(keyOwn + slug) }

const nameFields = 7

func (n Name) fields() []string {
	return []string{string(n.Kind), n.Name, n.Part, strconv.Itoa(n.Port), string(n.Capability), n.Project, n.Environment}
}

func (s *Snapshot) names(key string) []Name {
	var names []Name
	for f := range slices.Chunk(s.fields(key, nameFields), nameFields) {
		port, _ := strconv.Atoi(f[3])
		id := policy.Identifier{Kind: policy.NameKind(f[0]), Name: f[1], Part: f[2], Port: port, Capability: policy.Capability(f[4])}
		names = append(names, Name{id, f[5], f[6]})
	}
	return names
}

// IsLive reports whether a name belongs to a live environment.
func (s *Snapshot) IsLive(n Name) bool {
	if s.live == nil {
		s.live = map[[2]string]bool{}
	}
	if noted := [2]string{n.Project}; !s.live[noted] {
		s.live[noted] = true
		if project := s.Project(n.Project); project != nil {
			for i := range project.Environments {
				s.live[[2]string{n.Project, project.Environments[i].Name}] = project.Environments[i].Kind == policy.Live
			}
		}
	}
	return s.live[[2]string{n.Project, n.Environment}]
}

// listings gives the entries of every project for an identifier that holds from any folder.
func (s *Snapshot) listings(id policy.Identifier) []Name {
	key, global := indexKey(id)
	if !global {
		return nil
	}
	return slices.DeleteFunc(s.names(keyName+key), func(n Name) bool { return n.Identifier != id })
}
