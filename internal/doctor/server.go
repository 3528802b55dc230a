package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/internal/version"
)

// checkServer never fails: without the server agents lack the map, but the guard still holds.
func (c *clientExam) checkServer(ctx context.Context) {
	i := slices.IndexFunc(c.inspection.Servers, func(s client.Server) bool { return s.Name == client.ServerName })
	if i < 0 {
		c.add(c.adapter.Name(), Warning, reinstall, "the MCP server is not registered in %s, so agents cannot read the map", adapters.Title(c.adapter))
		return
	}
	entry := c.inspection.Servers[i]
	program, err := c.program(client.Program{File: entry.File, Argv: append([]string{entry.Command}, entry.Args...), Trusted: entry.Trusted},
		client.ServerProgram)
	if err != nil {
		c.add(c.adapter.Name(), Warning, reinstall, "%v", err)
		return
	}
	if !c.Probe || !exists(c.Home.Database()) { // a server that starts would create the store
		return
	}
	if dir := entry.Env[client.HomeVariable]; dir != "" {
		program.env = append(program.env, client.HomeVariable+"="+dir)
	}
	release, err := program.talk(ctx, c.machine.Project, c.sampleProject())
	if err != nil {
		c.add(c.adapter.Name(), Warning, reinstall, "%s does not answer as it should: %v", program.argv[0], err)
		return
	}
	c.add(c.adapter.Name(), OK, "", "%s answers, from %s", program.argv[0], entry.File)
	if release != version.String() {
		c.versionDiffers(client.ServerProgram, release)
	}
}

// talk greets the server, asks for a project if one is named, and gives the server's version.
// The three messages are written out, since linking an MCP client would slow the start of every command.
func (p *program) talk(ctx context.Context, dir, slug string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := p.command(ctx, dir)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return "", err
	}
	defer func() {
		_ = in.Close()
		_ = cmd.Wait() // it has answered or failed by now
	}()
	server := peer{in, json.NewDecoder(out)}
	greeting, err := server.call(1, "initialize",
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"relaybay-doctor","version":"1"}}`)
	if err != nil || slug == "" {
		return greeting.ServerInfo.Version, err
	}
	_, _ = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n") // a failure shows in the next call
	project, _ := json.Marshal(slug)
	snapshot, err := server.call(2, "tools/call", fmt.Sprintf(`{"name":"project_snapshot","arguments":{"project":%s}}`, project))
	if err == nil && snapshot.IsError {
		err = fmt.Errorf("it does not know the project %s", slug)
	}
	return greeting.ServerInfo.Version, err
}

type peer struct {
	requests io.Writer
	replies  *json.Decoder
}

type result struct {
	ServerInfo struct{ Version string }
	IsError    bool
}

func (p peer) call(id int, method, params string) (result, error) {
	_, err := fmt.Fprintf(p.requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
	for err == nil {
		var reply struct {
			ID     int
			Result result
			Error  *struct{ Message string }
		}
		switch err = p.replies.Decode(&reply); {
		case reply.Error != nil:
			err = errors.New(reply.Error.Message)
		case err == nil && reply.ID == id:
			return reply.Result, nil
		}
	}
	return result{}, fmt.Errorf("%s: %w", method, err)
}
