package store

import (
	"context"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// Operations is all that a caller can ask of a store. Every argument and result is plain data,
// so that a joined machine can have them carried out by the team's server. The subjects' packages describe each.
type Operations interface {
	Me(ctx context.Context) (Me, error)
	Require(ctx context.Context, permission access.Permission, workspace string) error
	ProjectOperations
	JournalOperations
	AgentOperations
	AccountOperations
	MachineOperations
}

// ProjectOperations are those on maps, the policy, unlocks and proposals.
type ProjectOperations interface {
	Apply(ctx context.Context, project *policy.Project, options Options) (config.Difference, error)
	SaveProject(ctx context.Context, slug string, project *policy.Project, options Options) (config.Difference, error)
	SaveEnvironment(ctx context.Context, slug, name string, env *policy.Environment, options Options) (config.Difference, error)
	AddEnvironment(ctx context.Context, slug string, env *policy.Environment, options Options) (config.Difference, error)
	MoveEnvironment(ctx context.Context, slug, name string, to int, options Options) (config.Difference, error)
	RemoveEnvironment(ctx context.Context, slug, name string, options Options) (config.Difference, error)
	RemoveProject(ctx context.Context, slug string, options Options) (config.Difference, error)
	Policy(ctx context.Context) (*GlobalPolicy, error)
	SavePolicy(ctx context.Context, edited policy.Policy, options Options) (config.Difference, error)
	Proposals(ctx context.Context, filter ProposalFilter) ([]*Proposal, error)
	CountProposals(ctx context.Context, filter ProposalFilter) (count int, err error)
	Proposal(ctx context.Context, id int64) (*Proposal, error)
	Propose(ctx context.Context, slug, environment string, change map[string]any, reason string) (*Proposal, error)
	Accept(ctx context.Context, id int64, confirm Confirm, note string) (*Proposal, error)
	Reject(ctx context.Context, id int64, note string) (*Proposal, error)
	Project(ctx context.Context, slug string) (*Project, error)
	Projects(ctx context.Context, after string, limit int) ([]*Project, error)
	Overview(ctx context.Context, slug string, limit int) (Overview, error)
	Unlock(ctx context.Context, slug, name string, capability policy.Capability, span time.Duration) (policy.Unlock, error)
	Lock(ctx context.Context, slug, name string) (wasUnlocked bool, err error)
}

// JournalOperations are those on the journal.
type JournalOperations interface {
	Days(ctx context.Context, project string, count int) ([]Day, error)
	Tally(ctx context.Context, filter Filter, days int) (Tally, error)
	Journal(ctx context.Context, filter Filter) (*Page, error)
	Event(ctx context.Context, id int64) (*Event, error)
	Prune(ctx context.Context, before time.Time, options Options) (total int64, err error)
}

// AgentOperations are those on agents and approvals.
type AgentOperations interface {
	Agents(ctx context.Context, filter AgentFilter) ([]*Agent, error)
	CountAgents(ctx context.Context, filter AgentFilter) (count int, err error)
	Agent(ctx context.Context, slug string) (*Agent, error)
	Approvals(ctx context.Context, filter ProposalFilter) ([]Approval, error)
	CountApprovals(ctx context.Context, filter ProposalFilter) (count int, err error)
	Approval(ctx context.Context, id int64) (*Approval, error)
	ApprovalWithCode(ctx context.Context, code string) (*Approval, error)
	Approve(ctx context.Context, id int64, within time.Duration, note string) (*Approval, error)
	Refuse(ctx context.Context, id int64, note string) (*Approval, error)
	Self(ctx context.Context) (slug string, err error)
	CheckPermissions(ctx context.Context, agent, workspace string, permissions []access.Permission) ([]access.Decision, error)
	Sleep(ctx context.Context, slug string) (*Agent, error)
	Wake(ctx context.Context, slug string) (*Agent, error)
	Stop(ctx context.Context, slug string) ([]int64, error)
	Purge(ctx context.Context, slug string) ([]int64, error)
	Send(ctx context.Context, slug, text string) (*Agent, error)
	History(ctx context.Context, slug string, limit int) ([]HistoryEntry, error)
	Attach(ctx context.Context, slug string, options Options) (*Run, error)
	SetAgent(ctx context.Context, slug string, settings AgentSettings) (*Agent, error)
	Spawn(ctx context.Context, spawn Spawn) (Spawning, error)
	SaveTasks(ctx context.Context, slug string, old, tasks []Task) (*Agent, error)
}

// AccountOperations are those on accounts and their rights.
type AccountOperations interface {
	Accounts(ctx context.Context) ([]Account, error)
	AddAccount(ctx context.Context, login string, gitHubID int64) error
	SetAccount(ctx context.Context, login string, settings AccountSettings) error
	RemoveAccount(ctx context.Context, login string) error
	Grants(ctx context.Context) ([]Grant, error)
	AddGrant(ctx context.Context, grant Grant) error
	RemoveGrant(ctx context.Context, grant Grant) error
	Groups(ctx context.Context) ([]Group, error)
	SaveGroup(ctx context.Context, group Group, replace bool) error
	AddToGroup(ctx context.Context, name string, logins ...string) error
	RemoveFromGroup(ctx context.Context, name string, logins ...string) error
	RemoveGroup(ctx context.Context, name string) error
	ServiceProfiles(ctx context.Context) ([]ServiceProfile, error)
	SaveServiceProfile(ctx context.Context, profile ServiceProfile, replace bool) error
	RemoveServiceProfile(ctx context.Context, name string) error
	Roles(ctx context.Context) ([]access.Role, error)
	AddRole(ctx context.Context, name string, permissions []string) error
	RemoveRole(ctx context.Context, name string) error
	SteeringPolicies(ctx context.Context) ([]access.SteeringPolicy, error)
	SaveSteeringPolicy(ctx context.Context, p access.SteeringPolicy, replace bool) error
	RemoveSteeringPolicy(ctx context.Context, name string) error
	Tokens(ctx context.Context, login string) ([]Token, error)
	NewToken(ctx context.Context, login string) (token string, err error)
	RevokeTokens(ctx context.Context, login, ending string) (revoked int64, err error)
}
