package accounts

import (
	"context"
	"crypto/rand"

	"relaybay/pkg/access"
	"relaybay/pkg/store/txn"
)

// NewProfileToken makes a token with which machines join as a service profile. It serves for nothing else.
func (s Session) NewProfileToken(ctx context.Context, name string) (token string, err error) {
	err = s.administer(ctx, access.ServiceProfileManage, "made a token for the service profile "+txn.Plain(name), func(t *tx) error {
		profile, err := t.IDOf(txn.ProfileNames, name)
		if err != nil {
			return err
		}
		token = access.ProfileTokenPrefix + rand.Text()
		return t.Exec("INSERT INTO tokens (hash, profile_id, ending, created_at) VALUES (?, ?, '', ?)", HashOf(token), profile, t.Now.UnixMilli())
	})
	return token, err
}

// RevokeProfileTokens revokes a service profile's tokens, and gives their number. Machines that have joined with one stay.
func (s Session) RevokeProfileTokens(ctx context.Context, name string) (revoked int64, err error) {
	err = s.administer(ctx, access.ServiceProfileManage, "revoked the tokens of the service profile "+txn.Plain(name), func(t *tx) error {
		profile, err := t.IDOf(txn.ProfileNames, name)
		if err == nil {
			revoked, err = t.Change("DELETE FROM tokens WHERE profile_id = ?", profile)
		}
		return err
	})
	return revoked, err
}

// AnyTokens reports whether any person has a token, without which nobody can reach a team server.
func AnyTokens(t *txn.Tx) (bool, error) {
	return t.Exists("SELECT 1 FROM tokens WHERE account_id IS NOT NULL")
}
