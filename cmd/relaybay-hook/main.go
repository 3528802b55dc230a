// Command relaybay-hook is run by Claude Code on every tool call. It reads the call on standard input
// and answers on standard output, or stays silent.
//
// The settings below switch off start-up work that the runtime does for programs which live longer than this one.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"fmt"
	"os"

	"relaybay/internal/hook"
	"relaybay/internal/version"
)

func main() {
	switch {
	case len(os.Args) == 1:
		hook.Main()
	case os.Args[1] == "--version":
		fmt.Println("relaybay-hook", version.String())
	case os.Args[1] == "--help" || os.Args[1] == "-h":
		fmt.Println("Claude Code runs relaybay-hook on every tool call. Set it up with `relaybay install`,\n" +
			"and see what it makes of a command with `relaybay check -- COMMAND`.")
	default:
		hook.Main() // a stray argument in the settings must not switch the guard off
	}
}
