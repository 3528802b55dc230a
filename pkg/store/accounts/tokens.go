package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"relaybay/pkg/access"
)

// endingLength is how much of a token's end is kept to tell it from others. The secret is whole without it.
const endingLength = 6

// Token is what is known of a token that is in force.
type Token struct {
	Ending    string    `json:"ending"`
	CreatedAt time.Time `json:"created_at"`
}

// Tokens lists an account's tokens, oldest first.
func (s *Session) Tokens(ctx context.Context, login string) (tokens []Token, err error) {
	err = s.read(ctx, func(t *tx) error {
		account, err := t.tokenHolder(login)
		if err != nil {
			return err
		}
		tokens, err = collect(t, "SELECT ending, created_at FROM tokens WHERE account_id = ? ORDER BY created_at", []any{account},
			func(token *Token) []any { return []any{&token.Ending, timeColumn{&token.CreatedAt}} })
		return err
	})
	return tokens, err
}

// NewToken makes a token for an account. Only its hash is stored, so it can never be shown again.
func (s *Session) NewToken(ctx context.Context, login string) (token string, err error) {
	err = s.write(ctx, func(t *tx) error {
		account, err := t.tokenHolder(login)
		if err != nil {
			return err
		}
		token, err = t.newToken(access.Holder{Account: account})
		return cmp.Or(err, t.recordTenantChange("", "made a token for "+plain(login)))
	})
	return token, err
}

// RevokeTokens revokes the account's token that has this ending, or all of them for "", and gives their number.
func (s *Session) RevokeTokens(ctx context.Context, login, ending string) (revoked int64, err error) {
	err = s.write(ctx, func(t *tx) error {
		account, err := t.tokenHolder(login)
		if err != nil {
			return err
		}
		var chosen where
		chosen.add("account_id = ?", account)
		summary := "revoked the tokens of " + plain(login)
		one := ending != ""
		if one {
			ending = strings.ToUpper(strings.TrimSpace(ending))
			ending = ending[max(len(ending)-endingLength, 0):] // the whole token serves as well
			chosen.add("ending = ?", ending)
			summary = "revoked the token of " + plain(login) + " that ends in " + ending
		}
		if revoked, err = t.change("DELETE FROM tokens WHERE "+chosen.String(), chosen.args...); err == nil && one && revoked == 0 {
			return notFound("no token of %[1]s has that ending; `relaybay account token %[1]s --list` shows theirs", plain(login))
		}
		return cmp.Or(err, t.recordTenantChange("", summary))
	})
	return revoked, err
}

// tokenHolder lets people manage their own tokens, and holders of account.manage anyone's.
func (t *tx) tokenHolder(login string) (int64, error) {
	account, err := t.idOf(accountNames, login)
	if t.who.Agent != nil || account != t.who.Account {
		err = cmp.Or(t.require(access.AccountManage, ""), err)
	}
	return account, err
}

func (t *tx) newToken(holder access.Holder) (string, error) {
	ending := rand.Text()[:endingLength]
	token := holder.Token(rand.Text() + ending)
	return token, t.exec("INSERT INTO tokens VALUES (?, ?, ?, ?, ?)",
		hashOf(token), orNull(holder.Account), orNull(holder.Agent), ending, t.now.UnixMilli())
}

// hashOf needs no salt or stretching: a token has 128 random bits.
func hashOf(token string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSpace(token))))
}
