// Package notices keeps what waits to be posted to a webhook. A notice is queued in the transaction of what it reports,
// so it is never lost with a crash, and never sent for a change that was undone.
package notices

import (
	"context"
	"slices"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Notice is one message for one webhook. Its text is free of secrets.
type Notice struct {
	ID int64 `json:"-"`
	// Tries counts the posts that have been begun, this one among them.
	Tries   int            `json:"-"`
	Webhook policy.Webhook `json:"webhook"`
	// Headline holds only names. Detail is anyone's text, such as a command.
	Headline string `json:"headline"`
	Detail   string `json:"detail,omitempty"`
	// Path is the dashboard's page for it.
	Path string `json:"path"`
}

// A notice is tried again after 1 s, 2 s, 4 s and so on up to longestPause, until it is too old to matter.
const (
	longestPause = 10 * time.Minute
	life         = 24 * time.Hour
	// lease keeps other senders off a notice, for longer than a post can take.
	lease = 30 * time.Second
	// maxWaiting bounds what a webhook that is down can leave behind.
	maxWaiting = 10_000
)

// Queue leaves a notice for each webhook that holds in a project, or in the tenant for "".
// A webhook that this transaction removes from the global policy is still told of that.
func Queue(t *txn.Tx, project string, notice Notice) error {
	layers, err := t.Layers(project)
	if err != nil {
		return err
	}
	global, err := t.Global()
	if err != nil {
		return err
	}
	webhooks := layers.Webhooks()
	if former := global.Recorded.Notify.Webhook; former != (policy.Webhook{}) && !slices.Contains(webhooks, former) {
		webhooks = append(webhooks, former)
	}
	for _, notice.Webhook = range webhooks {
		id, err := t.Insert("INSERT INTO notices (body, queued_at, due_at) VALUES (?, ?, 0)", sqldb.ToJSON(notice), t.Now.UnixMilli())
		if err != nil {
			return err
		}
		if err := t.Exec("DELETE FROM notices WHERE id <= ?", id-maxWaiting); err != nil {
			return err
		}
		t.Notified = true
	}
	return nil
}

// Outbox serves whoever posts the notices. Several may do so at once.
type Outbox struct{ runner txn.Runner }

// NewOutbox takes a runner that has no caller.
func NewOutbox(runner txn.Runner) Outbox { return Outbox{runner} }

// NextNotice gives the oldest notice that is due, or nil, and whether any waits at all. The caller must settle it.
func (o Outbox) NextNotice(ctx context.Context) (next *Notice, waiting bool, err error) {
	var due bool
	err = o.runner.Read(ctx, func(t *txn.Tx) error {
		return t.Row("SELECT count(*) > 0, count(*) FILTER (WHERE due_at <= ?) > 0 FROM notices", t.Now.UnixMilli()).Scan(&waiting, &due)
	})
	if err != nil || !due {
		return nil, waiting, err
	}
	err = o.runner.Write(ctx, func(t *txn.Tx) error {
		if err := t.Exec("DELETE FROM notices WHERE queued_at < ?", t.Now.Add(-life).UnixMilli()); err != nil {
			return err
		}
		taken, err := sqldb.Collect(t, `UPDATE notices SET tries = tries + 1, due_at = ?
			WHERE id = (SELECT min(id) FROM notices WHERE due_at <= ?) RETURNING body, id, tries`,
			[]any{t.Now.Add(lease).UnixMilli(), t.Now.UnixMilli()}, func(n *Notice) []any { return []any{sqldb.JSON(n), &n.ID, &n.Tries} })
		if len(taken) > 0 {
			next = &taken[0]
		}
		return err
	})
	if err != nil {
		return nil, true, err
	}
	return next, true, nil
}

// SettleNotice forgets a notice that is done with, or has it tried again later.
func (o Outbox) SettleNotice(ctx context.Context, notice *Notice, done bool) error {
	return o.runner.Write(ctx, func(t *txn.Tx) error {
		if done {
			return t.Exec("DELETE FROM notices WHERE id = ?", notice.ID)
		}
		pause := min(time.Second<<min(notice.Tries-1, 10), longestPause)
		return t.Exec("UPDATE notices SET due_at = ? WHERE id = ?", t.Now.Add(pause).UnixMilli(), notice.ID)
	})
}
