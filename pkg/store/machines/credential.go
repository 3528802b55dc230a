package machines

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"

	"relaybay/pkg/access"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// ErrRevoked refuses a machine's credential that is revoked or unknown.
var ErrRevoked = errors.New("the team server has revoked this machine, or does not know it; `relaybay join` joins it again")

// Membership is what a machine is given when it joins. Its credential can never be shown again.
type Membership struct {
	Machine    string `json:"machine"`
	Person     string `json:"person"`
	Credential string `json:"credential"`
}

// Gateway is the store as machines use it. Each method takes the token or credential that a machine has presented.
type Gateway struct {
	runner     txn.Runner
	deliveries *deliveries
}

// NewGateway takes two runners that have no caller. The second is for batches of events, which wait their turn apart.
func NewGateway(runner, intake txn.Runner) Gateway {
	return Gateway{runner, &deliveries{runner: intake}}
}

// Admit looks up a machine's credential, and marks the transaction as coming from that machine.
func Admit(t *txn.Tx, credential string) error {
	err := t.Row("SELECT m.id, m.name, coalesce(m.account_id, 0), coalesce(m.profile_id, 0), "+ownerName+" FROM "+withOwners+
		" WHERE m.hash = ? AND m.revoked_at = 0", accounts.HashOf(credential)).
		Scan(&t.From.ID, &t.From.Name, &t.From.Account, &t.From.Profile, &t.From.Person)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrRevoked
	}
	return err
}

// Caller gives an admitted machine as a caller. It reads as its owner, and access.Authorize bounds what it changes.
func Caller(t *txn.Tx) (*txn.Caller, error) {
	who := &txn.Caller{Caller: access.Caller{Account: t.From.Account}, Name: t.From.Person}
	if t.Writes {
		who.Machine = t.From.ID
	}
	return who, accounts.LoadGrants(t, who, t.From.Profile)
}

// Confine keeps an agent on a joined machine from reading its own workspace once that machine no longer may.
func Confine(t *txn.Tx, agent *txn.Caller) error {
	if t.From.ID == 0 {
		return nil
	}
	machine, err := Caller(t)
	if err == nil && !machine.Holds(access.WorkspaceRead, agent.Agent.Workspace) {
		agent.Agent.Workspace = ""
	}
	return err
}

// Join trades the token of a person or a service profile for a credential of a new machine.
// A name that is taken gets a number.
func (d Gateway) Join(ctx context.Context, token, name string, report Report) (joined Membership, err error) {
	err = d.runner.Write(ctx, func(t *txn.Tx) error {
		var account, profile int64
		err := t.Row(`SELECT coalesce(a.id, 0), coalesce(p.id, 0), `+ownerName+` FROM tokens k LEFT JOIN accounts a ON a.id = k.account_id
			LEFT JOIN service_profiles p ON p.id = k.profile_id WHERE k.hash = ? AND k.agent_id IS NULL`, accounts.HashOf(token)).
			Scan(&account, &profile, &joined.Person)
		if errors.Is(err, sql.ErrNoRows) {
			return accounts.ErrBadToken
		}
		if err != nil {
			return err
		}
		if joined.Machine, err = freeName(t, name); err != nil {
			return err
		}
		if err := report.clean(t); err != nil {
			return err
		}
		t.Publish, joined.Credential = true, access.MachineCredentialPrefix+rand.Text()
		if err := t.Exec("INSERT INTO machines (name, hash, account_id, profile_id, joined_at, heard_at, report) VALUES (?, ?, ?, ?, ?, ?, ?)",
			joined.Machine, accounts.HashOf(joined.Credential), sqldb.OrNull(account), sqldb.OrNull(profile),
			t.Now.UnixMilli(), t.Now.UnixMilli(), sqldb.ToJSON(report)); err != nil {
			return err
		}
		return journal.Record(t, ownEvent(Joined, joined.Person, joined.Machine, "joined the machine "))
	})
	return joined, err
}

func ownEvent(kind journal.EventType, person, machine, verb string) *journal.Event {
	return &journal.Event{Type: kind, By: person, Person: person, Machine: machine, Summary: verb + machine}
}

func freeName(t *txn.Tx, wanted string) (string, error) {
	if wanted != "" {
		if err := t.CheckText("name", wanted, txn.MaxTitle, ""); err != nil {
			return "", err
		}
	}
	base := txn.AsName(wanted, "machine")
	names, err := sqldb.Column[string](t, "SELECT name FROM machines WHERE substr(name, 1, ?) = ?", len(base), base)
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	name := base
	for number := 2; taken[name]; number++ {
		name = fmt.Sprintf("%s-%d", base, number)
	}
	return name, err
}

// Leave forgets a machine at its own wish. Its events stay in the journal.
func (d Gateway) Leave(ctx context.Context, credential string) error {
	return d.runner.Write(ctx, func(t *txn.Tx) error {
		if err := Admit(t, credential); err != nil {
			return err
		}
		t.Publish = true
		if err := agents.EndOnMachine(t, t.From.ID); err != nil {
			return err
		}
		if err := t.Exec("DELETE FROM machine_batches WHERE machine_id = ?", t.From.ID); err != nil {
			return err
		}
		if err := t.Exec("DELETE FROM machines WHERE id = ?", t.From.ID); err != nil {
			return err
		}
		return journal.Record(t, ownEvent(Left, t.From.Person, t.From.Name, "left the team with the machine "))
	})
}
