package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// endingLength is how much of a token's end is kept to tell it from others. The secret is whole without it.
const endingLength = 6

// Token is what is known of a token that is in force.
type Token struct {
	Ending    string    `json:"ending"`
	CreatedAt time.Time `json:"created_at"`
}

// Tokens lists an account's tokens, oldest first.
func (s Session) Tokens(ctx context.Context, login string) (tokens []Token, err error) {
	err = s.read(ctx, func(t *tx) error {
		account, err := t.tokenHolder(login)
		if err != nil {
			return err
		}
		tokens, err = sqldb.Collect(t, "SELECT ending, created_at FROM tokens WHERE account_id = ? ORDER BY created_at", []any{account},
			func(token *Token) []any { return []any{&token.Ending, sqldb.Time(&token.CreatedAt)} })
		return err
	})
	return tokens, err
}

// NewToken makes a token for an account. Only its hash is stored, so it can never be shown again.
func (s Session) NewToken(ctx context.Context, login string) (token string, err error) {
	err = s.write(ctx, func(t *tx) error {
		account, err := t.tokenHolder(login)
		if err != nil {
			return err
		}
		token, err = IssueToken(t.Tx, access.Holder{Account: account})
		if err != nil {
			return err
		}
		return t.recordTenantChange("", "made a token for "+txn.Plain(login))
	})
	return token, err
}

// RevokeTokens revokes the account's token that has this ending, or all of them for "", and gives their number.
func (s Session) RevokeTokens(ctx context.Context, login, ending string) (revoked int64, err error) {
	err = s.write(ctx, func(t *tx) error {
		account, err := t.tokenHolder(login)
		if err != nil {
			return err
		}
		var chosen sqldb.Where
		chosen.Add("account_id = ?", account)
		summary := "revoked the tokens of " + txn.Plain(login)
		one := ending != ""
		if one {
			ending = strings.ToUpper(strings.TrimSpace(ending))
			ending = ending[max(len(ending)-endingLength, 0):] // the whole token serves as well
			chosen.Add("ending = ?", ending)
			summary = "revoked the token of " + txn.Plain(login) + " that ends in " + ending
		}
		if revoked, err = t.Change("DELETE FROM tokens WHERE "+chosen.String(), chosen.Args...); err == nil && one && revoked == 0 {
			return txn.Advise(txn.NotFound("no token of %s has that ending", txn.Plain(login)),
				"`relaybay account token %s --list` shows theirs", txn.Plain(login))
		}
		if err != nil {
			return err
		}
		return t.recordTenantChange("", summary)
	})
	return revoked, err
}

// tokenHolder lets people manage their own tokens, and holders of account.manage anyone's.
func (t *tx) tokenHolder(login string) (int64, error) {
	account, err := t.IDOf(txn.AccountNames, login)
	if t.Who.Agent != nil || account != t.Who.Account {
		err = cmp.Or(t.Require(access.AccountManage, ""), err)
	}
	return account, cmp.Or(err, t.RequirePerson())
}

// IssueToken makes a token for an account or an agent.
func IssueToken(t *txn.Tx, holder access.Holder) (string, error) {
	ending := rand.Text()[:endingLength]
	spelled := holder
	if t.From.ID != 0 {
		spelled.Agent = access.TeamAgent(holder.Agent)
	}
	token := spelled.Token(rand.Text() + ending)
	return token, t.Exec("INSERT INTO tokens (hash, account_id, agent_id, ending, created_at) VALUES (?, ?, ?, ?, ?)",
		HashOf(token), sqldb.OrNull(holder.Account), sqldb.OrNull(holder.Agent), ending, t.Now.UnixMilli())
}

// HashOf needs no salt or stretching: a token has 128 random bits.
func HashOf(token string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSpace(token))))
}
