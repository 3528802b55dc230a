package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"relaybay/pkg/home"
)

// keySource is the table's key for the Source.
const keySource = "source"

// Source is the state of the store that a snapshot was published from. It is how a replaced store is noticed.
type Source struct {
	// Revision is 1 in a store that has never published a change.
	Revision int64
	// MapsChangedAt is the time of the newest map, in milliseconds. It is zero with no project.
	MapsChangedAt int64
}

// HasMaps reports whether the store held any project.
func (s Source) HasMaps() bool { return s.MapsChangedAt != 0 }

// Unused reports whether the store is as it was made.
func (s Source) Unused() bool { return s == Source{Revision: 1} }

func (s Source) record() []byte { return fmt.Appendf(nil, "%d %d", s.Revision, s.MapsChangedAt) }

// PublishedSource gives the Source of the published snapshot, however stale that is.
func PublishedSource(dir home.Dir) (source Source, err error) {
	file, err := os.Open(dir.Path(publishedFile))
	if errors.Is(err, fs.ErrNotExist) {
		return source, ErrMissing
	}
	if err != nil {
		return source, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return source, err
	}
	table, err := openTable(file, info.Size())
	if err != nil {
		return source, err
	}
	record, _ := table.get(keySource) // damage leaves it empty
	if _, err := fmt.Sscan(string(record), &source.Revision, &source.MapsChangedAt); err != nil {
		return Source{}, ErrDamaged
	}
	return source, nil
}

// StoreLost reports whether the database has gone from under a snapshot that holds its maps, or that may.
func StoreLost(dir home.Dir) bool {
	if info, err := os.Stat(dir.Database()); !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0) {
		return false
	}
	source, err := PublishedSource(dir)
	return source.HasMaps() || errors.Is(err, ErrDamaged)
}

// ErrStoreLost refuses to go on without the store that the snapshot came from.
var ErrStoreLost = errors.New("the store, relaybay.db, is gone or empty, and only the snapshot of its maps is left; " +
	"`relaybay restore FILE` loads a backup, and `relaybay reset` starts afresh")
