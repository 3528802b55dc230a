// Command relaybay-hook is run by a coding agent's client on every tool call. It reads the call on standard input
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
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/hook"
	_ "relaybay/internal/hook/warmstart" // a faster start
	"relaybay/internal/version"
)

const usage = `Usage: relaybay-hook [--client claude|codex|gemini|copilot|opencode|cursor] [--home FOLDER]

A coding agent runs relaybay-hook on every tool call. Set it up with ` + "`relaybay install`" + `,
and see what it makes of a command with ` + "`relaybay check -- COMMAND`."

func main() {
	switch {
	case slices.Contains(os.Args, "--version"):
		fmt.Println("relaybay-hook", version.String())
	case slices.Contains(os.Args, "--help") || slices.Contains(os.Args, "-h"):
		fmt.Println(usage)
	default:
		if folder := flagValue("--home"); folder != "" {
			_ = os.Setenv(client.HomeVariable, folder) // an argument holds nothing that a variable cannot
		}
		hook.Main(strings.ToLower(flagValue("--client")))
	}
}

// flagValue passes over whatever it does not know, since a stray argument in the settings must not switch the guard off.
func flagValue(name string) string {
	for i, argument := range os.Args {
		if value, found := strings.CutPrefix(argument, name+"="); found {
			return value
		}
		if argument == name && i+1 < len(os.Args) {
			return os.Args[i+1]
		}
	}
	return ""
}
