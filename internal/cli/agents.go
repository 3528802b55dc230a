package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/store"
)

func (a *app) agentCommands() []*cobra.Command {
	return []*cobra.Command{
		a.spawnCommand(),
		noun("agent", "See, direct and stop agents", append([]*cobra.Command{
			a.listAgentsCommand("list", "List agents, newest first"), a.listAgentsCommand("tree", "Show agents with those below them"),
			a.showAgentCommand(), a.historyCommand(),
		}, a.directingCommands()...)...),
		a.accessCommand(), noun("set", "Change an agent's settings", a.setAgentCommand()), a.checkPermissionsCommand(),
		a.steeringPolicyCommand(),
	}
}

// onAgent makes a command whose first argument is an agent's slug. Most of -1 is no limit.
func (a *app) onAgent(use, short string, least, most int,
	work func(ctx context.Context, s *node.Session, slug string, rest []string) error,
) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: takes(least, most), ValidArgsFunction: a.completeAgents,
		RunE: a.run(func(ctx context.Context, s *node.Session, args []string) error {
			return work(ctx, s, args[0], args[1:])
		}),
	}
}

func (a *app) completeAgents(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var slugs []string
	if s, err := a.session(command.Context()); err == nil && len(args) == 0 {
		agents, _ := s.Agents(command.Context(), store.AgentFilter{Limit: agentsShown})
		for _, agent := range agents {
			slugs = append(slugs, agent.Slug)
		}
	}
	return slugs, cobra.ShellCompDirectiveNoFileComp
}

const agentsShown = 100

func (a *app) listAgentsCommand(verb, short string) *cobra.Command {
	var filter store.AgentFilter
	command := a.withJSON(&cobra.Command{
		Use: verb + " [SLUG]", Short: short, Args: takes(0, 1), ValidArgsFunction: a.completeAgents,
		RunE: a.run(func(ctx context.Context, s *node.Session, args []string) error {
			filter.Under = strings.Join(args, "")
			agents, err := s.Agents(ctx, filter)
			if err != nil {
				return err
			}
			if len(agents) > 0 && len(agents) == filter.Limit {
				defer a.warnf("these are the newest %d; --limit 0 lists all", len(agents))
			}
			if len(agents) == 0 && !a.json {
				a.printf("No agents. A coding agent's session shows here once it starts; `relaybay spawn` starts one.\n")
				return nil
			}
			return printList(a, agents, nil, "AGENT\tSTATE\tCLIENT\tWORKSPACE\tOWNER\tACCESS\tTASK", func(agent *store.Agent) []any {
				name := agent.Slug
				if verb == "tree" && agent.Depth > 0 {
					name = strings.Repeat("  ", agent.Depth-1) + "└ " + name
				}
				return []any{bold.on(name), stateStyle(agent), agent.Client, agent.Workspace, ownerOf(agent), agent.Access, agent.Task()}
			})
		}),
	})
	command.Flags().StringVar(&filter.Workspace, "workspace", "", "only the project with this `slug`")
	command.Flags().BoolVar(&filter.Active, "active", false, "leave out agents that have ended or been stopped")
	command.Flags().IntVar(&filter.Limit, "limit", agentsShown, "the most agents to list, or 0 for all")
	return command
}

// printList prints what a listing gave, as JSON or as a table.
func printList[T any](a *app, items []T, err error, header string, row func(T) []any) error {
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(items)
	case len(items) == 0:
		a.printf("There are none.\n")
		return nil
	}
	rows := make([][]any, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	a.table(header, rows)
	return nil
}

func stateStyle(agent *store.Agent) styled {
	if agent.Failure != "" {
		return red.on(agent.Condition())
	}
	return map[store.AgentState]style{
		store.Working: green, store.Opened: green, store.Asleep: yellow, store.Stopped: red, store.Ended: dim,
	}[agent.State].on(agent.State)
}

func ownerOf(agent *store.Agent) string {
	if agent.ServiceProfile != "" {
		return "service profile " + agent.ServiceProfile
	}
	return cmp.Or(agent.Owner, "(removed)")
}

func broadly(role string, broad bool) string {
	if broad {
		return role + " (broad)"
	}
	return role
}

func (a *app) showAgentCommand() *cobra.Command {
	return a.withJSON(a.onAgent("show SLUG", "Show an agent's state, roles, Access and tasks", 1, 1,
		func(ctx context.Context, s *node.Session, slug string, _ []string) error {
			agent, err := s.Agent(ctx, slug)
			if err != nil {
				return err
			}
			return a.printAgent(agent)
		}))
}

func (a *app) printAgent(agent *store.Agent) error {
	if a.json {
		return a.printJSON(agent)
	}
	waiting := ""
	if agent.FollowUps > 0 {
		waiting = count(agent.FollowUps, "follow-up")
	}
	a.printf("%v  %v\n", bold.on(agent.Slug), stateStyle(agent))
	a.fields("failure", agent.Failure, "client", agent.Client, "machine", agent.Machine, "workspace", agent.Workspace,
		"under", agent.Parent, "owner", ownerOf(agent), "role", broadly(agent.Role, agent.RoleBroad),
		"GitHub role", broadly(cmp.Or(agent.GitHubRole, "none: its person's own rights"), agent.GitHubRoleBroad),
		"Access", agent.Describe(), "steering", agent.SteeringPolicy, "pull request", agent.PullRequest, "waiting", waiting,
		"started", moment(agent.CreatedAt), "folder", agent.Dir, "session", agent.Session)
	if len(agent.Tasks) > 0 {
		a.printf("\n")
		a.printTasks(agent.Tasks)
	}
	return nil
}

func (a *app) historyCommand() *cobra.Command {
	var limit int
	command := a.withJSON(a.onAgent("history SLUG", "Show what an agent was told, said and did", 1, 1,
		func(ctx context.Context, s *node.Session, slug string, _ []string) error {
			entries, err := s.History(ctx, slug, limit)
			if err != nil || a.json || len(entries) == 0 {
				return printList(a, entries, err, "", nil)
			}
			var rows [][]any
			for _, entry := range entries {
				text := entry.Text
				if entry.By != "" {
					text = entry.By + ": " + text
				}
				when, kind := dim.on(moment(entry.At)), plain.on(entry.Kind)
				for line := range strings.Lines(text) {
					rows = append(rows, []any{when, kind, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")})
					when, kind = plain.on(""), plain.on("")
				}
			}
			a.table("", rows)
			return nil
		}))
	command.Flags().IntVar(&limit, "limit", 200, "the most entries to show, or 0 for all that are kept")
	return command
}
