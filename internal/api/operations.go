//revive:disable:exported The store describes each of these methods.

package api

import (
	"context"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// Each of store.Operations sends its name and its arguments in order. A new one needs a method here, and nothing on the server.

func (r *Remote) Me(ctx context.Context) (store.Me, error) {
	return call[store.Me](ctx, r, "Me")
}

func (r *Remote) Require(ctx context.Context, permission access.Permission, workspace string) error {
	return do(ctx, r, "Require", permission, workspace)
}

func (r *Remote) Apply(ctx context.Context, project *policy.Project, options store.Options) (config.Difference, error) {
	return call[config.Difference](ctx, r, "Apply", project, options)
}

func (r *Remote) SaveProject(ctx context.Context, slug string, project *policy.Project, options store.Options) (config.Difference, error) {
	return call[config.Difference](ctx, r, "SaveProject", slug, project, options)
}

func (r *Remote) SaveEnvironment(ctx context.Context, slug, name string, env *policy.Environment, options store.Options,
) (config.Difference, error) {
	return call[config.Difference](ctx, r, "SaveEnvironment", slug, name, env, options)
}

func (r *Remote) AddEnvironment(ctx context.Context, slug string, env *policy.Environment, options store.Options,
) (config.Difference, error) {
	return call[config.Difference](ctx, r, "AddEnvironment", slug, env, options)
}

func (r *Remote) MoveEnvironment(ctx context.Context, slug, name string, to int, options store.Options) (config.Difference, error) {
	return call[config.Difference](ctx, r, "MoveEnvironment", slug, name, to, options)
}

func (r *Remote) RemoveEnvironment(ctx context.Context, slug, name string, options store.Options) (config.Difference, error) {
	return call[config.Difference](ctx, r, "RemoveEnvironment", slug, name, options)
}

func (r *Remote) RemoveProject(ctx context.Context, slug string, options store.Options) (config.Difference, error) {
	return call[config.Difference](ctx, r, "RemoveProject", slug, options)
}

func (r *Remote) Policy(ctx context.Context) (*store.GlobalPolicy, error) {
	return call[*store.GlobalPolicy](ctx, r, "Policy")
}

func (r *Remote) SavePolicy(ctx context.Context, edited policy.Policy, options store.Options) (config.Difference, error) {
	return call[config.Difference](ctx, r, "SavePolicy", edited, options)
}

func (r *Remote) Proposals(ctx context.Context, filter store.ProposalFilter) ([]*store.Proposal, error) {
	return call[[]*store.Proposal](ctx, r, "Proposals", filter)
}

func (r *Remote) CountProposals(ctx context.Context, filter store.ProposalFilter) (int, error) {
	return call[int](ctx, r, "CountProposals", filter)
}

func (r *Remote) Proposal(ctx context.Context, id int64) (*store.Proposal, error) {
	return call[*store.Proposal](ctx, r, "Proposal", id)
}

func (r *Remote) Propose(ctx context.Context, slug, environment string, change map[string]any, reason string) (*store.Proposal, error) {
	return call[*store.Proposal](ctx, r, "Propose", slug, environment, change, reason)
}

func (r *Remote) Accept(ctx context.Context, id int64, confirm store.Confirm, note string) (*store.Proposal, error) {
	return call[*store.Proposal](ctx, r, "Accept", id, confirm, note)
}

func (r *Remote) Reject(ctx context.Context, id int64, note string) (*store.Proposal, error) {
	return call[*store.Proposal](ctx, r, "Reject", id, note)
}

func (r *Remote) Project(ctx context.Context, slug string) (*store.Project, error) {
	return call[*store.Project](ctx, r, "Project", slug)
}

func (r *Remote) Projects(ctx context.Context, after string, limit int) ([]*store.Project, error) {
	return call[[]*store.Project](ctx, r, "Projects", after, limit)
}

func (r *Remote) Overview(ctx context.Context, slug string, limit int) (store.Overview, error) {
	return call[store.Overview](ctx, r, "Overview", slug, limit)
}

func (r *Remote) Unlock(ctx context.Context, slug, name string, capability policy.Capability, span time.Duration) (policy.Unlock, error) {
	return call[policy.Unlock](ctx, r, "Unlock", slug, name, capability, span)
}

func (r *Remote) Lock(ctx context.Context, slug, name string) (bool, error) {
	return call[bool](ctx, r, "Lock", slug, name)
}

func (r *Remote) Days(ctx context.Context, project string, count int) ([]store.Day, error) {
	return call[[]store.Day](ctx, r, "Days", project, count)
}

func (r *Remote) Tally(ctx context.Context, filter store.Filter, days int) (store.Tally, error) {
	return call[store.Tally](ctx, r, "Tally", filter, days)
}

func (r *Remote) Journal(ctx context.Context, filter store.Filter) (*store.Page, error) {
	return call[*store.Page](ctx, r, "Journal", filter)
}

func (r *Remote) Event(ctx context.Context, id int64) (*store.Event, error) {
	return call[*store.Event](ctx, r, "Event", id)
}

func (r *Remote) Prune(ctx context.Context, before time.Time, options store.Options) (int64, error) {
	return call[int64](ctx, r, "Prune", before, options)
}

func (r *Remote) Agents(ctx context.Context, filter store.AgentFilter) ([]*store.Agent, error) {
	return call[[]*store.Agent](ctx, r, "Agents", filter)
}

func (r *Remote) CountAgents(ctx context.Context, filter store.AgentFilter) (int, error) {
	return call[int](ctx, r, "CountAgents", filter)
}

func (r *Remote) Agent(ctx context.Context, slug string) (*store.Agent, error) {
	return call[*store.Agent](ctx, r, "Agent", slug)
}

func (r *Remote) Approvals(ctx context.Context, filter store.ProposalFilter) ([]store.Approval, error) {
	return call[[]store.Approval](ctx, r, "Approvals", filter)
}

func (r *Remote) CountApprovals(ctx context.Context, filter store.ProposalFilter) (int, error) {
	return call[int](ctx, r, "CountApprovals", filter)
}

func (r *Remote) Approval(ctx context.Context, id int64) (*store.Approval, error) {
	return call[*store.Approval](ctx, r, "Approval", id)
}

func (r *Remote) ApprovalWithCode(ctx context.Context, code string) (*store.Approval, error) {
	return call[*store.Approval](ctx, r, "ApprovalWithCode", code)
}

func (r *Remote) Approve(ctx context.Context, id int64, within time.Duration, note string) (*store.Approval, error) {
	return call[*store.Approval](ctx, r, "Approve", id, within, note)
}

func (r *Remote) Refuse(ctx context.Context, id int64, note string) (*store.Approval, error) {
	return call[*store.Approval](ctx, r, "Refuse", id, note)
}

func (r *Remote) Self(ctx context.Context) (string, error) {
	return call[string](ctx, r, "Self")
}

func (r *Remote) CheckPermissions(ctx context.Context, agent, workspace string, permissions []access.Permission,
) ([]access.Decision, error) {
	return call[[]access.Decision](ctx, r, "CheckPermissions", agent, workspace, permissions)
}

func (r *Remote) Sleep(ctx context.Context, slug string) (*store.Agent, error) {
	return call[*store.Agent](ctx, r, "Sleep", slug)
}

func (r *Remote) Wake(ctx context.Context, slug string) (*store.Agent, error) {
	return call[*store.Agent](ctx, r, "Wake", slug)
}

func (r *Remote) Stop(ctx context.Context, slug string) ([]int64, error) {
	return call[[]int64](ctx, r, "Stop", slug)
}

func (r *Remote) Purge(ctx context.Context, slug string) ([]int64, error) {
	return call[[]int64](ctx, r, "Purge", slug)
}

func (r *Remote) Send(ctx context.Context, slug, text string) (*store.Agent, error) {
	return call[*store.Agent](ctx, r, "Send", slug, text)
}

func (r *Remote) History(ctx context.Context, slug string, limit int) ([]store.HistoryEntry, error) {
	return call[[]store.HistoryEntry](ctx, r, "History", slug, limit)
}

func (r *Remote) Attach(ctx context.Context, slug string, options store.Options) (*store.Run, error) {
	return call[*store.Run](ctx, r, "Attach", slug, options)
}

func (r *Remote) SetAgent(ctx context.Context, slug string, settings store.AgentSettings) (*store.Agent, error) {
	return call[*store.Agent](ctx, r, "SetAgent", slug, settings)
}

func (r *Remote) Spawn(ctx context.Context, spawn store.Spawn) (store.Spawning, error) {
	return call[store.Spawning](ctx, r, "Spawn", spawn)
}

func (r *Remote) SaveTasks(ctx context.Context, slug string, old, tasks []store.Task) (*store.Agent, error) {
	return call[*store.Agent](ctx, r, "SaveTasks", slug, old, tasks)
}

func (r *Remote) Accounts(ctx context.Context) ([]store.Account, error) {
	return call[[]store.Account](ctx, r, "Accounts")
}

func (r *Remote) AddAccount(ctx context.Context, login string, gitHubID int64) error {
	return do(ctx, r, "AddAccount", login, gitHubID)
}

func (r *Remote) SetAccount(ctx context.Context, login string, settings store.AccountSettings) error {
	return do(ctx, r, "SetAccount", login, settings)
}

func (r *Remote) RemoveAccount(ctx context.Context, login string) error {
	return do(ctx, r, "RemoveAccount", login)
}

func (r *Remote) Grants(ctx context.Context) ([]store.Grant, error) {
	return call[[]store.Grant](ctx, r, "Grants")
}

func (r *Remote) AddGrant(ctx context.Context, grant store.Grant) error {
	return do(ctx, r, "AddGrant", grant)
}

func (r *Remote) RemoveGrant(ctx context.Context, grant store.Grant) error {
	return do(ctx, r, "RemoveGrant", grant)
}

func (r *Remote) Groups(ctx context.Context) ([]store.Group, error) {
	return call[[]store.Group](ctx, r, "Groups")
}

func (r *Remote) SaveGroup(ctx context.Context, group store.Group, replace bool) error {
	return do(ctx, r, "SaveGroup", group, replace)
}

func (r *Remote) AddToGroup(ctx context.Context, name string, logins ...string) error {
	return do(ctx, r, "AddToGroup", name, logins)
}

func (r *Remote) RemoveFromGroup(ctx context.Context, name string, logins ...string) error {
	return do(ctx, r, "RemoveFromGroup", name, logins)
}

func (r *Remote) RemoveGroup(ctx context.Context, name string) error {
	return do(ctx, r, "RemoveGroup", name)
}

func (r *Remote) ServiceProfiles(ctx context.Context) ([]store.ServiceProfile, error) {
	return call[[]store.ServiceProfile](ctx, r, "ServiceProfiles")
}

func (r *Remote) SaveServiceProfile(ctx context.Context, profile store.ServiceProfile, replace bool) error {
	return do(ctx, r, "SaveServiceProfile", profile, replace)
}

func (r *Remote) RemoveServiceProfile(ctx context.Context, name string) error {
	return do(ctx, r, "RemoveServiceProfile", name)
}

func (r *Remote) Roles(ctx context.Context) ([]access.Role, error) {
	return call[[]access.Role](ctx, r, "Roles")
}

func (r *Remote) AddRole(ctx context.Context, name string, permissions []string) error {
	return do(ctx, r, "AddRole", name, permissions)
}

func (r *Remote) RemoveRole(ctx context.Context, name string) error {
	return do(ctx, r, "RemoveRole", name)
}

func (r *Remote) SteeringPolicies(ctx context.Context) ([]access.SteeringPolicy, error) {
	return call[[]access.SteeringPolicy](ctx, r, "SteeringPolicies")
}

func (r *Remote) SaveSteeringPolicy(ctx context.Context, p access.SteeringPolicy, replace bool) error {
	return do(ctx, r, "SaveSteeringPolicy", p, replace)
}

func (r *Remote) RemoveSteeringPolicy(ctx context.Context, name string) error {
	return do(ctx, r, "RemoveSteeringPolicy", name)
}

func (r *Remote) Tokens(ctx context.Context, login string) ([]store.Token, error) {
	return call[[]store.Token](ctx, r, "Tokens", login)
}

func (r *Remote) NewToken(ctx context.Context, login string) (string, error) {
	return call[string](ctx, r, "NewToken", login)
}

func (r *Remote) RevokeTokens(ctx context.Context, login, ending string) (int64, error) {
	return call[int64](ctx, r, "RevokeTokens", login, ending)
}

func (r *Remote) Machines(ctx context.Context) ([]store.JoinedMachine, error) {
	return call[[]store.JoinedMachine](ctx, r, "Machines")
}

func (r *Remote) RevokeMachine(ctx context.Context, name string) error {
	return do(ctx, r, "RevokeMachine", name)
}

func (r *Remote) NewProfileToken(ctx context.Context, name string) (string, error) {
	return call[string](ctx, r, "NewProfileToken", name)
}

func (r *Remote) RevokeProfileTokens(ctx context.Context, name string) (int64, error) {
	return call[int64](ctx, r, "RevokeProfileTokens", name)
}
