package machines

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

const (
	// groupEvents is the size at which a transaction takes no further batch, since a person's change waits behind it.
	groupEvents   = 1000
	groupPatience = 30 * time.Second
	// batchMemory is how long a batch's id is kept once its machine has sent a later one. Until then it is kept for ever,
	// since a machine that never heard the reply may stay offline for any time.
	batchMemory = 7 * 24 * time.Hour
)

// delivery is a batch that waits to be written.
type delivery struct {
	agents.Sent
	batch string
	// refusal is why it was left out of a transaction that went on without it.
	refusal error
	done    chan error
}

func (d *delivery) sender() string { return fmt.Sprintf("%d/%d", d.From.Account, d.From.Profile) }

// deliveries writes the batches that wait together in one transaction. Most hold one event, and would otherwise
// each cost a turn as the only writer, and a commit.
type deliveries struct {
	runner txn.Runner

	mutex   sync.Mutex
	waiting []*delivery
	writing bool
}

// write returns once the delivery is committed or has failed. If the context ends first, it may still be written.
func (q *deliveries) write(ctx context.Context, d *delivery) error {
	d.done = make(chan error, 1)
	q.mutex.Lock()
	if q.waiting = append(q.waiting, d); !q.writing {
		q.writing = true
		go q.drain(context.WithoutCancel(ctx))
	}
	q.mutex.Unlock()
	select {
	case err := <-d.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q *deliveries) drain(ctx context.Context) {
	for group := q.next(); len(group) > 0; group = q.next() {
		q.commit(ctx, group)
	}
}

func (q *deliveries) next() (group []*delivery) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for events := 0; len(q.waiting) > 0 && events < groupEvents; q.waiting = q.waiting[1:] {
		group, events = append(group, q.waiting[0]), events+len(q.waiting[0].Events)
	}
	q.writing = len(group) > 0
	return group
}

// commit tries each batch of a group that has failed alone, so that one machine cannot hold up the others.
func (q *deliveries) commit(ctx context.Context, group []*delivery) {
	limited, cancel := context.WithTimeout(ctx, groupPatience)
	defer cancel()
	err := q.runner.Write(limited, func(t *txn.Tx) error { return takeIn(t, group) })
	for _, d := range group {
		switch {
		case err == nil:
			d.done <- d.refusal
		case len(group) > 1:
			q.commit(limited, []*delivery{d})
		default:
			d.done <- err
		}
	}
}

func takeIn(t *txn.Tx, group []*delivery) (err error) {
	defer func() {
		if crash := recover(); crash != nil { // this is no request's goroutine, so one odd event would end the server
			err = fmt.Errorf("taking in events failed: %v", crash)
		}
	}()
	var machines []int64
	var senders, batches []string
	for _, d := range group {
		machines, senders, batches = append(machines, d.From.ID), append(senders, d.sender()), append(batches, d.batch)
	}
	admitted, err := sqldb.Column[int64](t, "SELECT id FROM machines WHERE id = ANY(?) AND revoked_at = 0", machines)
	if err != nil {
		return err
	}
	known, err := sqldb.Column[string](t, "SELECT sender || ' ' || id FROM machine_batches WHERE sender = ANY(?) AND id = ANY(?)", senders, batches)
	if err != nil {
		return err
	}
	var fresh []agents.Sent
	var rows [][]any
	for _, d := range group {
		if key := d.sender() + " " + d.batch; !slices.Contains(admitted, d.From.ID) {
			d.refusal = ErrRevoked
		} else if !slices.Contains(known, key) {
			known, fresh = append(known, key), append(fresh, d.Sent)
			rows = append(rows, []any{d.sender(), d.batch, d.From.ID, t.Now.UnixMilli()})
		}
	}
	if err := t.ExecRows("INSERT INTO machine_batches (sender, id, machine_id, taken_at) VALUES (?, ?, ?, ?)", rows); err != nil {
		return err
	}
	if err := agents.TakeInAll(t, fresh); err != nil {
		return err
	}
	return forgetOld(t, fresh)
}

func forgetOld(t *txn.Tx, fresh []agents.Sent) error {
	if t.Publish { // a claim has been settled, so there may be follow-ups to forget
		if err := agents.ForgetDelivered(t); err != nil {
			return err
		}
	}
	var machines []int64
	for _, sent := range fresh {
		machines = append(machines, sent.From.ID)
	}
	return t.Exec("DELETE FROM machine_batches WHERE machine_id = ANY(?) AND taken_at < ?", machines, t.Now.Add(-batchMemory).UnixMilli())
}
