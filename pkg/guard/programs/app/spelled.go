package app

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
)

// A compiled program is not evaluated. Its first files may still spell out a command, or the one place that it works on.

// spelledFiles is how many of a program's files are looked through.
const spelledFiles = 4

// followSpelled follows the commands that a Go or Rust program spells out, and gives the environments at its one address.
func followSpelled(c *engine.Call, files, args []string) []engine.Target {
	var addresses []string
	for _, file := range files[:min(len(files), spelledFiles)] {
		text, _ := c.ReadFile(file)
		module := imports.Module{File: file, Text: text}
		// A program with arguments mostly picks among its commands by them.
		if commands := module.Commands(); len(args) == 0 || engine.SaysItShips(subcommandOf(args)) {
			for _, words := range commands {
				c.Step(c.Action).Shell(bash.Join(words))
			}
		}
		sends := slices.ContainsFunc([]string{"http.Post", "http.MethodPost", "http.MethodPut", "http.MethodDelete", ".post("}, func(call string) bool {
			return strings.Contains(text, call)
		}) && !strings.Contains(text, "Listen") && !strings.Contains(text, "Router")
		for _, address := range module.Addresses() {
			if parse.IsURL(address) && (kindOf("", address) == databaseAddress || sends) && !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	if len(addresses) != 1 || slices.ContainsFunc(args, parse.IsURL) {
		return nil
	}
	return database.DSN(engine.Found{Text: addresses[0], After: ", named in its code"}).Reaches(c)
}
