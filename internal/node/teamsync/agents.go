package teamsync

import (
	"context"
	"errors"
	"time"

	"relaybay/internal/api"
	"relaybay/internal/runner"
)

// headStart lets a command that has just spawned an agent here start it, with the variables of the person's own shell.
const headStart = 500 * time.Millisecond

// agentKeeper gives the work that keeps the server's word on the spawned agents true: one that it calls busy is resumed
// if something waits for it, and otherwise reported idle.
func (p *Process) agentKeeper() func(context.Context) error {
	machine := p.team.Runner()
	stillSince := map[int64]time.Time{}
	return func(ctx context.Context) (failure error) {
		still := map[int64]time.Time{}
		for _, agent := range p.feed().spawned {
			if !agent.Busy || machine.Running(agent.ID) {
				continue
			}
			since, seen := stillSince[agent.ID]
			if !seen {
				since = time.Now()
			}
			if time.Since(since) < headStart {
				still[agent.ID] = since
				continue
			}
			err := runner.Resume(ctx, machine, agent.ID)
			if !errors.Is(err, api.ErrUnreachable) && !machine.Running(agent.ID) {
				err = machine.EndRun(ctx, agent.ID, err != nil) // the agent's history says why it could not start
			}
			failure = errors.Join(failure, err)
		}
		stillSince = still
		return failure
	}
}
