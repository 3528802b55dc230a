package agents

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/notices"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// agentHere is agentWhere among the agents of the machine that the transaction comes from.
// What a machine says of sessions and credentials never reaches another machine's agents.
func (t *tx) agentHere(condition string, args ...any) (*agentRow, error) {
	return t.agentWhere("("+condition+") AND a.machine_id = ?", append(args, t.From.ID)...)
}

// requireHere refuses what needs an agent's session, which only its own machine has.
func (t *tx) requireHere(a *agentRow) error {
	if a.Machine != t.From.ID {
		return fmt.Errorf("the session of %s is on another machine; do this there, or send it a follow-up", a.Slug)
	}
	return nil
}

// running reports whether a spawned agent's client is running. A joined machine says so itself: see Runs.EndRun.
func (t *tx) running(a *agentRow) bool {
	if a.Machine == 0 {
		return t.Machine.Running(a.ID)
	}
	return a.busy
}

// setBusy notes whether a spawned agent on a joined machine has work, which is what has that machine resume it.
func (t *tx) setBusy(agent int64, busy bool) error {
	changed, err := t.Change("UPDATE agents SET busy = ?1 WHERE id = ?2 AND busy <> ?1 AND kind = 'spawned' AND machine_id <> 0", busy, agent)
	t.Publish = t.Publish || changed > 0
	return err
}

// EndRun notes that a joined machine's agent is no longer running. One for which more has arrived stays busy, unless it cannot start.
func (r Runs) EndRun(ctx context.Context, agent int64, cannotStart bool) error {
	return r.session.write(ctx, func(t *tx) error {
		a, err := t.agentHere("a.id = ?", agent)
		if a == nil {
			return err
		}
		waiting, err := t.waitingFollowUps(agent)
		if err != nil || len(waiting) > 0 && !cannotStart && a.halt == "" {
			return err
		}
		return t.setBusy(agent, false)
	})
}

// ownerOf gives the account that a new session belongs to. On a joined machine only the credential says, whatever the event does.
func (t *tx) ownerOf(detail spool.AgentDetail) int64 {
	if t.From.ID != 0 {
		return t.From.Account
	}
	return cmp.Or(detail.Account, accounts.OSAccount)
}

// profileOf gives the service profile of a session that no account owns, as on a CI runner.
func (t *tx) profileOf(owner int64) int64 {
	if owner != 0 {
		return 0
	}
	return t.From.Profile
}

// adopt puts a joined machine's session that was opened outside any project in the first that it reaches.
// Only those with a grant on the whole tenant would see it and its requests otherwise.
func (t *tx) adopt(session *agentRow, project string) error {
	if t.From.ID == 0 || session.Workspace != "" || project == "" {
		return nil
	}
	session.Workspace = project
	return t.Exec("UPDATE agents SET workspace = (SELECT slug FROM projects WHERE slug = ?) WHERE top_id = ? AND workspace IS NULL",
		project, session.top)
}

// placeHere refuses a new agent on a joined machine whose folder would be another machine's.
func (p *spawnPlan) placeHere() error {
	from := cmp.Or(p.old, p.parent)
	switch {
	case p.Resurrect:
		return p.requireHere(p.old)
	case p.DirWorkspace != "" && p.DirWorkspace == p.agent.Workspace, from != nil && from.Machine == p.From.ID, from == nil && p.From.ID == 0:
		return nil
	}
	return fmt.Errorf("an agent runs on the machine where it is started; run this in a checkout of %s", cmp.Or(p.agent.Workspace, "its project"))
}

// idOn gives the id by which a machine's hook knows an agent.
func idOn(machine, agent int64) int64 {
	if machine == 0 {
		return agent
	}
	return access.TeamAgent(agent)
}

// SpawnedAgent is a spawned agent that a joined machine may have to resume.
type SpawnedAgent struct {
	ID   int64 `json:"id"`
	Busy bool  `json:"busy,omitempty"`
}

// SpawnedByMachine lists the spawned agents of each joined machine that have not been stopped.
func SpawnedByMachine(t *txn.Tx) (map[int64][]SpawnedAgent, error) {
	all := map[int64][]SpawnedAgent{}
	return all, t.Each(`SELECT machine_id, id, busy FROM agents INDEXED BY agents_bound
		WHERE slug IS NOT NULL AND kind <> 'subagent' AND (kind = 'spawned' OR halt <> '' OR github_role <> '')
		AND kind = 'spawned' AND halt <> 'stopped' AND machine_id <> 0 ORDER BY id`, nil, func(rows *sql.Rows) error {
		var machine int64
		var agent SpawnedAgent
		err := rows.Scan(&machine, &agent.ID, &agent.Busy)
		all[machine] = append(all[machine], agent)
		return err
	})
}

// EndOnMachine ends the agents of a machine that will not be heard from again.
func EndOnMachine(t *txn.Tx, machine int64) error {
	if err := t.Exec("DELETE FROM tokens WHERE agent_id IN (SELECT id FROM agents WHERE machine_id <> 0 AND machine_id = ?)", machine); err != nil {
		return err
	}
	return t.Exec(`UPDATE agents SET ended = TRUE, ended_at = CASE WHEN ended THEN ended_at ELSE ? END, busy = FALSE,
		halt = CASE kind WHEN 'spawned' THEN 'stopped' ELSE halt END WHERE machine_id <> 0 AND machine_id = ?`, t.Now.UnixMilli(), machine)
}

// addPeople adds the records that say whose agent a caller of this machine's hook is.
func (t *tx) addPeople(records map[string][]byte) error {
	return t.Each(`SELECT id, 0, login FROM accounts UNION ALL SELECT 0, a.id, login FROM agents a JOIN accounts o ON o.id = a.owner_id
		WHERE a.machine_id = 0 AND a.id IN (SELECT agent_id FROM tokens)`, nil, func(rows *sql.Rows) error {
		var holder access.Holder
		var login string
		err := rows.Scan(&holder.Account, &holder.Agent, &login)
		records[snapshot.PersonKey(holder)] = []byte(login)
		if holder.Account == accounts.OSAccount {
			records[snapshot.PersonKey(access.Holder{})] = []byte(login)
		}
		return err
	})
}

// ErrOwnRequest refuses a person's yes to their own agent, where guard.approval is other.
var ErrOwnRequest = errors.New("this request needs a second person (guard.approval is other), and it is from an agent of yours; " +
	"ask a teammate to approve it")

// requireSecondPerson refuses the agent's owner, and the owner of the machine that it runs on.
func (t *tx) requireSecondPerson(v *Approval, a *agentRow) error {
	layers, err := t.Layers(v.Project)
	if err != nil {
		return err
	}
	kinds, err := sqldb.Column[policy.Kind](t, `SELECT e.kind FROM environments e JOIN projects p ON p.id = e.project_id
		WHERE p.slug = ? AND e.name = ?`, v.Project, v.Environment)
	if err != nil || !layers.NeedsSecondPerson(cmp.Or(append(kinds, policy.Live)...)) { // a target on no map is presumed live
		return err
	}
	if a.Owner == t.Who.Account {
		return ErrOwnRequest
	}
	return t.RefuseIf(ErrOwnRequest, "SELECT 1 FROM machines WHERE id = ? AND account_id = ?", a.Machine, t.Who.Account)
}

// announceRequest tells the webhooks of a call that waits for approval.
func (t *tx) announceRequest(id int64, a *agentRow, event *spool.Event) error {
	asker := "Agent " + a.Slug
	if t.From.ID != 0 {
		asker += " of " + t.From.Person + ", on " + t.From.Name + ","
	}
	place := cmp.Or(strings.TrimSpace(event.Project+" "+event.Environment), "live")
	return notices.Queue(t.Tx, event.Project, notices.Notice{
		Headline: fmt.Sprintf("%s asks to run this on %s (request a%d).", asker, place, id),
		Detail:   event.Command.String(), Path: fmt.Sprintf("/inbox#a%d", id),
	})
}
