package projects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/txn"
)

func (s Session) change(ctx context.Context, options txn.Options, work func(*tx) error) error {
	if options.DryRun {
		return s.read(ctx, work)
	}
	return s.write(ctx, work)
}

// Apply registers a project, or makes the registered one the same, all or nothing.
// Root and Origin come from snapshot.Place; where both are empty, the project stays where it is.
func (s Session) Apply(ctx context.Context, project *policy.Project, options txn.Options) (difference config.Difference, err error) {
	err = s.change(ctx, options, func(t *tx) error {
		after := config.Clone(project)
		before, err := t.project(after.Slug)
		if err == nil {
			err = t.keepPlace(before, after, options.Move)
		}
		if errors.Is(err, txn.ErrNotFound) { // or hidden from the caller, who must not overwrite it then
			err = t.RefuseIf(t.Require(access.WorkspaceRead, txn.Plain(after.Slug)), "SELECT 1 FROM projects WHERE slug = ?", txn.Plain(after.Slug))
		}
		if err != nil {
			return err
		}
		difference, err = t.replace(before, after, options)
		if err != nil || options.DryRun || len(difference.Changes) > 0 {
			return err
		}
		return t.noteFile(before, after.FileDigest)
	})
	return difference, err
}

// noteFile records the digest of a file that holds the map as it is registered, as after an edit of its comments.
func (t *tx) noteFile(project *Project, digest string) error {
	if digest == "" || digest == project.fileDigest || t.Require(access.EnvironmentEdit, project.Slug) != nil {
		return nil
	}
	t.Publish = true
	return t.Exec("UPDATE projects SET file_digest = ? WHERE id = ?", digest, project.id)
}

func (t *tx) keepPlace(before *Project, after *policy.Project, move bool) error {
	switch {
	case after.Root == "" && after.Origin == "":
		after.Root, after.Origin, after.Folder = before.Root, before.Origin, before.Folder
	case move, before.Root == "", before.Root == after.Root:
	case before.Origin == "" || before.Origin != after.Origin:
		return &TakeoverError{before.Slug, before.Root, after.Root}
	case t.Machine.HasFolder(before.Root): // another clone of the same repository
		after.Root = before.Root
	}
	return nil
}

// SaveProject replaces anything in a registered project but its slug and place. IfVersion is the project's.
func (s Session) SaveProject(ctx context.Context, slug string, project *policy.Project, options txn.Options) (config.Difference, error) {
	return s.edit(ctx, slug, options, func(before *Project, after *policy.Project) error {
		*after = *config.Clone(project)
		return options.Fresh(before.Slug, before.Version)
	})
}

// SaveEnvironment replaces one environment. IfVersion is the environment's, and the fields of config.Problems are relative to it.
func (s Session) SaveEnvironment(ctx context.Context, slug, name string, env *policy.Environment, options txn.Options) (config.Difference, error) {
	return s.editAt(ctx, slug, name, options, func(p *policy.Project, i int) error {
		for j := range p.Policy.Rules {
			if p.Policy.Rules[j].Environment == p.Environments[i].Name {
				p.Policy.Rules[j].Environment = env.Name
			}
		}
		edited := config.Clone(env)
		edited.RenamedFrom = p.Environments[i].Name
		p.Environments[i] = *edited
		return nil
	})
}

// AddEnvironment adds an environment at the end. The fields of config.Problems are relative to it.
func (s Session) AddEnvironment(ctx context.Context, slug string, env *policy.Environment, options txn.Options) (config.Difference, error) {
	position := 0
	difference, err := s.edit(ctx, slug, options, func(before *Project, after *policy.Project) error {
		position, after.Environments = len(after.Environments), append(after.Environments, *config.Clone(env))
		return options.Fresh(before.Slug, before.Version)
	})
	return difference, within(err, position)
}

// MoveEnvironment gives an environment another position, counted from 0.
func (s Session) MoveEnvironment(ctx context.Context, slug, name string, to int, options txn.Options) (config.Difference, error) {
	return s.editAt(ctx, slug, name, options, func(p *policy.Project, i int) error {
		env := p.Environments[i]
		p.Environments = slices.Delete(p.Environments, i, i+1)
		p.Environments = slices.Insert(p.Environments, min(max(to, 0), len(p.Environments)), env)
		return nil
	})
}

// RemoveEnvironment removes an environment and its access map.
func (s Session) RemoveEnvironment(ctx context.Context, slug, name string, options txn.Options) (config.Difference, error) {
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
func (s Session) RemoveProject(ctx context.Context, slug string, options txn.Options) (difference config.Difference, err error) {
	err = s.change(ctx, options, func(t *tx) error {
		before, err := t.project(slug)
		if err != nil {
			return err
		}
		if err := cmp.Or(t.Require(access.WorkspaceDelete, before.Slug), options.Fresh(before.Slug, before.Version)); err != nil {
			return err
		}
		difference = config.CompareProjects(before.plain(), nil, before.Layers.Global, nil)
		if options.DryRun {
			return nil
		}
		if err := options.Confirm.Check(difference); err != nil {
			return err
		}
		t.Publish = true
		event := journal.ChangeEvent(journal.MapChanged, before.Slug, t.Who.Name, difference)
		event.Summary = "removed the project"
		if err := t.Exec("DELETE FROM projects WHERE id = ?", before.id); err != nil {
			return err
		}
		return journal.Record(t.Tx, event)
	})
	return difference, err
}

func (s Session) editAt(ctx context.Context, slug, name string, options txn.Options,
	edit func(p *policy.Project, position int) error,
) (config.Difference, error) {
	position := 0
	difference, err := s.edit(ctx, slug, options, func(before *Project, after *policy.Project) error {
		env, err := before.Environment(name)
		if err != nil {
			return err
		}
		position = env.Position
		if err := options.Fresh(env.Name, env.Version); err != nil {
			return err
		}
		return edit(after, position)
	})
	return difference, within(err, position)
}

func (s Session) edit(ctx context.Context, slug string, options txn.Options,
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
		after.Folder, after.FileDigest = before.Folder, before.fileDigest
		difference, err = t.replace(before, after, options)
		return err
	})
	return difference, err
}

// within makes the fields of Problems relative to the environment at a position.
func within(err error, position int) error {
	if problems, ok := errors.AsType[config.Problems](err); ok {
		return problems.Within(fmt.Sprintf("environment[%d]", position))
	}
	return err
}

// TakeoverError refuses a project's file that comes from another repository than the registered project.
type TakeoverError struct{ Slug, Registered, Offered string }

func (e *TakeoverError) Error() string {
	return fmt.Sprintf("the project %s is registered for %s, but this file is from %s", e.Slug, e.Registered, e.Offered)
}
