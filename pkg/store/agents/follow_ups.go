package agents

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

const maxFollowUps = 100

// Send leaves a follow-up for an agent; see runner.Send, which also resumes an idle one.
func (s Session) Send(ctx context.Context, slug, text string) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		if err := a.directable(); err != nil {
			return err
		}
		if err := t.CheckText("text", text, txn.MaxMessage, a.Workspace); err != nil {
			return err
		}
		if err := t.hasRoom(a); err != nil {
			return err
		}
		return t.queue(a, t.Who.Name, strings.TrimSpace(text), false)
	})
}

// hasRoom refuses an agent for which too many follow-ups wait.
func (t *tx) hasRoom(a *agentRow) error {
	return t.RefuseIf(fmt.Errorf("%d follow-ups already wait for %s; let it catch up first", maxFollowUps, a.Slug),
		"SELECT 1 FROM follow_ups WHERE agent_id = ? AND claimed_at = 0 LIMIT 1 OFFSET ?", a.ID, maxFollowUps-1)
}

// queue leaves text for an agent. It must already be free of secrets.
func (t *tx) queue(a *agentRow, sender, text string, opening bool) error {
	t.Publish = true
	kind := HistoryFollowUp
	if opening {
		kind = HistoryPrompt
	}
	if err := t.note(a.ID, kind, sender, text); err != nil {
		return err
	}
	if err := t.setBusy(a.ID, true); err != nil {
		return err
	}
	return t.Exec("INSERT INTO follow_ups (agent_id, claim, opening, sender, text) VALUES (?, ?, ?, ?, ?)", a.ID, rand.Text(),
		opening, sender, text)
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
	rows, err := sqldb.Collect(t, "SELECT claim, sender, text, opening FROM follow_ups WHERE agent_id = ? AND claimed_at = 0 ORDER BY id",
		[]any{agent}, func(r *row) []any { return []any{&r.claim, &r.sender, &r.text, &r.opening} })
	waiting := make([]snapshot.FollowUp, len(rows))
	for i, r := range rows {
		waiting[i] = snapshot.FollowUp{Claim: r.claim, Text: r.text}
		if !r.opening {
			waiting[i].Text = followUpText(r.sender, r.text)
		}
	}
	return waiting, err
}

// settleClaim notes that a follow-up was delivered or an approval used, and takes it out of the snapshot.
func (t *tx) settleClaim(claim string, at time.Time) error {
	t.Publish = true
	var agent int64
	var opening bool
	entry := HistoryEntry{At: at, Kind: HistoryDelivered, Text: "the follow-up has reached the agent"}
	const here = " AND (SELECT machine_id FROM agents WHERE agents.id = agent_id) = ? "
	err := t.Row("UPDATE follow_ups SET claimed_at = ? WHERE claim = ? AND claimed_at = 0"+here+"RETURNING agent_id, opening, sender",
		t.Now.UnixMilli(), claim, t.From.ID).Scan(&agent, &opening, &entry.By)
	if errors.Is(err, sql.ErrNoRows) {
		err = t.Row("UPDATE approvals SET status = 'used' WHERE claim = ? AND status <> 'used'"+here+"RETURNING agent_id, command",
			claim, t.From.ID).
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

// claimLife is far longer than any hook can hold a snapshot that still offers a claim.
const claimLife = time.Hour

// SpentClaims gives those of a machine's claims that no hook can still be offered.
func SpentClaims(t *txn.Tx, claims []string) ([]string, error) {
	since := t.Now.Add(-claimLife).UnixMilli()
	offered, err := sqldb.Column[string](t, `SELECT claim FROM follow_ups WHERE claim = ANY(?) AND (claimed_at = 0 OR claimed_at > ?)
		UNION ALL SELECT claim FROM approvals WHERE claim = ANY(?) AND ends_at > ?`, claims, since, claims, since)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(claims), func(claim string) bool { return slices.Contains(offered, claim) }), nil
}

// ForgetDelivered drops the follow-ups that were delivered long ago.
func ForgetDelivered(t *txn.Tx) error {
	return t.Exec("DELETE FROM follow_ups WHERE claimed_at BETWEEN 1 AND ?", t.Now.AddDate(0, 0, -1).UnixMilli())
}
