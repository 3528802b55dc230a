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
func (s *Session) Check(ctx context.Context, dir, command string) (guard.Judgement, error) {
	judgements, err := s.CheckEach(ctx, guard.Command(command, dir))
	if err != nil {
		return guard.Judgement{}, err
	}
	return judgements[0], nil
}

// CheckEach is Check for many actions, each on its own. They share one reading of the map.
func (s *Session) CheckEach(ctx context.Context, actions ...guard.Action) ([]guard.Judgement, error) {
	if s.Node == nil {
		return nil, ErrNoMachine
	}
	holder, err := s.holder(ctx)
	if err != nil {
		return nil, err
	}
	judgements := make([]guard.Judgement, len(actions))
	err = s.Node.WithSnapshot(ctx, func(snap *snapshot.Snapshot) {
		snap.Holder = holder
		for i, action := range actions {
			judgements[i] = guard.Judge(snap, action, protocols.Host(), s.Node.Now())
			judgements[i].HoldToRole(snap.Agent(snapshot.AgentKey(holder.Agent)))
		}
	})
	if err != nil {
		return nil, err
	}
	if err := s.requireProjectsOf(ctx, judgements); err != nil {
		return nil, err
	}
	return judgements, nil
}

func (s *Session) requireProjectsOf(ctx context.Context, judgements []guard.Judgement) error {
	// A joined machine is given only the projects that its person reads, and judges with no server.
	if team, _ := s.Node.Team(); team != nil {
		return nil
	}
	mayRead := map[string]bool{"": true}
	for _, judgement := range judgements {
		for _, finding := range judgement.Findings {
			if mayRead[finding.Project] {
				continue
			}
			if err := s.Require(ctx, access.WorkspaceRead, finding.Project); err != nil {
				return err
			}
			mayRead[finding.Project] = true
		}
	}
	return nil
}

// holder gives the caller as the hook would know it.
func (s *Session) holder(ctx context.Context) (access.Holder, error) {
	if s.Team != nil {
		return access.HolderOf(os.Getenv(access.TokenVariable)), nil
	}
	me, err := s.Me(ctx)
	return access.Holder{Agent: me.AgentID}, err
}
