// Command relaybay-mcp is the agent's MCP server, on standard input and output.
package main

import (
	"context"
	"fmt"
	"os"

	"relaybay/internal/mcpserver"
	"relaybay/internal/version"
)

func main() {
	switch {
	case len(os.Args) == 1:
		if err := mcpserver.Serve(context.Background(), os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, "relaybay-mcp:", err)
			os.Exit(1)
		}
	case os.Args[1] == "--version":
		fmt.Println("relaybay-mcp", version.String())
	default:
		fmt.Fprintln(os.Stderr, "relaybay-mcp: takes no arguments; Claude Code starts it once you have run `relaybay install`")
		os.Exit(2)
	}
}
