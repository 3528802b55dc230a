package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
)

const (
	// maxFollowUp leaves room for the sender in what Claude Code shows a model whole.
	maxFollowUp  = 8000
	maxFollowUps = 100
)

// Send leaves a follow-up for an agent; see runner.Send, which also resumes an idle one.
func (s *Session) Send(ctx context.Context, slug, text string) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		return cmp.Or(a.directable(), t.checkText("text", text, maxFollowUp, a.Workspace), t.hasRoom(a),
			t.queue(a, t.who.name, strings.TrimSpace(text), false))
	})
}

// hasRoom refuses an agent for which too many follow-ups wait.
func (t *tx) hasRoom(a *agentRow) error {
	return t.refuseIf(fmt.Errorf("%d follow-ups already wait for %s; let it catch up first", maxFollowUps, a.Slug),
		"SELECT 1 FROM follow_ups WHERE agent_id = ? AND claimed_at = 0 LIMIT 1 OFFSET ?", a.ID, maxFollowUps-1)
}

// queue leaves text for an agent. It must already be free of secrets.
func (t *tx) queue(a *agentRow, sender, text string, opening bool) error {
	t.publish = true
	kind := HistoryFollowUp
	if opening {
		kind = HistoryPrompt
	}
	return cmp.Or(t.note(a.ID, kind, sender, text),
		t.exec("INSERT INTO follow_ups (agent_id, claim, opening, sender, text) VALUES (?, ?, ?, ?, ?)", a.ID, rand.Text(),
			opening, sender, text))
}

// followUpText is what an agent reads.
func followUpText(sender, text string) string {
	return "relaybay: follow-up from " + sender + ":\n" + text
}

func (t *tx) waitingFollowUps(agent int64) ([]snapshot.FollowUp, error) {
	type row struct {
		claim, sender, text string
		opening             bool
	}
	rows, err := collect(t, "SELECT claim, sender, text, opening FROM follow_ups WHERE agent_id = ? AND claimed_at = 0 ORDER BY id",
		[]any{agent}, func(r *row) []any { return []any{&r.claim, &r.sender, &r.text, &r.opening} })
	waiting := make([]snapshot.FollowUp, len(rows))
	for i, r := range rows {
		waiting[i] = (snapshot.FollowUp{Claim: r.claim, Text: r.text})
		if !r.opening {
			waiting[i].Text = followUpText(r.sender, r.text)
		}
	}
	return waiting, err
}

// settleClaim notes that a follow-up was delivered or an approval used, and takes it out of the snapshot.
func (t *tx) settleClaim(claim string, at time.Time) error {
	t.publish = true
	var agent int64
	var opening bool
	entry := HistoryEntry{At: at, Kind: HistoryDelivered, Text: "the follow-up has reached the agent"}
	err := t.row("UPDATE follow_ups SET claimed_at = ? WHERE claim = ? AND claimed_at = 0 RETURNING agent_id, opening, sender",
		t.now.UnixMilli(), claim).Scan(&agent, &opening, &entry.By)
	if errors.Is(err, sql.ErrNoRows) {
		err = t.row("UPDATE approvals SET status = 'used' WHERE claim = ? AND status <> 'used' RETURNING agent_id, command", claim).
			Scan(&agent, &entry.Text)
		entry.Kind, entry.Text = HistoryState, "made the approved call: "+entry.Text
	}
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err == nil && !opening {
		err = t.addHistory(agent, entry)
	}
	return err
}

// forgetClaims drops the claims and follow-ups that no hook can still be offered.
func (t *tx) forgetClaims() error {
	spool.ForgetClaims(t.store.home, t.now, func(claim string, since time.Time) bool {
		offered, err := t.exists(`SELECT 1 FROM follow_ups WHERE claim = ?1 AND (claimed_at = 0 OR claimed_at > ?2)
			UNION ALL SELECT 1 FROM approvals WHERE claim = ?1 AND ends_at > ?2`, claim, since.UnixMilli())
		return offered || err != nil
	})
	return t.exec("DELETE FROM follow_ups WHERE claimed_at BETWEEN 1 AND ?", t.now.AddDate(0, 0, -1).UnixMilli())
}
