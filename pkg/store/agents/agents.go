package agents

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// AgentState says what an agent is doing.
type AgentState string

// The states. A session opened by hand is Open until it has Ended; a spawned agent is Working or Idle.
const (
	Working AgentState = "working"
	Idle    AgentState = "idle"
	Opened  AgentState = "open"
	Ended   AgentState = "ended"
	Asleep             = AgentState(snapshot.Asleep)
	Stopped            = AgentState(snapshot.Stopped)
)

// Agent is an agent as one caller sees it.
type Agent struct {
	ID        int64      `json:"-"`
	Slug      string     `json:"slug"`
	Kind      AgentKind  `json:"kind"`
	State     AgentState `json:"state"`
	Workspace string     `json:"workspace,omitempty"`
	// Client is the coding agent that it runs in, as --client takes it.
	Client string `json:"client,omitempty"`
	// Machine is the joined machine that it runs on. It is empty on the store's own.
	Machine string `json:"machine,omitempty"`
	// Failure says why an idle agent's client could not start, or failed the last time that it ran.
	Failure string `json:"failure,omitempty"`
	// Parent is empty for a top-level agent, and where the caller may not see the parent.
	Parent string `json:"parent,omitempty"`
	// Depth counts the agents above it that the caller sees.
	Depth int `json:"depth"`
	// Owner is a login. It is empty for a service profile's agent, and once the account has been removed.
	Owner          string `json:"owner,omitempty"`
	ServiceProfile string `json:"service_profile,omitempty"`

	Role      string `json:"role"`
	RoleBroad bool   `json:"role_broad"`
	// GitHubRole is empty for a session that has its person's own rights there, which is broad.
	GitHubRole      string `json:"github_role,omitempty"`
	GitHubRoleBroad bool   `json:"github_role_broad"`
	SteeringPolicy  string `json:"steering_policy"`
	PullRequest     string `json:"pull_request,omitempty"`

	AccessSetting
	// Controller says who can change Access, the steering policy and the roles.
	Controller string `json:"controller"`

	Tasks []Task `json:"tasks"`
	// FollowUps counts those that have not reached it yet.
	FollowUps int       `json:"waiting_follow_ups"`
	Session   string    `json:"session"`
	Dir       string    `json:"dir,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	May       May       `json:"may"`
}

// May is what the caller may do to an agent.
type May struct {
	Direct bool `json:"direct"`
	Stop   bool `json:"stop"`
	Purge  bool `json:"purge"`
	// Control is changing its steering policy and roles, and ChangeAccess the same on a top-level agent.
	Control      bool `json:"control"`
	ChangeAccess bool `json:"change_access"`
}

// AccessSetting is Access with people by name. Users and Groups go with access.Selected only.
type AccessSetting struct {
	Access access.Mode `json:"access"`
	Users  []string    `json:"users,omitempty"`
	Groups []string    `json:"groups,omitempty"`
}

// Audience says who the setting admits.
func (s AccessSetting) Audience() string {
	names := slices.Clone(s.Users)
	for _, group := range s.Groups {
		names = append(names, "group "+group)
	}
	if s.Access == access.Shared {
		return "anyone in the tenant"
	}
	return cmp.Or(strings.Join(names, ", "), "only its owner and tenant admins")
}

// Describe gives the setting as it is shown, such as "Selected (ana, group ops)".
func (s AccessSetting) Describe() string {
	return strings.ToUpper(string(s.Access[:1])) + string(s.Access[1:]) + " (" + s.Audience() + ")"
}

// Condition is State as a person is told it: an agent that is idle because its client failed is "failed".
func (a *Agent) Condition() string {
	if a.Failure != "" {
		return "failed"
	}
	return string(a.State)
}

// Task gives the title of the task in progress, or "".
func (a *Agent) Task() string {
	if i := slices.IndexFunc(a.Tasks, func(task Task) bool { return task.Status == TaskInProgress }); i >= 0 {
		return a.Tasks[i].Title
	}
	return ""
}

// NextDelivery says when a follow-up that is sent now reaches the agent.
func (a *Agent) NextDelivery() string {
	switch a.State {
	case Asleep:
		return "when it is woken"
	case Ended:
		return "when its session is resumed"
	}
	return "at its next call or stop"
}

// AgentFilter chooses agents. The zero value chooses all that the caller may see.
type AgentFilter struct {
	Workspace string
	// Under chooses the agent with this slug and those below it.
	Under string
	// Active leaves out those that have ended or been stopped.
	Active bool
	// Offset and Limit choose a page. A limit of 0 lists all.
	Offset, Limit int
}

// readAgents is read, once the sessions that the hook has reported are in the store.
func (s Session) readAgents(ctx context.Context, work func(*tx) error) error {
	_ = s.runner.CatchUp(ctx) // a store that cannot be written can still be read
	return s.read(ctx, work)
}

// tables is agentTables, read by the index that leaves out the most.
func (f AgentFilter) tables() string {
	if f.Active {
		return strings.Replace(txn.AgentTables, " JOIN", " INDEXED BY agents_active CROSS JOIN", 1)
	}
	return txn.AgentTables
}

func (t *tx) chooseAgents(filter AgentFilter) (sqldb.Where, error) {
	chosen := t.VisibleAgents()
	chosen.Add("a.slug IS NOT NULL")
	chosen.Equal("a.workspace", txn.Plain(filter.Workspace))
	if filter.Active {
		chosen.Add("NOT a.ended AND a.halt <> 'stopped'")
	}
	if filter.Under != "" {
		top, err := t.agentFor(access.AgentRead, filter.Under)
		if err != nil {
			return chosen, err
		}
		subtree := top.subtree()
		chosen.Add(subtree.String(), subtree.Args...)
	}
	return chosen, t.CheckWorkspace(filter.Workspace)
}

// Agents lists agents as trees: the newest tree first, and each agent followed by those below it.
func (s Session) Agents(ctx context.Context, filter AgentFilter) (agents []*Agent, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		chosen, err := t.chooseAgents(filter)
		if err != nil {
			return err
		}
		const order = "a.top_id DESC, a.lineage"
		var page sqldb.Where
		page.Add("a.id IN (SELECT a.id FROM "+filter.tables()+" WHERE "+chosen.String()+" ORDER BY "+order+" LIMIT ? OFFSET ?)",
			append(chosen.Args, sqldb.OrAll(filter.Limit), filter.Offset)...)
		rows, err := t.agentRows(page, order, 0)
		if err == nil {
			agents, err = t.describeAll(rows)
		}
		return err
	})
	return agents, err
}

// CountAgents counts the agents that a filter chooses, whatever its page.
func (s Session) CountAgents(ctx context.Context, filter AgentFilter) (count int, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		chosen, err := t.chooseAgents(filter)
		if err != nil {
			return err
		}
		return t.Row("SELECT count(*) FROM "+filter.tables()+" WHERE "+chosen.String(), chosen.Args...).Scan(&count)
	})
	return count, err
}

// Agent gives one agent.
func (s Session) Agent(ctx context.Context, slug string) (agent *Agent, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		row, err := t.agentFor(access.AgentRead, slug)
		if err == nil {
			agent, err = t.describe(row)
		}
		return err
	})
	return agent, err
}

// changeAgent runs a change to an agent on which the caller has a permission, and gives the agent as it then is.
func (s Session) changeAgent(ctx context.Context, permission access.Permission, slug string,
	work func(*tx, *agentRow) error,
) (*Agent, error) {
	var agent *Agent
	err := s.write(ctx, func(t *tx) error {
		row, err := t.agentFor(permission, slug)
		if err != nil {
			return err
		}
		if err := work(t, row); err != nil {
			return err
		}
		if row, err = t.agentNamed(slug); err == nil {
			agent, err = t.describe(row)
		}
		return err
	})
	return agent, err
}
