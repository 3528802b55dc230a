package mcpserver

import (
	"cmp"
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"relaybay/internal/node"
	"relaybay/internal/runner"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

const (
	agentsShown  = 50
	historyShown = 20
)

// agentArgs holds the arguments of all the agent tools. Each tool's schema admits only its own.
type agentArgs struct {
	Agent          string        `json:"agent"`
	Text           string        `json:"text"`
	Prompt         string        `json:"prompt"`
	Under          string        `json:"under"`
	TopLevel       bool          `json:"top_level"`
	Role           string        `json:"role"`
	GitHubRole     string        `json:"github_role"`
	ServiceProfile string        `json:"service_profile"`
	Access         access.Mode   `json:"access"`
	Tasks          *[]store.Task `json:"tasks"`
}

type agentSummary struct {
	Slug   string           `json:"slug"`
	Under  string           `json:"under,omitempty"`
	State  store.AgentState `json:"state"`
	Owner  string           `json:"owner"`
	Role   string           `json:"role"`
	Access access.Mode      `json:"access"`
	Task   string           `json:"task,omitempty"`
}

func summarise(a *store.Agent) agentSummary {
	return agentSummary{a.Slug, a.Parent, a.State, cmp.Or(a.Owner, a.ServiceProfile), a.Role, a.Access, a.Task()}
}

func (s *service) agentTools() []server.ServerTool {
	text := func(name, description string, options ...mcp.PropertyOption) mcp.ToolOption {
		return mcp.WithString(name, append(options, mcp.Description(description))...)
	}
	slug := text("agent", "The agent's slug.", mcp.Required())
	stop := newTool("agent_stop", "Stop an agent", "Stops an agent and those below it, and ends their processes.", false, slug)
	stop.Annotations.DestructiveHint = new(true)
	return []server.ServerTool{
		handle(s, newTool("agent_list", "List agents",
			"Lists the agents that you may see, with their states and tasks in progress.", true,
			text("agent", "A slug, for that agent and those below it, with the end of its history.")), listAgents),
		handle(s, newTool("agent_start", "Start an agent",
			"Starts a separate Claude Code session in the background, under you unless told otherwise, and returns at once. "+
				"Its roles cannot go beyond your own. Read what it has done with agent_list.", false,
			text("agent", "A new slug, such as fix-checkout.", mcp.Required()), text("prompt", "What it is to do.", mcp.Required()),
			text("under", "The slug of another agent to start it under."),
			mcp.WithBoolean("top_level", mcp.Description("Start it under nobody. That takes a director's role.")),
			text("role", "Its runtime role. The default is "+access.RoleAgent+"."),
			text("github_role", "Its GitHub role, such as "+access.RoleReadOnly+". The default is "+access.RoleCodingAgent+"."),
			text("service_profile", "A service profile to own a top-level agent."),
			text("access", "Who may use a top-level agent. With a broad role the default is private, and otherwise shared.",
				mcp.Enum(string(access.Shared), string(access.Private)))), s.startAgent),
		handle(s, newTool("agent_send", "Message an agent", "Sends a follow-up in your name. An idle agent is resumed for it.", false,
			slug, text("text", "The message.", mcp.Required())), sendToAgent),
		handle(s, stop, stopAgent),
		handle(s, newTool("agent_tasks", "Keep your task list",
			"Reads or replaces your task list in relaybay. The owner sees it, and the journal names the task in progress beside "+
				"each of your live actions.", false,
			mcp.WithArray("tasks", mcp.Description("The whole new list. Leave it out to read."), mcp.Items(map[string]any{
				"type": "object", "required": []string{"title"}, "properties": map[string]any{
					"title":  map[string]any{"type": "string"},
					"status": map[string]any{"enum": []store.TaskStatus{store.TaskPending, store.TaskInProgress, store.TaskDone}},
				},
			})), text("agent", "A slug, for another agent's list.")), keepTasks),
	}
}

type agentList struct {
	You     string               `json:"you,omitempty"`
	Agents  []agentSummary       `json:"agents"`
	More    int                  `json:"more,omitempty"`
	History []store.HistoryEntry `json:"history,omitempty"`
}

func listAgents(ctx context.Context, session *node.Session, args agentArgs) (*agentList, error) {
	filter := store.AgentFilter{Under: args.Agent, Limit: agentsShown}
	agents, err := session.Agents(ctx, filter)
	total, countErr := session.CountAgents(ctx, filter)
	me, meErr := session.Me(ctx)
	list := &agentList{You: me.Agent, Agents: []agentSummary{}, More: max(total-len(agents), 0)}
	for _, agent := range agents {
		list.Agents = append(list.Agents, summarise(agent))
	}
	if err = cmp.Or(err, countErr, meErr); err == nil && args.Agent != "" {
		list.History, err = session.History(ctx, args.Agent, historyShown)
	}
	for i := range list.History {
		list.History[i].Text = shorten(list.History[i].Text)
	}
	return list, err
}

func (s *service) startAgent(ctx context.Context, session *node.Session, args agentArgs) (summary agentSummary, err error) {
	switch {
	case args.TopLevel && args.Under != "":
		return summary, errors.New("give top_level or under, not both")
	case !args.TopLevel && args.Under == "":
		if args.Under, err = session.Self(ctx); err != nil {
			return summary, err
		}
	}
	agent, err := runner.Spawn(ctx, session, store.Spawn{
		Slug: args.Agent, Under: args.Under, Dir: s.dir, Role: args.Role, GitHubRole: args.GitHubRole,
		ServiceProfile: args.ServiceProfile, AccessSetting: store.AccessSetting{Access: args.Access}, Prompt: args.Prompt,
	})
	if err != nil {
		return summary, err
	}
	return summarise(agent), nil
}

type agentDone struct {
	Done string `json:"done"`
}

func sendToAgent(ctx context.Context, session *node.Session, args agentArgs) (agentDone, error) {
	agent, err := runner.Send(ctx, session, args.Agent, args.Text)
	if err != nil {
		return agentDone{}, err
	}
	return agentDone{"Sent. It reaches " + agent.Slug + " " + agent.NextDelivery() + "."}, nil
}

func stopAgent(ctx context.Context, session *node.Session, args agentArgs) (agentDone, error) {
	_, err := runner.Stop(ctx, session, args.Agent)
	return agentDone{"The agent and those below it are stopped."}, err
}

type taskList struct {
	Agent string       `json:"agent"`
	Tasks []store.Task `json:"tasks"`
}

func keepTasks(ctx context.Context, session *node.Session, args agentArgs) (list taskList, err error) {
	if args.Agent == "" {
		if args.Agent, err = session.Self(ctx); err != nil {
			return list, err
		}
	}
	var agent *store.Agent
	if args.Tasks == nil {
		agent, err = session.Agent(ctx, args.Agent)
	} else {
		agent, err = session.EditTasks(ctx, args.Agent, func([]store.Task) ([]store.Task, error) { return *args.Tasks, nil })
	}
	if err != nil {
		return list, err
	}
	return taskList{agent.Slug, agent.Tasks}, nil
}
