package node

import (
	"context"

	"relaybay/internal/client/protocols"
	"relaybay/pkg/access"
	"relaybay/pkg/guard"
	"relaybay/pkg/snapshot"
)

// Check gives the judgement that the hook would give the caller's command, run in a folder. Nothing is run or journalled.
// To try a command in a project, pass its Root.
func (s *Session) Check(ctx context.Context, dir, command string) (judgement guard.Judgement, err error) {
	if s.Node == nil {
		return judgement, ErrNoMachine
	}
	me, err := s.Me(ctx)
	if err != nil {
		return judgement, err
	}
	err = s.Node.WithSnapshot(ctx, func(snap *snapshot.Snapshot) {
		judgement = guard.Judge(snap, guard.Command(command, dir), protocols.Host(), s.Node.Now())
		judgement.HoldToRole(snap.Agent(snapshot.AgentKey(me.AgentID)))
	})
	for i := 0; i < len(judgement.Findings) && err == nil; i++ {
		if project := judgement.Findings[i].Project; project != "" {
			err = s.Require(ctx, access.WorkspaceRead, project)
		}
	}
	if err != nil {
		return guard.Judgement{}, err
	}
	return judgement, nil
}
