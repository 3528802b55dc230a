package projects

import (
	"strings"
	"time"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/txn"
)

// Stamp says who last changed something, and when.
type Stamp struct {
	ChangedAt time.Time `json:"changed_at"`
	ChangedBy string    `json:"changed_by"`
}

// Project is a registered project, with its effective settings.
type Project struct {
	Slug   string `json:"slug"`
	Name   string `json:"name,omitempty"`
	Root   string `json:"root,omitempty"`
	Origin string `json:"origin,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Version changes whenever anything in the project does.
	Version int64 `json:"version"`
	Stamp
	Policy       policy.Policy               `json:"policy,omitzero"`
	Mode         policy.Setting[policy.Mode] `json:"mode"`
	Environments []Environment               `json:"environments"`
	// PolicyProblem says why policy.toml is not in force, if it is not.
	PolicyProblem string        `json:"policy_problem,omitempty"`
	Layers        policy.Layers `json:"-"`

	id         int64
	fileDigest string
}

// Environment is a stored environment. Its Unlocks are those that have not ended.
type Environment struct {
	policy.Environment
	ID       int64  `json:"id"`
	Project  string `json:"project"`
	Position int    `json:"position"`
	Version  int64  `json:"version"`
	Stamp
	// Effective holds the level in force for policy.Default and for each capability.
	Effective map[policy.Capability]policy.Setting[policy.Level] `json:"effective_levels"`
	MaySignIn bool                                               `json:"sign_in_allowed"`
	Entries   []Entry                                            `json:"entries"`
}

// Exceptions gives the capabilities whose effective level is not the environment's default.
func (e *Environment) Exceptions() map[policy.Capability]policy.Level {
	levels := map[policy.Capability]policy.Level{}
	for capability, level := range e.Effective {
		if level.Value != e.Effective[policy.Default].Value {
			levels[capability] = level.Value
		}
	}
	return levels
}

// Entry is an item of an access map, with its stamp.
type Entry struct {
	config.Entry
	Stamp
}

// Map gives a copy of what the project's file would hold.
func (p *Project) Map() *policy.Project { return config.Clone(p.plain()) }

func (p *Project) plain() *policy.Project {
	m := &policy.Project{Slug: p.Slug, Name: p.Name, Root: p.Root, Origin: p.Origin, Folder: p.Folder, Policy: p.Policy}
	for i := range p.Environments {
		m.Environments = append(m.Environments, p.Environments[i].Environment)
	}
	return m
}

// Environment finds an environment by name, in any letter case.
func (p *Project) Environment(name string) (*Environment, error) {
	if env := p.find(name); env != nil {
		return env, nil
	}
	if len(p.Environments) == 0 {
		return nil, txn.NotFound("%s has no environments yet; add one with `relaybay env add`", p.Slug)
	}
	return nil, txn.NotFound("%s has no environment of that name; %s", p.Slug, config.Suggest(name, config.EnvironmentNames(p.plain())))
}

func (p *Project) find(name string) *Environment {
	for i := range p.Environments {
		if strings.EqualFold(p.Environments[i].Name, strings.TrimSpace(name)) {
			return &p.Environments[i]
		}
	}
	return nil
}
