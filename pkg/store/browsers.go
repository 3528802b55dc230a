package store

import (
	"context"
	"encoding/base64"
	"time"

	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Browsers keeps the dashboard's sessions and sign-in links where every replica of a team server finds them.
type Browsers struct{ store *Store }

// Browsers gives the store as the dashboard's keeper.
func (s *Store) Browsers() Browsers { return Browsers{s} }

// Add keeps a value until it expires, unless the key is in use. Past keep values, the owner's oldest go.
func (b Browsers) Add(ctx context.Context, key, owner string, value []byte, expires time.Time, keep int) (added bool, err error) {
	err = b.store.write(ctx, func(t *txn.Tx) error {
		if err := t.Exec("DELETE FROM browser_state WHERE expires_at <= ?", t.Now.UnixMilli()); err != nil {
			return err
		}
		rows, err := t.Change("INSERT INTO browser_state (name, owner, sealed, expires_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
			key, owner, base64.StdEncoding.EncodeToString(value), expires.UnixMilli())
		if added = rows > 0; err != nil {
			return err
		}
		return t.Exec(`DELETE FROM browser_state WHERE owner = ?1
			AND id <= (SELECT id FROM browser_state WHERE owner = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`, owner, keep)
	})
	return added, err
}

// Get gives a value, or nil.
func (b Browsers) Get(ctx context.Context, key string) (value []byte, err error) {
	err = b.store.read(ctx, func(t *txn.Tx) error {
		value, err = sealedValue(t, "SELECT sealed FROM browser_state WHERE name = ? AND expires_at > ?", key)
		return err
	})
	return value, err
}

// Take gives a value and forgets it. Of several who take it, all but one get nil.
func (b Browsers) Take(ctx context.Context, key string) (value []byte, err error) {
	err = b.store.write(ctx, func(t *txn.Tx) error {
		value, err = sealedValue(t, "DELETE FROM browser_state WHERE name = ? AND expires_at > ? RETURNING sealed", key)
		return err
	})
	return value, err
}

// Replace changes a value that is kept.
func (b Browsers) Replace(ctx context.Context, key string, value []byte) error {
	return b.store.write(ctx, func(t *txn.Tx) error {
		return t.Exec("UPDATE browser_state SET sealed = ? WHERE name = ?", base64.StdEncoding.EncodeToString(value), key)
	})
}

func sealedValue(t *txn.Tx, query, key string) ([]byte, error) {
	found, err := sqldb.Column[string](t, query, key, t.Now.UnixMilli())
	if len(found) == 0 {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(found[0])
}
