package machines

import (
	"context"
	"fmt"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/txn"
)

// batchMemory is how long a batch's id is kept once its machine has sent a later one. Until then it is kept for ever,
// since a machine that never heard the reply may stay offline for any time.
const batchMemory = 7 * 24 * time.Hour

// TakeInFrom takes in a batch of a machine's events, unless it has taken in that batch before.
// The events are untrusted: the credential alone says whose they are.
func (d Gateway) TakeInFrom(ctx context.Context, credential, batch string, events []spool.Event) error {
	if batch == "" || len(batch) > maxID {
		return txn.Refuse("batch", "must be an id of 1 to %d bytes", maxID)
	}
	// Masking costs as much as storing, so it is done with no connection held, and before the turn as the only writer.
	var cleaners map[string]cleaner
	var now time.Time
	if err := d.runner.Read(ctx, func(t *txn.Tx) (err error) {
		now = t.Now
		cleaners, err = placeEvents(t, credential, events)
		return err
	}); err != nil {
		return err
	}
	for i := range events {
		cleaners[events[i].Project].event(&events[i], now)
	}
	return d.intake.Write(ctx, func(t *txn.Tx) error {
		if err := Admit(t, credential); err != nil {
			return err
		}
		fresh, err := t.Change("INSERT INTO machine_batches (sender, id, machine_id, taken_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
			fmt.Sprintf("%d/%d", t.From.Account, t.From.Profile), cleanID(batch), t.From.ID, t.Now.UnixMilli())
		if err != nil || fresh == 0 {
			return err
		}
		if err := agents.TakeIn(t, events); err != nil {
			return err
		}
		if t.Publish { // a claim has been settled, so there may be follow-ups to forget
			if err := agents.ForgetDelivered(t); err != nil {
				return err
			}
		}
		return t.Exec("DELETE FROM machine_batches WHERE machine_id = ? AND taken_at < ?", t.From.ID, t.Now.Add(-batchMemory).UnixMilli())
	})
}

// placeEvents gives a cleaner for each project that the events are in. One that names a project which the machine cannot read
// is kept without that name, since the machine may have lost its grant while the event waited.
func placeEvents(t *txn.Tx, credential string, events []spool.Event) (map[string]cleaner, error) {
	if err := Admit(t, credential); err != nil {
		return nil, err
	}
	who, err := Caller(t)
	cleaners := map[string]cleaner{}
	for i := 0; i < len(events) && err == nil; i++ {
		e := &events[i]
		if !couldBeSlug(e.Project) || !who.Holds(access.WorkspaceRead, e.Project) {
			e.Project, e.Environment, e.DecidedIn = "", "", ""
		}
		if _, known := cleaners[e.Project]; !known {
			cleaners[e.Project], err = newCleaner(t, e.Project)
		}
	}
	return cleaners, err
}
