package agents

import (
	"database/sql"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// hostID is the session that an agent a runs in: itself, or for a subagent its parent.
const hostID = "CASE a.kind WHEN 'subagent' THEN a.parent_id ELSE a.id END"

// SnapshotRecords gives the records of the store's own machine.
func SnapshotRecords(in *txn.Tx) (map[string][]byte, error) {
	all, err := RecordsByMachine(in)
	if err != nil {
		return nil, err
	}
	return all[0], (&tx{in}).addPeople(all[0])
}

// RecordsByMachine gives each machine a record for each of its sessions that the hook has something to enforce or deliver for.
// Any other session's call looks its key up and misses.
func RecordsByMachine(in *txn.Tx) (map[int64]map[string][]byte, error) {
	t := &tx{in}
	orders, err := t.orders()
	if err != nil {
		return nil, err
	}
	type session struct {
		snapshot.Agent
		id, machine         int64
		ended               bool
		session, gitHubRole string
		limits              access.GitHubLimits
	}
	ordered := []int64{}
	for id := range orders {
		ordered = append(ordered, id)
	}
	sessions, err := sqldb.Collect(t, `SELECT a.id, a.machine_id, a.session, a.slug, a.kind = 'spawned',
		a.kind = 'session' AND a.ended, a.halt, a.github_role,
		coalesce(p.name, ''), coalesce(p.repositories, '[]') FROM agents a LEFT JOIN service_profiles p ON p.id = a.profile_id
		WHERE a.slug IS NOT NULL AND a.id IN (
			SELECT id FROM agents INDEXED BY agents_bound
				WHERE slug IS NOT NULL AND kind <> 'subagent' AND (kind = 'spawned' OR halt <> '' OR github_role <> '')
			UNION ALL SELECT DISTINCT agent_id FROM tokens UNION ALL SELECT id FROM agents WHERE id = ANY(?))
		ORDER BY a.id`, []any{ordered}, func(s *session) []any {
		return []any{&s.id, &s.machine, &s.session, &s.Slug, &s.Spawned, &s.ended, &s.Halt, &s.gitHubRole, &s.limits.Profile,
			sqldb.JSON(&s.limits.Repositories)}
	})
	records, roles := map[int64]map[string][]byte{0: {}}, map[string]*access.Role{"": nil}
	left := map[int64][]snapshot.Approval{}
	for i := 0; i < len(sessions) && err == nil; i++ {
		s := &sessions[i]
		if _, known := roles[s.gitHubRole]; !known {
			roles[s.gitHubRole] = new(access.Role)
			*roles[s.gitHubRole], err = accounts.Role(t.Tx, s.gitHubRole)
		}
		s.limits.Role = roles[s.gitHubRole]
		record := s.Record(s.limits, orders[s.id])
		if records[s.machine] == nil {
			records[s.machine] = map[string][]byte{}
		}
		records[s.machine][snapshot.SessionKey(s.session)] = record
		records[s.machine][snapshot.AgentKey(idOn(s.machine, s.id))] = record
		if approvals := orders[s.id].Approvals; s.ended && s.Halt == "" && len(approvals) > 0 {
			left[s.machine] = append(left[s.machine], approvals...)
		}
	}
	for machine, approvals := range left {
		records[machine][snapshot.EndedKey] = snapshot.Agent{}.Record(access.GitHubLimits{}, snapshot.Orders{Approvals: approvals})
	}
	return records, err
}

// orders gives what waits for each session.
func (t *tx) orders() (map[int64]snapshot.Orders, error) {
	all := map[int64]snapshot.Orders{}
	var host int64
	add := func(scanned error, to func(*snapshot.Orders)) error {
		orders := all[host]
		to(&orders)
		all[host] = orders
		return scanned
	}
	if err := t.Each(`SELECT `+hostID+`, a.subagent, f.claim, f.sender, f.text FROM follow_ups f CROSS JOIN agents a ON a.id = f.agent_id
			WHERE f.claimed_at = 0 AND NOT f.opening AND NOT (a.kind = 'subagent' AND a.ended) ORDER BY f.id`, nil,
		func(rows *sql.Rows) error {
			var f snapshot.FollowUp
			var sender string
			err := rows.Scan(&host, &f.Subagent, &f.Claim, &sender, &f.Text)
			f.Text = followUpText(sender, f.Text)
			return add(err, func(o *snapshot.Orders) { o.FollowUps = append(o.FollowUps, f) })
		}); err != nil {
		return nil, err
	}
	if err := t.Each(`SELECT `+hostID+`, v.claim, v.call, v.decided_by, v.ends_at FROM approvals v CROSS JOIN agents a ON a.id = v.agent_id
			WHERE v.status = 'approved' AND v.ends_at > ? ORDER BY v.id`, []any{t.Now.UnixMilli()}, func(rows *sql.Rows) error {
		var v snapshot.Approval
		err := rows.Scan(&host, &v.Claim, &v.Call, &v.By, sqldb.Time(&v.Until))
		return add(err, func(o *snapshot.Orders) { o.Approvals = append(o.Approvals, v) })
	}); err != nil {
		return nil, err
	}
	return all, t.Each(`SELECT a.parent_id, a.subagent, a.slug, a.halt
			FROM agents a INDEXED BY agents_halted CROSS JOIN agents host ON host.id = a.parent_id
			WHERE a.slug IS NOT NULL AND a.kind = 'subagent' AND a.halt <> '' AND host.halt <> 'stopped'`, nil,
		func(rows *sql.Rows) error {
			var s snapshot.Subagent
			err := rows.Scan(&host, &s.ID, &s.Slug, &s.Halt)
			return add(err, func(o *snapshot.Orders) { o.Subagents = append(o.Subagents, s) })
		})
}
