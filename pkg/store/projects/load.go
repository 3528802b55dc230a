package projects

import (
	"database/sql"
	"slices"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// NewestFirst loads every project, whoever the caller is, in the order that a snapshot takes.
func NewestFirst(t *txn.Tx) ([]policy.Project, error) {
	all, err := (&tx{t}).maps(sqldb.Where{})
	slices.Reverse(all)
	return all, err
}

// maps loads the chosen projects, oldest first, whoever the caller is.
func (t *tx) maps(chosen sqldb.Where) ([]policy.Project, error) {
	projects, err := t.load(chosen, "p.id", true)
	maps := make([]policy.Project, len(projects))
	for i, p := range projects {
		maps[i] = *p.plain()
		maps[i].FileDigest = p.fileDigest
	}
	return maps, err
}

// load reads the projects chosen by conditions on projects p.
func (t *tx) load(chosen sqldb.Where, order string, withEntries bool) ([]*Project, error) {
	projects, byID := []*Project{}, map[int64]*Project{}
	err := t.Each(`SELECT p.id, p.slug, p.name, p.root, p.origin, p.folder, p.file_digest, p.policy, p.version,
		p.changed_at, p.changed_by FROM projects p WHERE `+chosen.String()+" ORDER BY "+order, chosen.Args, func(rows *sql.Rows) error {
		p := &Project{Environments: []Environment{}}
		err := rows.Scan(&p.id, &p.Slug, &p.Name, &p.Root, &p.Origin, &p.Folder, &p.fileDigest, sqldb.JSON(&p.Policy), &p.Version,
			sqldb.Time(&p.ChangedAt), &p.ChangedBy)
		projects, byID[p.id] = append(projects, p), p
		return err
	})
	if err != nil || len(projects) == 0 {
		return projects, err
	}
	const from = " FROM projects p CROSS JOIN environments e ON e.project_id = p.id "
	err = t.Each(`SELECT p.id, e.id, e.position, e.name, e.kind, e.base_url, e.notes, e.level, e.levels, e.version, e.changed_at,
		e.changed_by`+from+"WHERE "+chosen.String()+" ORDER BY e.position", chosen.Args, func(rows *sql.Rows) error {
		var id int64
		var e Environment
		if err := rows.Scan(&id, &e.ID, &e.Position, &e.Name, &e.Kind, &e.BaseURL, &e.Notes, &e.Level, sqldb.JSON(&e.Levels),
			&e.Version, sqldb.Time(&e.ChangedAt), &e.ChangedBy); err != nil {
			return err
		}
		e.Project, e.Entries = byID[id].Slug, []Entry{}
		byID[id].Environments = append(byID[id].Environments, e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	environments := map[int64]*Environment{}
	for _, p := range projects {
		for i := range p.Environments {
			environments[p.Environments[i].ID] = &p.Environments[i]
		}
	}
	if err = t.loadUnlocks(from, chosen, environments); err == nil && withEntries {
		err = t.loadEntries(from, chosen, environments)
	}
	return projects, err
}

func (t *tx) loadEntries(from string, chosen sqldb.Where, environments map[int64]*Environment) error {
	return t.Each("SELECT e.id, n.kind, n.body, n.changed_at, n.changed_by"+from+"JOIN entries n ON n.environment_id = e.id WHERE "+
		chosen.String()+" ORDER BY n.position", chosen.Args, func(rows *sql.Rows) error {
		var id int64
		var entry Entry
		var body []byte
		if err := rows.Scan(&id, &entry.Kind, &body, sqldb.Time(&entry.ChangedAt), &entry.ChangedBy); err != nil {
			return err
		}
		env := environments[id]
		var err error
		entry.Entry, err = config.AppendEntry(&env.Environment, entry.Kind, body)
		env.Entries = append(env.Entries, entry)
		return err
	})
}
