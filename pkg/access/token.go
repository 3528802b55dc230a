package access

import (
	"strconv"
	"strings"
)

// TokenVariable is the environment variable that holds a person's token or an agent's credential.
const TokenVariable = "RELAYBAY_TOKEN"

// Holder is who a token says it belongs to: an account or an agent. The hook, which cannot check a token,
// uses this only to find the limits that bind a call. The store believes nothing but the token's hash.
type Holder struct{ Account, Agent int64 }

// Token joins a holder and a random secret into a token.
func (h Holder) Token(secret string) string {
	if h.Agent != 0 {
		return "rbt_a" + strconv.FormatInt(h.Agent, 10) + "_" + secret
	}
	return "rbt_p" + strconv.FormatInt(h.Account, 10) + "_" + secret
}

// HolderOf reads the holder from a token. It is zero for anything else.
func HolderOf(token string) Holder {
	id := func(prefix string) int64 {
		rest, found := strings.CutPrefix(strings.TrimSpace(token), prefix)
		if !found {
			return 0
		}
		digits, _, _ := strings.Cut(rest, "_")
		id, _ := strconv.ParseInt(digits, 10, 64)
		return id
	}
	return Holder{Account: id("rbt_p"), Agent: id("rbt_a")}
}
