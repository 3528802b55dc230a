// Package mcpserver is the agent's door: it reads the map, checks commands and files proposals.
// No tool writes an environment, level or policy.
package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"relaybay/internal/client/protocols"
	"relaybay/internal/node"
	"relaybay/internal/version"
	"relaybay/pkg/config"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// Claude Code shows an agent neither resource templates nor, until it searches, deferred tools, so both are named here.
const instructions = "relaybay knows this project's environments (local, test, live) and how to reach them. " +
	"Before you deploy, use ssh or kubectl, connect to a database or sign in, call project_snapshot, and read the resource " +
	"that it names (relaybay://project/{slug}/environments) instead of guessing hosts or contexts. " +
	policy.WorkingRules + " command_check tells you what the guard would say to a command. " +
	"The map says where secrets live and never holds one; do not put one in a proposal. " +
	"The guard is a safety net, not a sandbox: these rules hold even where it says nothing."

// service holds what the handlers share.
type service struct {
	// dir is where the agent was started.
	dir string

	opening sync.Mutex
	node    *node.Node
}

// Serve speaks MCP until its input ends. It serves clients that send initialize and those that do not.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	here, _ := os.Getwd() // a folder that is gone belongs to no project
	s := &service{dir: cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), here)}
	var early sync.WaitGroup
	early.Go(func() { _, _ = s.open(ctx) }) // while the tools are set up; a fault is met again on use
	hooks := &server.Hooks{}
	hooks.AddAfterListResources(s.listResources)
	protocol := server.NewMCPServer("relaybay", version.String(), server.WithInstructions(instructions), server.WithHooks(hooks),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false))
	protocol.AddTools(append(s.agentTools(), s.snapshotTool(), s.proposeTool(), s.checkTool())...)
	protocol.AddResourceTemplate(environmentsTemplate(), s.readEnvironments)

	err := server.NewStdioServer(protocol).Listen(ctx, in, out)
	early.Wait()
	if s.node != nil {
		err = errors.Join(err, s.node.Close())
	}
	return err
}

// open opens the home on first use, so that a fault in it reaches the agent as a message and not as a dead server.
func (s *service) open(ctx context.Context) (*node.Node, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.node != nil {
		return s.node, nil
	}
	dir, err := home.Find()
	if err == nil {
		s.node, err = node.Open(ctx, dir)
	}
	return s.node, err
}

// session gives the session for a project, or for "" that of the agent's folder. On a joined machine it may be the team server's.
func (s *service) session(ctx context.Context, project string, meta *mcp.Meta) (*node.Session, error) {
	here, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	identity := node.ProcessIdentity(store.DoorMCP)
	if meta != nil {
		identity.Session = protocols.Session(meta.AdditionalFields)
	}
	return here.For(ctx, node.Request{Identity: identity, Project: project, Dir: s.dir})
}

// newTool describes a tool that is neither destructive nor open-world, which mcp-go would otherwise assume.
func newTool(name, title, description string, readOnly bool, options ...mcp.ToolOption) mcp.Tool {
	return mcp.NewTool(name, append([]mcp.ToolOption{
		mcp.WithDescription(description), mcp.WithTitleAnnotation(title), mcp.WithReadOnlyHintAnnotation(readOnly),
		mcp.WithIdempotentHintAnnotation(readOnly), mcp.WithDestructiveHintAnnotation(false), mcp.WithOpenWorldHintAnnotation(false),
	}, options...)...)
}

// handle joins a tool to a function of its decoded arguments. An error becomes a result that the model can act on.
// Claude Code shows the model only the structured result, so that must say everything.
func handle[Args, Result any](
	s *service,
	tool mcp.Tool,
	work func(context.Context, *node.Session, Args) (Result, error),
) server.ServerTool {
	call := func(ctx context.Context, request mcp.CallToolRequest) (result Result, err error) {
		var args Args
		if err := decode(request, tool, &args); err != nil {
			return result, err
		}
		session, err := s.session(ctx, request.GetString("project", ""), request.Params.Meta)
		if err != nil {
			return result, err
		}
		return work(ctx, session, args)
	}
	return server.ServerTool{Tool: tool, Handler: func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		// Calls are short, and one that was sent just before the input ended is still answered.
		result, err := call(context.WithoutCancel(ctx), request)
		if err != nil {
			return mcp.NewToolResultError(config.ErrorText(err)), nil
		}
		return mcp.NewToolResultStructuredOnly(result), nil
	}}
}

func decode(request mcp.CallToolRequest, tool mcp.Tool, into any) error {
	given, known := request.GetArguments(), slices.Sorted(maps.Keys(tool.InputSchema.Properties))
	for name := range given {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s was given an unknown argument; %s", tool.Name, config.Suggest(name, known))
		}
	}
	for _, name := range tool.InputSchema.Required {
		if given[name] == nil {
			return fmt.Errorf("%s needs the argument %s", tool.Name, name)
		}
	}
	err := request.BindArguments(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the argument %s has the wrong type; see the tool's schema", wrong.Field)
	}
	return err
}

// shorten keeps a result well under the 50,000 characters past which Claude Code shows only a preview.
func shorten(text string) string {
	const longest = 1000
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
