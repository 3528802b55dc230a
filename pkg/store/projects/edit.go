package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// Options are the conditions of a change.
type Options struct {
	// IfVersion refuses the change with ErrStale unless what is edited still has this Version. Zero accepts any.
	IfVersion int64
	Confirm   Confirm
	// DryRun checks the change and gives its difference, and stores nothing.
	DryRun bool
	// Move lets Apply tie a registered slug to another repository.
	Move bool
}

func (s *Session) change(ctx context.Context, options Options, work func(*tx) error) error {
	if options.DryRun {
		return s.read(ctx, work)
	}
	return s.write(ctx, work)
}

// Apply registers a project, or makes the registered one the same, all or nothing.
// Root and Origin come from snapshot.Place; where both are empty, the project stays where it is.
func (s *Session) Apply(ctx context.Context, project *policy.Project, options Options) (difference config.Difference, err error) {
	err = s.change(ctx, options, func(t *tx) error {
		after := config.Clone(project)
		before, err := t.project(after.Slug)
		if err == nil {
			err = keepPlace(before, after, options.Move)
		}
		if errors.Is(err, ErrNotFound) { // or hidden from the caller, who must not overwrite it then
			err = t.refuseIf(t.require(access.WorkspaceRead, plain(after.Slug)), "SELECT 1 FROM projects WHERE slug = ?", plain(after.Slug))
		}
		if err != nil {
			return err
		}
		difference, err = t.replace(before, after, options)
		return err
	})
	return difference, err
}

func keepPlace(before *Project, after *policy.Project, move bool) error {
	switch {
	case after.Root == "" && after.Origin == "":
		after.Root, after.Origin = before.Root, before.Origin
	case move, before.Root == "", before.Root == after.Root:
	case before.Origin == "" || before.Origin != after.Origin:
		return &TakeoverError{before.Slug, before.Root, after.Root}
	default: // another clone of the same repository
		if _, err := os.Stat(before.Root); err == nil {
			after.Root = before.Root
		}
	}
	return nil
}

// Edit changes anything in a project but its slug and place. IfVersion is the project's.
func (s *Session) Edit(ctx context.Context, slug string, options Options, edit func(*policy.Project) error) (config.Difference, error) {
	return s.edit(ctx, slug, options, func(before *Project, after *policy.Project) error {
		return cmp.Or(options.Fresh(before.Slug, before.Version), edit(after))
	})
}

// EditEnvironment changes one environment; see config.SetField, SetEntry, MoveEntry and RemoveEntry.
// IfVersion is the environment's, and the fields of config.Problems are relative to it.
func (s *Session) EditEnvironment(ctx context.Context, slug, name string, options Options,
	edit func(*policy.Environment) error,
) (config.Difference, error) {
	return s.editAt(ctx, slug, name, options, func(p *policy.Project, i int) error {
		env, oldName := &p.Environments[i], p.Environments[i].Name
		err := edit(env)
		for j := range p.Policy.Rules {
			if p.Policy.Rules[j].Environment == oldName {
				p.Policy.Rules[j].Environment = env.Name
			}
		}
		return err
	})
}

// AddEnvironment adds an environment at the end. The fields of config.Problems are relative to it.
func (s *Session) AddEnvironment(ctx context.Context, slug string, env *policy.Environment, options Options) (config.Difference, error) {
	position := 0
	difference, err := s.Edit(ctx, slug, options, func(p *policy.Project) error {
		position, p.Environments = len(p.Environments), append(p.Environments, *config.Clone(env))
		return nil
	})
	return difference, within(err, position)
}

// MoveEnvironment gives an environment another position, counted from 0.
func (s *Session) MoveEnvironment(ctx context.Context, slug, name string, to int, options Options) (config.Difference, error) {
	return s.editAt(ctx, slug, name, options, func(p *policy.Project, i int) error {
		env := p.Environments[i]
		p.Environments = slices.Delete(p.Environments, i, i+1)
		p.Environments = slices.Insert(p.Environments, min(max(to, 0), len(p.Environments)), env)
		return nil
	})
}

// RemoveEnvironment removes an environment and its access map.
func (s *Session) RemoveEnvironment(ctx context.Context, slug, name string, options Options) (config.Difference, error) {
	return s.editAt(ctx, slug, name, options, func(p *policy.Project, i int) error {
		for _, rule := range p.Policy.Rules {
			if rule.Environment == p.Environments[i].Name {
				return config.Problems{{Message: "the rule " + rule.ID + " names " + rule.Environment + "; remove or change that rule first"}}
			}
		}
		p.Environments = slices.Delete(p.Environments, i, i+1)
		return nil
	})
}

// RemoveProject removes a project and its proposals. Its journal stays.
func (s *Session) RemoveProject(ctx context.Context, slug string, options Options) (difference config.Difference, err error) {
	err = s.change(ctx, options, func(t *tx) error {
		before, err := t.project(slug)
		if err != nil {
			return err
		}
		if err := cmp.Or(t.require(access.WorkspaceDelete, before.Slug), options.Fresh(before.Slug, before.Version)); err != nil {
			return err
		}
		difference = config.CompareProjects(before.plain(), nil, before.Layers.Global, nil)
		if options.DryRun {
			return nil
		}
		if err := options.Confirm.check(difference); err != nil {
			return err
		}
		t.publish = true
		event := changeEvent(MapChanged, before.Slug, t.who.name, difference)
		event.Summary = "removed the project"
		return cmp.Or(t.exec("DELETE FROM projects WHERE id = ?", before.id), t.record(event))
	})
	return difference, err
}

func (s *Session) editAt(ctx context.Context, slug, name string, options Options,
	edit func(p *policy.Project, position int) error,
) (config.Difference, error) {
	position := 0
	difference, err := s.edit(ctx, slug, options, func(before *Project, after *policy.Project) error {
		env, err := before.Environment(name)
		if err != nil {
			return err
		}
		position = env.Position
		return cmp.Or(options.Fresh(env.Name, env.Version), edit(after, position))
	})
	return difference, within(err, position)
}

func (s *Session) edit(ctx context.Context, slug string, options Options,
	edit func(before *Project, after *policy.Project) error,
) (difference config.Difference, err error) {
	err = s.change(ctx, options, func(t *tx) error {
		before, err := t.project(slug)
		if err != nil {
			return err
		}
		after := before.Map()
		if err := edit(before, after); err != nil {
			return err
		}
		config.CloseSignIn(before.plain(), after)
		after.Slug, after.Root, after.Origin = before.Slug, before.Root, before.Origin
		difference, err = t.replace(before, after, options)
		return err
	})
	return difference, err
}

// Fresh refuses a change to what has come to have another version than IfVersion.
func (o Options) Fresh(name string, version int64) error {
	if o.IfVersion != 0 && o.IfVersion != version {
		return stale("%s has changed since you loaded it, so nothing was saved; load it again", name)
	}
	return nil
}

// within makes the fields of Problems relative to the environment at a position.
func within(err error, position int) error {
	if problems, ok := errors.AsType[config.Problems](err); ok {
		return problems.Within(fmt.Sprintf("environment[%d]", position))
	}
	return err
}
