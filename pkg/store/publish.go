package store

import (
	"context"

	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/projects"
	"relaybay/pkg/store/txn"
)

// publish commits a change that machines must hear of.
func (s *Store) publish(ctx context.Context, t *txn.Tx) error {
	if err := projects.RecordHandEdit(t); err != nil {
		return err
	}
	if err := t.Exec("UPDATE store_state SET revision = revision + 1"); err != nil {
		return err
	}
	if err := s.db.Announce(t.Tx); err != nil {
		return err
	}
	global, err := t.Global()
	if err != nil {
		return err
	}
	return s.machine.Publish(ctx, Publication{
		Contents: func() (snapshot.Contents, error) { return contents(t) }, SavePolicy: global.Unsaved, Commit: t.Commit,
	})
}

// Contents gives all that the hook judges by. It only reads, so another writer does not hold it up.
func (s *Store) Contents(ctx context.Context) (all snapshot.Contents, err error) {
	err = s.read(ctx, func(t *txn.Tx) error {
		all, err = contents(t)
		return err
	})
	return all, err
}

func contents(t *txn.Tx) (snapshot.Contents, error) {
	global, err := t.Global()
	if err != nil {
		return snapshot.Contents{}, err
	}
	all := snapshot.Contents{Policy: global.Policy, PolicyText: global.Text, PolicyProblem: global.Problem}
	if all.Projects, err = projects.NewestFirst(t); err != nil {
		return all, err
	}
	if all.Source, err = source(t); err != nil {
		return all, err
	}
	all.Records, err = agents.SnapshotRecords(t)
	return all, err
}

// Source gives what a snapshot that is published now would say of where it came from.
func (s *Store) Source(ctx context.Context) (from snapshot.Source, err error) {
	err = s.read(ctx, func(t *txn.Tx) error {
		from, err = source(t)
		return err
	})
	return from, err
}

func source(t *txn.Tx) (from snapshot.Source, err error) {
	err = t.Row("SELECT revision, (SELECT coalesce(max(changed_at), 0) FROM projects) FROM store_state").Scan(&from.Revision, &from.MapsChangedAt)
	return from, err
}

// RecordHandEdit journals an edit of policy.toml, if there has been one, and keeps it as the last good policy.
func (s *Store) RecordHandEdit(ctx context.Context) error {
	edited := false
	err := s.read(ctx, func(t *txn.Tx) error {
		global, err := t.Global()
		edited = err == nil && global.EditedByHand()
		return err
	})
	if !edited {
		return err
	}
	return s.write(ctx, projects.RecordHandEdit)
}
