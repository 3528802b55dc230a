package mcpserver

import "github.com/mark3labs/mcp-go/server"

func (s *service) agentTools() []server.ServerTool { return nil }
