package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/machines"
	"relaybay/pkg/store/projects"
	"relaybay/pkg/store/txn"
)

// Session is the store as one caller may use it. It is cheap, and safe for concurrent use.
// It adds to Operations what can be said in terms of them, and so works the same wherever those are carried out.
type Session struct{ Operations }

// As gives a session for a caller.
func (s *Store) As(identity Identity) *Session {
	c := caller{s, identity}
	return &Session{inProcess{
		c, projects.NewSession(c), journal.NewSession(c), agents.NewSession(c), accounts.NewSession(c, agents.StopOwnedBy), machines.NewSession(c),
	}}
}

// inProcess carries operations out on this process's database.
type inProcess struct {
	caller
	projectsSession
	journalSession
	agentsSession
	accountsSession
	machinesSession
}

// Prune is the journal's, and also deletes the agents that only the pruned events kept.
func (p inProcess) Prune(ctx context.Context, before time.Time, options Options) (int64, error) {
	total, err := p.journalSession.Prune(ctx, before, options)
	if err != nil || options.DryRun {
		return total, err
	}
	return total, p.Write(ctx, func(t *txn.Tx) error { return agents.Prune(t, before) })
}

// Embedded fields need names that differ.
type (
	projectsSession = projects.Session
	journalSession  = journal.Session
	agentsSession   = agents.Session
	accountsSession = accounts.Session
	machinesSession = machines.Session
)

// Can reports whether the caller has a permission on a workspace, or on the tenant for "". It is for hiding
// what cannot be used: every action is authorised again when it is taken.
func (s *Session) Can(ctx context.Context, permission access.Permission, workspace string) bool {
	return s.Require(ctx, permission, workspace) == nil
}

// Edit changes anything in a project but its slug and place. IfVersion is the project's.
func (s *Session) Edit(ctx context.Context, slug string, options Options, edit func(*policy.Project) error) (config.Difference, error) {
	return untilFresh(options, func(options Options) (config.Difference, error) {
		project, err := s.Project(ctx, slug)
		if err != nil {
			return config.Difference{}, err
		}
		if options, err = options.Pin(project.Slug, project.Version); err != nil {
			return config.Difference{}, err
		}
		after := project.Map()
		if err := edit(after); err != nil {
			return config.Difference{}, err
		}
		return s.SaveProject(ctx, slug, after, options)
	})
}

// EditEnvironment changes one environment; see config.SetField, SetEntry, MoveEntry and RemoveEntry.
// IfVersion is the environment's, and the fields of config.Problems are relative to it.
func (s *Session) EditEnvironment(ctx context.Context, slug, name string, options Options,
	edit func(*policy.Environment) error,
) (config.Difference, error) {
	return untilFresh(options, func(options Options) (config.Difference, error) {
		project, err := s.Project(ctx, slug)
		if err != nil {
			return config.Difference{}, err
		}
		env, err := project.Environment(name)
		if err != nil {
			return config.Difference{}, err
		}
		if options, err = options.Pin(env.Name, env.Version); err != nil {
			return config.Difference{}, err
		}
		after := config.Clone(&env.Environment)
		if err := edit(after); err != nil {
			return config.Difference{}, err
		}
		return s.SaveEnvironment(ctx, slug, name, after, options)
	})
}

// EditPolicy changes the global policy.
func (s *Session) EditPolicy(ctx context.Context, options Options, edit func(*policy.Policy) error) (config.Difference, error) {
	return untilFresh(options, func(options Options) (config.Difference, error) {
		global, err := s.Policy(ctx)
		if err != nil {
			return config.Difference{}, err
		}
		if options, err = options.Pin("the policy", global.Version); err != nil {
			return config.Difference{}, err
		}
		after := config.Clone(&global.Policy)
		if err := edit(after); err != nil {
			return config.Difference{}, err
		}
		return s.SavePolicy(ctx, *after, options)
	})
}

// EditTasks replaces an agent's task list with what edit makes of it.
func (s *Session) EditTasks(ctx context.Context, slug string, edit func([]Task) ([]Task, error)) (*Agent, error) {
	return untilFresh(Options{}, func(Options) (*Agent, error) {
		agent, err := s.Agent(ctx, slug)
		if err != nil {
			return nil, err
		}
		tasks, err := edit(slices.Clone(agent.Tasks))
		if err != nil {
			return nil, err
		}
		return s.SaveTasks(ctx, slug, agent.Tasks, tasks)
	})
}

// untilFresh repeats a read, edit and save that someone else's change got ahead of, unless the caller named a version.
// Each repeat means that another change was saved, so editors cannot hold each other up for ever.
func untilFresh[T any](options Options, attempt func(Options) (T, error)) (T, error) {
	for {
		result, err := attempt(options)
		if options.IfVersion != 0 || !errors.Is(err, ErrStale) {
			return result, err
		}
	}
}
