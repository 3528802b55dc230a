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
		judgement = guard.Judge(snap, guard.Command(command, dir), guard.ThisMachine(nil), s.store.Now())
		judgement.HoldToRole(snap.Agent(snapshot.AgentKey(who.author.AgentID)))
	})
	for _, finding := range judgement.Findings {
		if reading := (access.Request{Permission: access.WorkspaceRead, Workspace: finding.Project}); finding.Project != "" {
			err = cmp.Or(err, access.Authorize(&who.Caller, reading).Err())
		}
	}
	if err != nil {
		return guard.Judgement{}, err
	}
	return judgement, nil
}
