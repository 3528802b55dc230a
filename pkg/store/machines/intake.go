package machines

import (
	"context"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/txn"
)

// TakeInFrom takes in a batch of a machine's events, unless it has taken in that batch before.
// The events are untrusted: the credential alone says whose they are.
func (d Gateway) TakeInFrom(ctx context.Context, credential, batch string, events []spool.Event) error {
	if batch == "" || len(batch) > maxID {
		return txn.Refuse("batch", "must be an id of 1 to %d bytes", maxID)
	}
	// Masking costs as much as storing, so it is done with no connection held, and before the turn as the only writer.
	var cleaners map[string]cleaner
	var from txn.Origin
	var now time.Time
	if err := d.runner.Read(ctx, func(t *txn.Tx) (err error) {
		cleaners, err = placeEvents(t, credential, events)
		from, now = t.From, t.Now
		return err
	}); err != nil {
		return err
	}
	for i := range events {
		cleaners[events[i].Project].event(&events[i], now)
	}
	return d.deliveries.write(ctx, &delivery{Sent: agents.Sent{From: from, Events: events}, batch: cleanID(batch)})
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
