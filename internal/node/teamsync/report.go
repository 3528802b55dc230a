package teamsync

import (
	"context"
	"time"

	"relaybay/internal/node"
)

// reporter gives the work that tells the server how this machine stands.
func (p *Process) reporter() func(context.Context) error {
	var sent time.Time
	return func(ctx context.Context) error {
		if time.Since(sent) < reportEvery {
			return nil
		}
		report := node.Report()
		report.LastCall = p.Node.LastHookCall()
		if err := p.team.Client.Report(ctx, report); err != nil {
			return err
		}
		sent = time.Now()
		return nil
	}
}
