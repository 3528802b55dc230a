package node

import (
	"context"
	"os"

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
	holder, err := s.holder(ctx)
	if err != nil {
		return judgement, err
	}
	err = s.Node.WithSnapshot(ctx, func(snap *snapshot.Snapshot) {
		snap.Holder = holder
		judgement = guard.Judge(snap, guard.Command(command, dir), protocols.Host(), s.Node.Now())
		judgement.HoldToRole(snap.Agent(snapshot.AgentKey(holder.Agent)))
	})
	// A joined machine is given only the projects that its person reads, and judges with no server.
	team, _ := s.Node.Team()
	for i := 0; i < len(judgement.Findings) && err == nil && team == nil; i++ {
		if project := judgement.Findings[i].Project; project != "" {
			err = s.Require(ctx, access.WorkspaceRead, project)
		}
	}
	if err != nil {
		return guard.Judgement{}, err
	}
	return judgement, nil
}

// holder gives the caller as the hook would know it.
func (s *Session) holder(ctx context.Context) (access.Holder, error) {
	if s.Team != nil {
		return access.HolderOf(os.Getenv(access.TokenVariable)), nil
	}
	me, err := s.Me(ctx)
	return access.Holder{Agent: me.AgentID}, err
}
