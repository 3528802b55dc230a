// Command writeplugin writes the files of the Claude Code plugin for `make dist`, from the same entries that an install writes.
package main

import (
	"fmt"
	"os"

	"relaybay/internal/client/claude"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: writeplugin FOLDER VERSION")
		os.Exit(2)
	}
	if err := claude.WriteMarketplace(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "writeplugin:", err)
		os.Exit(1)
	}
}
