package node

import (
	"context"
	"errors"
	"time"

	"relaybay/pkg/config"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

// snapshotPatience is the least wait for the snapshot's lock, which nobody holds while waiting for the database.
const snapshotPatience = 3 * time.Second

func (n *Node) lockSnapshot(ctx context.Context) (*snapshot.Writer, error) {
	ctx, cancel := context.WithTimeout(ctx, max(n.patience, snapshotPatience))
	defer cancel()
	return snapshot.Lock(ctx, n.home)
}

// Publish commits a change, with its snapshot and any edit of policy.toml.
func (n *Node) Publish(ctx context.Context, change store.Publication) error {
	contents, err := change.Contents()
	if err != nil {
		return err
	}
	commit := change.Commit
	if change.SavePolicy {
		if contents.PolicyText, err = config.RewritePolicy(contents.PolicyText, contents.Policy); err != nil {
			return err
		}
		commit = func() error { return n.savePolicyAround(contents.PolicyText, change.Commit) }
	}
	lock, err := n.lockSnapshot(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := n.publishAround(lock, contents, commit); err != nil {
		return err
	}
	n.noteUnrecorded(contents.Policy, contents.Policy)
	return nil
}

// publishAround is the one way to a new snapshot. It stages the snapshot before the commit and publishes it after.
// A crash in between leaves the staged file behind, which tells the hook to have the snapshot rebuilt.
func (n *Node) publishAround(lock *snapshot.Writer, contents snapshot.Contents, commit func() error) error {
	contents, err := n.withTeam(contents)
	if err == nil {
		err = lock.Stage(contents)
	}
	if err == nil {
		err = commit()
	}
	if err != nil {
		lock.Discard()
		return err
	}
	return lock.Publish()
}

// Repair publishes the snapshot afresh if it is missing, damaged or stale.
// It only reads the database, so another writer does not hold it up.
func (n *Node) Repair(ctx context.Context) error {
	lock, err := n.lockSnapshot(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if snap, err := snapshot.Open(n.home); err == nil {
		snap.Close()
		if !lock.Behind() {
			return nil // another process got here first
		}
	}
	return n.publishStored(ctx, lock)
}

// Republish publishes the snapshot afresh, whatever state it is in.
func (n *Node) Republish(ctx context.Context) error {
	return n.republish(ctx, func() error { return nil })
}

// republish changes the team's files under the snapshot's lock, and publishes what they then say.
func (n *Node) republish(ctx context.Context, change func() error) error {
	lock, err := n.lockSnapshot(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := change(); err != nil {
		return err
	}
	return n.publishStored(ctx, lock)
}

func (n *Node) publishStored(ctx context.Context, lock *snapshot.Writer) error {
	contents, err := n.Contents(ctx)
	if err != nil {
		return err
	}
	return n.publishAround(lock, contents, func() error { return nil })
}

// WithSnapshot runs use on the published snapshot, and again on a rebuilt one if that proves stale or damaged.
func (n *Node) WithSnapshot(ctx context.Context, use func(*snapshot.Snapshot)) error {
	try := func() error {
		snap, err := snapshot.Open(n.home)
		if err != nil {
			return err
		}
		use(snap)
		snap.Close()
		if snap.Err() != nil {
			_ = snapshot.Drop(n.home) // if it stays, the next try meets the same damage
		}
		return snap.Err()
	}
	err := try()
	if !errors.Is(err, snapshot.ErrMissing) && !errors.Is(err, snapshot.ErrDamaged) && !errors.Is(err, snapshot.ErrStale) {
		return err
	}
	if err := n.Repair(ctx); err != nil {
		return err
	}
	_ = n.Sync(ctx) // the next write records the policy otherwise
	return try()
}
