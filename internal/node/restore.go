package node

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

// Restore loads a backup into a home, and gives the files in which it has kept what was there.
// Consent is asked before a store that holds something is replaced.
func Restore(ctx context.Context, dir home.Dir, backup *Backup, who store.Identity, consent func() error) (kept []string, err error) {
	keeper := newKeeper(dir)
	n, err := openSound(ctx, dir)
	switch {
	case errors.Is(err, snapshot.ErrStoreLost):
		n, err = keeper.startAfresh(ctx)
	case errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrNewer):
		if err = consent(); err == nil {
			n, err = keeper.startAfresh(ctx)
		}
	case err == nil:
		if err = keeper.keepStore(ctx, n, who, consent); err != nil {
			err = errors.Join(err, n.Close())
		}
	}
	if err != nil {
		return keeper.kept, err
	}
	if err = keeper.keepPolicy(); err == nil {
		err = n.Restore(ctx, backup.Store, true)
	}
	return keeper.kept, errors.Join(err, n.Close())
}

// Reset gives up a store that is lost or damaged, and the snapshot that has outlived it. policy.toml stays.
func Reset(ctx context.Context, dir home.Dir, consent func() error) (kept []string, err error) {
	switch n, err := openSound(ctx, dir); {
	case err == nil:
		return nil, errors.Join(errors.New("the store is in order, so nothing was changed; `relaybay project rm` removes a project"), n.Close())
	case !errors.Is(err, snapshot.ErrStoreLost) && !errors.Is(err, store.ErrDamaged):
		return nil, err
	}
	if err := consent(); err != nil {
		return nil, err
	}
	keeper := newKeeper(dir)
	n, err := keeper.startAfresh(ctx)
	if err != nil {
		return keeper.kept, err
	}
	return keeper.kept, errors.Join(n.Republish(ctx), n.Close())
}

// openSound is Open that also finds damage deep in the file.
func openSound(ctx context.Context, dir home.Dir) (*Node, error) {
	n, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := store.CheckFile(ctx, n.db); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

// keeper sets aside what a restore or a reset replaces, so that neither destroys anything.
type keeper struct {
	dir    home.Dir
	prefix string
	kept   []string
}

func newKeeper(dir home.Dir) *keeper {
	return &keeper{dir: dir, prefix: dir.Path("replaced-" + time.Now().Format("20060102-150405.000"))}
}

func (k *keeper) keepStore(ctx context.Context, n *Node, who store.Identity, consent func() error) error {
	if empty, err := n.Empty(ctx); empty || err != nil {
		return err
	}
	if err := n.As(who).Require(ctx, access.TenantAdminister, ""); err != nil {
		return err
	}
	if err := consent(); err != nil {
		return err
	}
	if err := WriteBackup(ctx, n.Store, k.prefix+".db"); err != nil {
		return err
	}
	k.kept = append(k.kept, k.prefix+".db")
	return nil
}

func (k *keeper) keepPolicy() error {
	err := copyFile(k.dir.Policy(), k.prefix+".toml")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	k.kept = append(k.kept, k.prefix+".toml")
	return err
}

// startAfresh moves a database that cannot be used out of the way, and opens a new one. The snapshot goes on guarding.
func (k *keeper) startAfresh(ctx context.Context) (*Node, error) {
	for _, ending := range []string{"-shm", "-wal", ""} {
		switch err := os.Rename(k.dir.Database()+ending, k.prefix+".db"+ending); {
		case err == nil && ending == "":
			k.kept = append(k.kept, k.prefix+".db")
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return openAnyway(ctx, k.dir, usualPatience)
}
