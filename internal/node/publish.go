package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"relaybay/pkg/snapshot"
)

// commitAndPublish stages the snapshot before the commit and publishes it after. A crash in between
// leaves the staged file behind, which tells the hook to have the snapshot rebuilt.
func (t *tx) commitAndPublish() error {
	if err := t.rememberPolicy(); err != nil {
		return err
	}
	contents, err := t.contents()
	if err != nil {
		return err
	}
	lock, err := t.store.lockSnapshot(t.ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err = lock.Stage(contents); err == nil {
		err = t.policy.saveAround(t.store.home, t.sql.Commit)
	}
	if err != nil {
		lock.Discard()
		return err
	}
	t.policy.noteUnrecorded(t.store.home)
	return lock.Publish()
}

func (t *tx) contents() (snapshot.Contents, error) {
	global, err := t.global()
	if err != nil {
		return snapshot.Contents{}, err
	}
	projects, err := t.maps(where{})
	records, recordsErr := t.snapshotRecords()
	// Where projects share a folder the last one in the snapshot has it, and that must be the first registered.
	slices.Reverse(projects)
	return snapshot.Contents{
		Policy: global.Policy, PolicyText: global.text, PolicyProblem: global.Problem, Projects: projects, Records: records,
	}, cmp.Or(err, recordsErr)
}

// Repair publishes the snapshot afresh if it is missing, damaged or stale.
// It only reads the database, so another writer does not hold it up.
func (s *Store) Repair(ctx context.Context) error {
	lock, err := s.lockSnapshot(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if snap, err := snapshot.Open(s.home); err == nil {
		snap.Close()
		if !lock.Behind() {
			return nil // another process got here first
		}
	}
	return s.read(ctx, func(t *tx) error {
		contents, err := t.contents()
		if err != nil {
			return err
		}
		if err := lock.Stage(contents); err != nil {
			lock.Discard()
			return err
		}
		t.policy.noteUnrecorded(s.home)
		return lock.Publish()
	})
}

// Sync records an edited policy.toml as the last good one, and takes in the spool.
func (s *Store) Sync(ctx context.Context) error {
	edited := false
	err := s.read(ctx, func(t *tx) error {
		global, err := t.global()
		edited = err == nil && global.edited()
		return err
	})
	if edited {
		err = s.write(ctx, (*tx).rememberPolicy)
	}
	if err != nil {
		return err
	}
	return s.TakeInSpool(ctx)
}

// withSnapshot runs use on the published snapshot, and again on a rebuilt one if that proves stale or damaged.
func (s *Store) withSnapshot(ctx context.Context, use func(*snapshot.Snapshot)) error {
	try := func() error {
		snap, err := snapshot.Open(s.home)
		if err != nil {
			return err
		}
		use(snap)
		snap.Close()
		if snap.Err() != nil {
			_ = snapshot.Drop(s.home) // if it stays, the next try meets the same damage
		}
		return snap.Err()
	}
	err := try()
	if !errors.Is(err, snapshot.ErrMissing) && !errors.Is(err, snapshot.ErrDamaged) && !errors.Is(err, snapshot.ErrStale) {
		return err
	}
	if err := s.Repair(ctx); err != nil {
		return err
	}
	_ = s.Sync(ctx) // the next write records the policy otherwise
	return try()
}
