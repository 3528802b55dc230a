package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"relaybay/pkg/config"
)

// Errors to look for with errors.Is. Refused input is config.Problems, and a refused caller *access.Denied.
var (
	ErrNotFound = errors.New("not found")
	ErrStale    = errors.New("stale")
	ErrLocked   = errors.New("the store is locked")
	ErrNewer    = errors.New("written by a newer relaybay")
)

// kindError is a message of one of the kinds above.
type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

func notFound(format string, args ...any) error {
	return &kindError{ErrNotFound, fmt.Sprintf(format, args...)}
}

func stale(format string, args ...any) error {
	return &kindError{ErrStale, fmt.Sprintf(format, args...)}
}

// Confirm is a person's consent to loosening live. The zero value consents to nothing.
type Confirm string

// ConfirmAll consents to whatever a change loosens, as --yes does.
const ConfirmAll Confirm = "all"

// ConfirmOnly consents to exactly the loosenings that a person was shown.
func ConfirmOnly(loosens []string) Confirm {
	return Confirm(fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(loosens)), "\n")))))
}

func (c Confirm) check(difference config.Difference) error {
	if len(difference.Loosens) == 0 || c == ConfirmAll || c == ConfirmOnly(difference.Loosens) {
		return nil
	}
	return &LoosensError{difference}
}

// LoosensError refuses a change that loosens live until it is repeated with a Confirm.
type LoosensError struct{ config.Difference }

func (e *LoosensError) Error() string {
	return "this loosens live and needs a confirmation: " + strings.Join(e.Loosens, "; ")
}

// TakeoverError refuses a project's file that comes from another repository than the registered project.
type TakeoverError struct{ Slug, Registered, Offered string }

func (e *TakeoverError) Error() string {
	return fmt.Sprintf("the project %s is registered for %s, but this file is from %s", e.Slug, e.Registered, e.Offered)
}

// explain turns SQLite's errors into ones that say what to do.
func (s *Store) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch path := s.home.Database(); failure.Code() & 0xff {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return fmt.Errorf("%w: another program is writing to %s; try again when it has finished", ErrLocked, path)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("cannot write %s: %w; if the disk is full, free some space", path, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return fmt.Errorf("cannot open %s for writing: %w; check that it and its folder are not read-only", path, err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%s is damaged: %w; put a backup in its place, or move it away and apply your projects again", path, err)
	}
	return fmt.Errorf("the store failed: %w", err)
}
