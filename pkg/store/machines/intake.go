package machines

import (
	"context"
	"fmt"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/secrets"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/txn"
)

// batchMemory is how long a batch's id is kept once its machine has sent a later one. Until then it is kept for ever,
// since a machine that never heard the reply may stay offline for any time.
const batchMemory = 7 * 24 * time.Hour

// Bounds on the text of an event. The hook cuts a command to less.
const (
	maxID   = 200
	maxText = 10 << 10
)

// TakeInFrom takes in a batch of a machine's events, unless it has taken in that batch before.
// The events are untrusted: the credential alone says whose they are.
func (d Gateway) TakeInFrom(ctx context.Context, credential, batch string, events []spool.Event) error {
	if batch == "" || len(batch) > maxID {
		return txn.Refuse("batch", "must be an id of 1 to %d bytes", maxID)
	}
	// Masking costs more than storing, so it is done before this transaction takes its turn as the only writer.
	if err := d.runner.Read(ctx, func(t *txn.Tx) error { return cleanEvents(t, credential, events) }); err != nil {
		return err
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

// cleanEvents makes a machine's events fit to store. One that names a project which the machine cannot read is kept
// without that name, since the machine may have lost its grant while the event waited.
func cleanEvents(t *txn.Tx, credential string, events []spool.Event) error {
	if err := Admit(t, credential); err != nil {
		return err
	}
	who, err := Caller(t)
	if err != nil {
		return err
	}
	scanners := map[string]*secrets.Scanner{}
	for i := range events {
		e := &events[i]
		if e.Project != txn.Plain(e.Project) || !isName(e.Project) || !who.Holds(access.WorkspaceRead, e.Project) {
			e.Project, e.Environment = "", ""
		}
		if scanners[e.Project] == nil {
			if scanners[e.Project], err = t.Scanner(e.Project); err != nil {
				return err
			}
		}
		cleanEvent(e, scanners[e.Project], t.Now)
	}
	return nil
}

func isName(text string) bool {
	return len(text) <= txn.MaxName && !strings.ContainsAny(text, "*\x00")
}

func cleanEvent(e *spool.Event, scanner *secrets.Scanner, now time.Time) {
	// A clock that is ahead would keep an event at the top of the journal.
	if e.At.After(now) || e.At.UnixMilli() <= 0 {
		e.At = now
	}
	for _, id := range []*string{&e.Client, &e.Session, &e.Subagent, &e.ToolUseID,
		(*string)(&e.Capability), (*string)(&e.Level), (*string)(&e.Layer)} {
		*id = cleanID(*id)
	}
	for _, name := range []*string{&e.Environment, &e.AgentType, &e.Tool, &e.Rule, &e.DecidingRule, &e.DecidedIn} {
		*name = cleanText(scanner, *name, maxID)
	}
	for _, text := range []*string{&e.Command, &e.Dir, &e.Route, &e.Statement} {
		*text = cleanText(scanner, *text, maxText)
	}
	if len(e.Detail) == 0 || e.Type == spool.Gap { // only a time is ever read from a gap's
		return
	}
	detail := e.AgentDetail()
	detail.Account, detail.Reason = 0, cleanText(scanner, detail.Reason, maxText)
	for _, id := range []*string{&detail.Client, &detail.Claim, &detail.Call, &detail.Code} {
		*id = cleanID(*id)
	}
	detail.PullRequest, _ = access.PullRequestName(cleanID(detail.PullRequest)) // what is no pull request becomes none
	*e = e.WithDetail(e.Type, detail)
}

func cleanID(text string) string { return txn.Cut(strings.ReplaceAll(text, "\x00", ""), maxID) }

// cleanText masks only text that still holds a secret: the machine has masked it already, knowing which names are on the map.
// It cuts to size last, so that a cut never leaves half a secret unrecognised.
func cleanText(scanner *secrets.Scanner, text string, limit int) string {
	text = txn.Cut(strings.ReplaceAll(text, "\x00", ""), limit+maxText)
	if text != "" && scanner.Check("", text) != nil {
		text = scanner.Mask(text)
	}
	return txn.Cut(text, limit)
}
