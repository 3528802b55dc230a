package projects

import (
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/sqldb"
)

// save writes a checked project over the stored one. What has not changed keeps its stamp and version.
func (t *tx) save(before *Project, after *policy.Project, by string) error {
	t.Publish = true
	var version, projectID int64
	if err := t.Row("UPDATE store_state SET last_version = last_version + 1 RETURNING last_version").Scan(&version); err != nil {
		return err
	}
	stamp := Stamp{t.Now, by}
	if err := t.Row(
		`INSERT INTO projects (slug, name, root, origin, folder, file_digest, policy, version, changed_at, changed_by)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (slug) DO UPDATE SET name = excluded.name, root = excluded.root,
		origin = excluded.origin, folder = excluded.folder, file_digest = excluded.file_digest, policy = excluded.policy,
		version = excluded.version, changed_at = excluded.changed_at, changed_by = excluded.changed_by RETURNING id`,
		after.Slug, after.Name, after.Root, after.Origin, after.Folder, after.FileDigest, sqldb.ToJSON(after.Policy),
		version, t.Now.UnixMilli(), by,
	).Scan(&projectID); err != nil {
		return err
	}
	stored, err := t.dropRemoved(before, after)
	if err != nil {
		return err
	}
	for position := range after.Environments {
		env := &after.Environments[position]
		old := stored[env]
		if old == nil || len(config.CompareEnvironments(&old.Environment, env)) > 0 {
			err = t.saveEnvironment(old, &Environment{Environment: *env, Position: position, Version: version, Stamp: stamp}, projectID)
		} else if old.Position != position {
			err = t.Exec("UPDATE environments SET position = ? WHERE id = ?", position, old.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropRemoved deletes the environments that are gone, and gives the stored row of each that stays.
func (t *tx) dropRemoved(before *Project, after *policy.Project) (map[*policy.Environment]*Environment, error) {
	stored := map[*policy.Environment]*Environment{}
	if before == nil {
		return stored, nil
	}
	plain := before.plain()
	for i := range before.Environments {
		old := &before.Environments[i]
		if env := config.Counterpart(plain, after, &old.Environment); env != nil {
			stored[env] = old
		} else if err := t.Exec("DELETE FROM environments WHERE id = ?", old.ID); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

func (t *tx) saveEnvironment(old, env *Environment, projectID int64) (err error) {
	values := []any{
		env.Position, env.Name, env.Kind, env.BaseURL, env.Notes, env.Level, sqldb.ToJSON(env.Levels),
		env.Version, env.ChangedAt.UnixMilli(), env.ChangedBy,
	}
	if old == nil {
		old = &Environment{}
		env.ID, err = t.Insert(`INSERT INTO environments (position, name, kind, base_url, notes, level, levels, version, changed_at,
			changed_by, project_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(values, projectID)...)
	} else {
		env.ID = old.ID
		err = t.Exec(`UPDATE environments SET position = ?, name = ?, kind = ?, base_url = ?, notes = ?, level = ?, levels = ?,
			version = ?, changed_at = ?, changed_by = ? WHERE id = ?`, append(values, old.ID)...)
	}
	if err == nil && old.Kind != env.Kind {
		// An unlock was given for the environment as it was.
		err = t.Exec("DELETE FROM unlocks WHERE environment_id = ?", env.ID)
	}
	if err != nil {
		return err
	}
	return t.saveEntries(old, env)
}

func (t *tx) saveEntries(old, env *Environment) error {
	stamps := map[string]Stamp{}
	for _, entry := range old.Entries {
		stamps[entry.Kind+sqldb.ToJSON(entry.Value)] = entry.Stamp
	}
	if err := t.Exec("DELETE FROM entries WHERE environment_id = ?", env.ID); err != nil {
		return err
	}
	for position, entry := range config.Entries(&env.Environment) {
		body := sqldb.ToJSON(entry.Value)
		stamp, unchanged := stamps[entry.Kind+body]
		if !unchanged {
			stamp = env.Stamp
		}
		if err := t.Exec("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
			env.ID, position, entry.Kind, body, stamp.ChangedAt.UnixMilli(), stamp.ChangedBy); err != nil {
			return err
		}
	}
	return nil
}
