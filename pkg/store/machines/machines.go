// Package machines keeps the machines that have joined a team server: their credentials, what they report,
// the events that they send, and the feed that each is given.
package machines

import (
	"cmp"
	"context"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// The journal's rows about machines.
const (
	Joined  journal.EventType = "machine.join"
	Left    journal.EventType = "machine.leave"
	Revoked journal.EventType = "machine.revoke"
)

// State says whether a machine guards its person's agents, as far as the server can tell.
type State string

// The states. A machine is silent once it has not been heard for SilentAfter, and unknown until it has sent its status.
const (
	StateGuarded   State = "guarded"
	StateUnguarded State = "unguarded"
	StateUnknown   State = "unknown"
	StateSilent    State = "silent"
	StateRevoked   State = "revoked"
)

// SilentAfter outlasts a weekend, during which an idle machine has no reason to call.
const SilentAfter = 4 * 24 * time.Hour

// Machine is a machine that has joined.
type Machine struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Person is the login of its account, or the name of its service profile.
	Person         string    `json:"person"`
	ServiceProfile bool      `json:"service_profile,omitempty"`
	State          State     `json:"state"`
	JoinedAt       time.Time `json:"joined_at"`
	HeardAt        time.Time `json:"last_heard"`
	RevokedAt      time.Time `json:"revoked_at,omitzero"`
	Report
}

func (m *Machine) stateAt(now time.Time) State {
	switch {
	case !m.RevokedAt.IsZero():
		return StateRevoked
	case now.Sub(m.HeardAt) > SilentAfter:
		return StateSilent
	case m.Status == nil:
		return StateUnknown
	case m.Status.HookOn && m.Status.LiveCovered:
		return StateGuarded
	}
	return StateUnguarded
}

// withOwners joins each machine m to the account or service profile that owns it, and ownerName is that one's name.
const (
	withOwners = "machines m LEFT JOIN accounts a ON a.id = m.account_id LEFT JOIN service_profiles p ON p.id = m.profile_id"
	ownerName  = "coalesce(a.login, p.name)"
)

// Session is the machines as one caller may use them.
type Session struct{ runner txn.Runner }

// NewSession gives the operations for the caller of a runner.
func NewSession(runner txn.Runner) Session { return Session{runner} }

// Machines lists a person's own machines, or all of them for a holder of account.manage, by person and name.
func (s Session) Machines(ctx context.Context) (machines []Machine, err error) {
	err = s.runner.Read(ctx, func(t *txn.Tx) error {
		machines, err = visible(t, "")
		return err
	})
	return machines, err
}

func visible(t *txn.Tx, name string) ([]Machine, error) {
	var chosen sqldb.Where
	chosen.Equal("m.name", name)
	if t.Who.Agent != nil {
		return []Machine{}, nil
	}
	if !t.Who.Holds(access.AccountManage, "") {
		chosen.Add("m.account_id = ?", t.Who.Account)
	}
	machines, err := sqldb.Collect(t, "SELECT m.id, m.name, "+ownerName+`, m.profile_id IS NOT NULL, m.joined_at, m.heard_at, m.revoked_at,
		m.report FROM `+withOwners+" WHERE "+chosen.String()+" ORDER BY 3, 2", chosen.Args, func(m *Machine) []any {
		return []any{&m.ID, &m.Name, &m.Person, &m.ServiceProfile, sqldb.Time(&m.JoinedAt), sqldb.Time(&m.HeardAt),
			sqldb.Time(&m.RevokedAt), sqldb.JSON(&m.Report)}
	})
	for i := range machines {
		machines[i].State = machines[i].stateAt(t.Now)
	}
	return machines, err
}

// RevokeMachine ends a machine's credential. The machine keeps its last map. People may revoke their own machines,
// and holders of account.manage anyone's.
func (s Session) RevokeMachine(ctx context.Context, name string) error {
	return s.runner.Write(ctx, func(t *txn.Tx) error {
		if err := t.RequirePerson(); err != nil {
			return err
		}
		found, err := visible(t, cmp.Or(txn.Plain(name), "?"))
		if err != nil || len(found) == 0 {
			return cmp.Or(err, t.Missing("machine", name))
		}
		m := found[0]
		if m.State == StateRevoked {
			return nil
		}
		t.Publish = true
		if err := t.Exec("UPDATE machines SET revoked_at = ? WHERE id = ?", t.Now.UnixMilli(), m.ID); err != nil {
			return err
		}
		if err := agents.EndOnMachine(t, m.ID); err != nil {
			return err
		}
		return journal.Record(t, &journal.Event{Type: Revoked, By: t.Who.Name, Summary: "revoked the machine " + m.Name + " of " + m.Person})
	})
}
