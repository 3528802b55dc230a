package testkit

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"testing"
)

// MCP is a running relaybay-mcp. It is spoken to one request at a time.
type MCP struct {
	t      testing.TB
	in     io.Writer
	out    *bufio.Reader
	lastID int
	// meta goes with every request of a client that does not send initialize.
	meta map[string]any
}

// MCP starts the server and speaks to it as Claude Code does, with no initialize. Env holds extra NAME=value variables.
func (s *Sandbox) MCP(env ...string) *MCP {
	s.T.Helper()
	cmd := s.Command("relaybay-mcp")
	cmd.Env = slices.Concat(cmd.Env, env)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	Must(s.T, errors.Join(inErr, outErr, cmd.Start()))
	s.T.Cleanup(func() {
		if err := errors.Join(in.Close(), cmd.Wait()); err != nil {
			s.T.Errorf("relaybay-mcp did not end cleanly with its input: %v", err)
		}
	})
	return &MCP{t: s.T, in: in, out: bufio.NewReader(out), meta: map[string]any{
		"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
		"io.modelcontextprotocol/clientInfo":         map[string]string{"name": "test", "version": "1"},
		"io.modelcontextprotocol/clientCapabilities": struct{}{},
	}}
}

// Initialize makes this a client of the older kind, and gives the server's answer.
func (m *MCP) Initialize() json.RawMessage {
	m.t.Helper()
	m.meta = nil
	result, err := m.Request("initialize", map[string]any{
		"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "test", "version": "1"},
	})
	Must(m.t, err)
	_, err = fmt.Fprintln(m.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	Must(m.t, err)
	return result
}

// Request sends a request and gives its result, or its JSON-RPC error.
func (m *MCP) Request(method string, params map[string]any) (json.RawMessage, error) {
	all := map[string]any{}
	maps.Copy(all, params)
	if m.meta != nil {
		all["_meta"] = m.meta
	}
	m.lastID++
	if err := json.NewEncoder(m.in).Encode(map[string]any{"jsonrpc": "2.0", "id": m.lastID, "method": method, "params": all}); err != nil {
		return nil, err
	}
	var response struct {
		ID     int
		Result json.RawMessage
		Error  *struct{ Message string }
	}
	line, err := m.out.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &response) != nil || response.ID != m.lastID {
		return nil, errors.Join(fmt.Errorf("expected the response to request %d, got %q", m.lastID, line), err)
	}
	if response.Error != nil {
		return nil, errors.New(response.Error.Message)
	}
	return response.Result, nil
}

// Try calls a tool and gives what the model would see: the structured result as JSON, or the text of an error.
func (m *MCP) Try(tool string, args map[string]any) (string, error) {
	raw, err := m.Request("tools/call", map[string]any{"name": tool, "arguments": args})
	if err != nil {
		return "", err
	}
	var result struct {
		IsError           bool
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
	}
	if err := json.Unmarshal(raw, &result); err != nil {
		return "", err
	}
	if result.IsError {
		return "", errors.New(result.Content[0].Text)
	}
	return string(result.StructuredContent), nil
}

// Call is Try for a call that must succeed.
func (m *MCP) Call(tool string, args map[string]any) string {
	m.t.Helper()
	result, err := m.Try(tool, args)
	Must(m.t, err)
	return result
}
