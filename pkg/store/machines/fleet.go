package machines

import (
	"context"
	"database/sql"

	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/projects"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Fleet is all that the joined machines judge by, at one revision. A server loads it once for each change,
// in a number of queries that does not grow with the machines, and answers every machine from memory. It is never changed.
type Fleet struct {
	Revision int64
	Policy   policy.Policy
	// Projects are listed newest first.
	Projects []policy.Project

	members map[string]*Member
}

// Member is one machine of a Fleet.
type Member struct {
	// Person is whose agents run there.
	Person string `json:"person"`
	// Records are those of its agents, for snapshot.Contents.
	Records map[string][]byte     `json:"records,omitempty"`
	Spawned []agents.SpawnedAgent `json:"spawned,omitempty"`

	owner access.Caller
}

// Member finds a machine by its credential. It gives ErrRevoked if there is none.
func (f *Fleet) Member(credential string) (*Member, error) {
	if member := f.members[accounts.HashOf(credential)]; member != nil {
		return member, nil
	}
	return nil, ErrRevoked
}

// Size counts the machines that have not been revoked.
func (f *Fleet) Size() int { return len(f.members) }

// Reads reports whether the machine is given a project.
func (m *Member) Reads(project string) bool { return m.owner.Holds(access.WorkspaceRead, project) }

// Fleet loads the fleet as it is now.
func (d Gateway) Fleet(ctx context.Context) (*Fleet, error) {
	fleet := &Fleet{members: map[string]*Member{}}
	err := d.runner.Read(ctx, func(t *txn.Tx) error {
		if err := t.Row("SELECT revision FROM store_state").Scan(&fleet.Revision); err != nil {
			return err
		}
		global, err := t.Global()
		if err != nil {
			return err
		}
		fleet.Policy = global.Policy
		if fleet.Projects, err = projects.NewestFirst(t); err != nil {
			return err
		}
		return fleet.loadMembers(t)
	})
	return fleet, err
}

func (f *Fleet) loadMembers(t *txn.Tx) error {
	records, err := agents.RecordsByMachine(t)
	if err != nil {
		return err
	}
	spawned, err := agents.SpawnedByMachine(t)
	if err != nil {
		return err
	}
	byID := map[int64]*Member{}
	if err := t.Each("SELECT m.id, m.hash, "+ownerName+" FROM "+withOwners+" WHERE m.revoked_at = 0", nil, func(rows *sql.Rows) error {
		var id int64
		var hash string
		member := &Member{}
		err := rows.Scan(&id, &hash, &member.Person)
		member.Records, member.Spawned = records[id], spawned[id]
		f.members[hash], byID[id] = member, member
		return err
	}); err != nil {
		return err
	}
	return t.Each(`SELECT held.machine, g.role, coalesce(r.permissions, '[]'), coalesce(g.workspace, '') FROM (
			SELECT m.id AS machine, g.id AS grant_id FROM machines m JOIN grants g ON g.account_id = m.account_id
			UNION ALL SELECT m.id, g.id FROM machines m JOIN grants g ON g.profile_id = m.profile_id
			UNION ALL SELECT m.id, g.id FROM machines m JOIN group_members n ON n.account_id = m.account_id JOIN grants g ON g.group_id = n.group_id
		) held JOIN grants g ON g.id = held.grant_id LEFT JOIN roles r ON r.name = g.role`, nil, func(rows *sql.Rows) error {
		var machine int64
		var grant access.Grant
		err := rows.Scan(&machine, &grant.Role.Name, sqldb.JSON(&grant.Role.Permissions), &grant.Workspace)
		if member := byID[machine]; member != nil {
			member.owner.Grants = append(member.owner.Grants, accounts.WithBuiltInRole(grant))
		}
		return err
	})
}
