package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"relaybay/internal/node"
	"relaybay/pkg/guard"
)

const findingsShown = 20

type checkArgs struct {
	Command string `json:"command"`
}

func (s *service) checkTool() server.ServerTool {
	return handle(s, newTool("command_check", "Check a command",
		"Gives the verdict (pass, warn, ask or deny) that the guard would give a shell command, with the environments that it "+
			"would reach and how. The command is judged as if run in the folder where the session began; it is not run or journalled.",
		true, mcp.WithString("command", mcp.Required(), mcp.Description("The command, as you would give it to Bash.")),
	), s.check)
}

const longestRoute = 1000

func (s *service) check(ctx context.Context, session *node.Session, args checkArgs) (guard.Judgement, error) {
	judgement, err := session.Check(ctx, s.dir, args.Command)
	judgement.Findings = judgement.Findings[:min(len(judgement.Findings), findingsShown)]
	for i := range judgement.Findings {
		judgement.Findings[i].Route = judgement.Findings[i].Route.Shortened(longestRoute)
	}
	return judgement, err
}
