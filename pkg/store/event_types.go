package store

import (
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/machines"
)

// EventTypes lists what the rows of the journal can report.
func EventTypes() []EventType {
	return []EventType{
		journal.LiveAction, journal.MapChanged, journal.PolicyChanged, journal.Unlocked, journal.Locked,
		journal.ProposalFiled, journal.ProposalAccepted, journal.ProposalRejected, journal.JournalPruned, journal.JournalGap, Restored,
		agents.AgentSpawned, agents.AgentChanged, agents.AgentStopped, agents.AgentPurged,
		agents.ApprovalGiven, agents.ApprovalRefused, agents.SteeringBlocked,
		accounts.TenantChanged, machines.Joined, machines.Left, machines.Revoked,
	}
}
