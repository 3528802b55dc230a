package node

import (
	"context"

	"relaybay/pkg/spool"
)

// TakeInSpool moves what the hook has spooled into the journal, exactly once. Reads of the journal do it themselves.
func (n *Node) TakeInSpool(ctx context.Context) error {
	return spool.Drain(n.home, func(batch string, events []spool.Event) error {
		team, err := n.Team()
		if team != nil {
			events, err = team.divide(ctx, batch, events)
		}
		if err == nil && len(events) > 0 {
			err = n.TakeIn(ctx, batch, events)
		}
		if err == nil {
			n.forgetClaims(ctx, team)
		}
		return err
	})
}

// forgetClaims drops the claims that no hook can still be offered. What it cannot drop, the next intake tries again.
func (n *Node) forgetClaims(ctx context.Context, team *Team) {
	claims := spool.Claims(n.home)
	if team != nil && len(claims) > 0 {
		claims = team.doneWith(claims)
	}
	if len(claims) == 0 {
		return
	}
	spent, _ := n.SpentClaims(ctx, claims)
	for _, claim := range spent {
		_ = spool.Unclaim(n.home, claim)
	}
}
