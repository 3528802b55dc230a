package app

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/parse"
)

// sessions follows the commands of the one environment of tox, or session of nox, that a call names. Any other call runs the tests.
func sessions(c *engine.Call) {
	own := c.Parse(flags.Grammar{Valued: "-e -s --session"}, c.Argv[1:])
	name := own.Value("-e -s --session")
	var commands []string
	switch {
	case name == "" || strings.ContainsAny(name, ", ") || slices.ContainsFunc(own.Operands, func(word string) bool { return word != "run" }):
	case c.Name == "nox":
		text, _ := c.ScriptText("noxfile.py")
		program, _ := code.Tasks(PythonRun(c, c.Path("noxfile.py"), text, []string{name}), nil)
		commands = program.Commands
	default:
		text, _ := c.ReadFile("tox.ini")
		_, section, _ := strings.Cut(text, "[testenv:"+name+"]")
		section, _, _ = strings.Cut(section, "\n[")
		for line := range strings.Lines(parse.FirstGroup(`(?m)^commands[ \t]*=(.*(?:\n[ \t].*)*)`, section)) {
			if line = strings.TrimLeft(strings.ReplaceAll(line, "{posargs}", ""), "- \t"); strings.TrimSpace(line) != "" {
				commands = append(commands, line)
			}
		}
	}
	if len(commands) == 0 || slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(command, "{") }) {
		RunTests(c)
		return
	}
	c.Offline()
	c.TakesText()
	runCommands(c, name, nil, commands)
}
