package snapshot

import (
	"cmp"
	"strconv"

	"relaybay/pkg/access"
)

// PersonKey is the key in Contents.Records of the login of whoever holds a token, or owns the agent that does.
// That of the zero Holder is the machine's own person.
func PersonKey(holder access.Holder) string {
	return PersonKeyPrefix + strconv.FormatInt(holder.Account, 10) + ":" + strconv.FormatInt(holder.Agent, 10)
}

// PersonKeyPrefix starts every PersonKey.
const PersonKeyPrefix = "person:"

// Person gives the login of the person whose agent is being judged.
func (s *Snapshot) Person() string {
	if login := s.Record(PersonKey(s.Holder)); login != nil {
		return string(login)
	}
	return string(s.Record(PersonKey(access.Holder{})))
}

// MergeAgents joins the two records of a session that both a team server and this machine's own store have orders for.
func MergeAgents(team, own []byte) []byte {
	var scratch Snapshot
	a, b := scratch.agentOf(team), scratch.agentOf(own)
	if a == nil || b == nil {
		return team
	}
	orders, more := a.Orders(), b.Orders()
	orders.FollowUps = append(orders.FollowUps, more.FollowUps...)
	orders.Approvals = append(orders.Approvals, more.Approvals...)
	orders.Subagents = append(orders.Subagents, more.Subagents...)
	if a.Halt == "" && b.Halt != "" {
		a.Slug, a.Halt = b.Slug, b.Halt
	}
	a.Spawned, a.gitHub = a.Spawned || b.Spawned, cmp.Or(a.gitHub, b.gitHub)
	return a.Record(a.GitHub(), orders)
}
