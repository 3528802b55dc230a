package store

import (
	"cmp"
	"context"

	"relaybay/pkg/access"
	"relaybay/pkg/guard"
	"relaybay/pkg/snapshot"
)

// Check gives the judgement that the hook would give the caller's command, run in a folder. Nothing is run or journalled.
// To try a command in a project, pass its Root.
func (s *Session) Check(ctx context.Context, dir, command string) (guard.Judgement, error) {
	var judgement guard.Judgement
	var who *caller
	err := s.read(ctx, func(t *tx) error {
		who = t.who
		return nil
	})
	if err != nil {
		return judgement, err
	}
	err = s.store.withSnapshot(ctx, func(snap *snapshot.Snapshot) {
		judgement = guard.Judge(snap, guard.Command(command, dir), s.store.Now())
		judgement.HoldToRole(snap.Agent(snapshot.AgentKey(who.author.AgentID)))
	})
	for _, finding := range judgement.Findings {
		if finding.Project != "" {
			err = cmp.Or(err, access.Authorize(&who.Caller, access.Request{Permission: access.WorkspaceRead, Workspace: finding.Project}).Err())
		}
	}
	if err != nil {
		return guard.Judgement{}, err
	}
	return judgement, nil
}

// Locate gives the slug of the project that a folder belongs to, or "".
func (s *Session) Locate(ctx context.Context, dir string) (slug string, err error) {
	err = s.store.withSnapshot(ctx, func(snap *snapshot.Snapshot) { slug, _ = snap.Locate(dir) })
	return slug, err
}

// Choose gives the project that a caller means: the named one, else the folder's, else the only one that they can see.
func (s *Session) Choose(ctx context.Context, slug, dir string) (*Project, error) {
	if slug == "" {
		var err error
		if slug, err = s.Locate(ctx, dir); err != nil {
			return nil, err
		}
	}
	if slug != "" {
		return s.Project(ctx, slug)
	}
	projects, err := s.Projects(ctx, "", 2)
	switch {
	case err != nil:
		return nil, err
	case len(projects) == 0:
		return nil, notFound("no project is registered; a person registers one with `relaybay init` or `relaybay apply relaybay.toml`")
	case len(projects) > 1:
		return nil, notFound("this folder belongs to no registered project; name one, such as %s or %s", projects[0].Slug, projects[1].Slug)
	}
	return s.Project(ctx, projects[0].Slug)
}
