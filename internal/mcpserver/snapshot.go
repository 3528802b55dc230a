package mcpserver

import (
	"context"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"relaybay/internal/node"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

const (
	environmentsShown = 100
	proposalsShown    = 10
)

type projectSnapshot struct {
	Project      string               `json:"project"`
	Name         string               `json:"name,omitempty"`
	Mode         policy.Mode          `json:"mode"`
	Environments []environmentSummary `json:"environments"`
	// More counts the environments that only the resource lists.
	More      int               `json:"more_environments,omitempty"`
	Resource  string            `json:"resource"`
	Proposals []proposalSummary `json:"proposals"`
	Rules     string            `json:"rules"`
	Warning   string            `json:"warning,omitempty"`
}

type environmentSummary struct {
	Name    string       `json:"name"`
	Kind    policy.Kind  `json:"kind"`
	BaseURL string       `json:"base_url,omitempty"`
	Level   policy.Level `json:"level"`
	// Levels holds the capabilities whose level differs.
	Levels  map[policy.Capability]policy.Level `json:"levels,omitempty"`
	Unlocks []policy.Unlock                    `json:"unlocks,omitempty"`
}

type proposalSummary struct {
	ID          int64        `json:"id"`
	Environment string       `json:"environment"`
	Reason      string       `json:"reason"`
	Status      store.Status `json:"status"`
	Note        string       `json:"note,omitempty"`
	DecidedAt   time.Time    `json:"decided_at,omitzero"`
}

type snapshotArgs struct {
	Project string `json:"project"`
}

func projectArgument() mcp.ToolOption {
	return mcp.WithString("project", mcp.Description("A project's slug. Leave it out for the project that you are working in."))
}

func (s *service) snapshotTool() server.ServerTool {
	tool := newTool("project_snapshot", "Project snapshot",
		"Lists the project's environments (local, test, live) with what you may do in each, any unlocks, what became of recent "+
			"proposals, and the URI of the resource with hosts, kube contexts and databases. Call it before you touch any environment.",
		true, projectArgument())
	// The way in must not wait behind a tool search; the other tools can.
	tool.Meta = mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	return handle(s, tool, s.snapshot)
}

func (s *service) snapshot(ctx context.Context, session *node.Session, args snapshotArgs) (*projectSnapshot, error) {
	slug, err := session.ChooseSlug(ctx, args.Project, s.dir)
	if err != nil {
		return nil, err
	}
	overview, err := session.Overview(ctx, slug, proposalsShown)
	if err != nil {
		return nil, err
	}
	project := overview.Project
	result := &projectSnapshot{
		Project: project.Slug, Name: shorten(project.Name), Mode: project.Mode.Value, Resource: policy.ResourceURI(project.Slug),
		Environments: []environmentSummary{}, More: max(0, len(project.Environments)-environmentsShown),
		Proposals: []proposalSummary{}, Rules: policy.WorkingRules,
	}
	if project.PolicyProblem != "" {
		result.Warning = "policy.toml is broken, so the last good policy holds. Tell the owner: " + shorten(project.PolicyProblem)
	}
	if session.Team != nil && session.Team.Warning() != "" {
		result.Warning = "Tell the owner that " + shorten(session.Team.Warning())
	}
	for _, env := range project.Environments[:len(project.Environments)-result.More] {
		result.Environments = append(result.Environments, environmentSummary{
			env.Name, env.Kind, shorten(env.BaseURL), env.Effective[policy.Default].Value, env.Exceptions(), env.Unlocks,
		})
	}
	for _, p := range overview.Proposals {
		result.Proposals = append(result.Proposals, proposalSummary{p.ID, p.Environment, shorten(p.Reason), p.Status,
			shorten(p.Note), p.DecidedAt})
	}
	return result, nil
}
