package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

type proposeArgs struct {
	Project     string         `json:"project"`
	Environment string         `json:"environment"`
	Change      map[string]any `json:"change"`
	Reason      string         `json:"reason"`
}

type proposeResult struct {
	ID      int64        `json:"id"`
	Status  store.Status `json:"status"`
	Changes int          `json:"changes"`
	Loosens bool         `json:"loosens_live"`
	Next    string       `json:"next"`
}

func (s *service) proposeTool() server.ServerTool {
	return handle(s, newTool("environment_propose", "Propose a change to an environment",
		"Asks the owner for a new environment, access entry or level. It lands in their Inbox and changes nothing until they accept. "+
			"Never include a secret: say where it lives.",
		false, projectArgument(),
		mcp.WithString("environment", mcp.Required(), mcp.Description("The name of an existing environment, or of a new one.")),
		mcp.WithObject("change", mcp.Required(), mcp.Description(describeChange())),
		mcp.WithString("reason", mcp.Required(), mcp.Description("Why you need it, in a sentence or two for the owner.")),
	), s.propose)
}

func describeChange() string {
	var entries []string
	for _, kind := range config.EntryKinds {
		if fields := config.EntryFields(kind); fields[0] != config.ValueField {
			keys, _, _ := strings.Cut(strings.Join(fields, ", "), ".")
			entries = append(entries, fmt.Sprintf("%s {%s}", kind, strings.TrimSuffix(keys, ", notes")))
		}
	}
	return "The keys of an environment in relaybay.toml. Values: kind (local, test or live; needed for a new environment), base_url, notes, " +
		"level (none, read, ask or full), levels {sign_in, ssh, kubectl, database, deploy}. Lists of text: hosts, stages, paths, files, containers. " +
		"Lists of entries (sign_in is one entry), each with optional notes: " + strings.Join(
		entries,
		"; ",
	) + ". " +
		"A secret is {env}, {file}, {vault} or {ssh_config}. Entries are added to those that exist. " +
		`Example: {"database": [{"type": "postgres", "host": "replica.example.com", "secret": {"env": "REPLICA_URL"}}]}`
}

func (s *service) propose(ctx context.Context, session *node.Session, args proposeArgs) (*proposeResult, error) {
	project, err := session.Choose(ctx, args.Project, s.dir)
	if err != nil {
		return nil, err
	}
	p, err := session.Propose(ctx, project.Slug, args.Environment, args.Change, args.Reason)
	if err != nil {
		return nil, fmt.Errorf("nothing was filed: %w", err)
	}
	return &proposeResult{
		p.ID,
		p.Status,
		len(p.Changes),
		len(p.Loosens) > 0,
		fmt.Sprintf(
			"Nothing has changed yet. Tell the owner that proposal %d waits in the Inbox; project_snapshot shows what became of it.",
			p.ID,
		),
	}, nil
}
