package lookup

import (
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
)

// Variables that come from an environment cannot be seen, but whatever reads its database from them reaches that environment.
const pulledVariable = "DATABASE_URL"

// WithVariablesOf gives the call with the unseen variables of some environments.
func WithVariablesOf(c *engine.Call, targets []engine.Target) *engine.Call {
	next := c.Step(c.Action)
	if len(targets) > 0 {
		standIn := engine.StandIn(c, targets) + engine.SecretOf(c, targets)
		next.Env = next.Env.With(bash.Value{Name: pulledVariable, Text: standIn, Origin: bash.Origin{Name: c.Name}})
	}
	return next
}

// RunWithVariables follows `VERB [FLAGS] COMMAND` of a platform that hands its variables to a command, and gives their environments.
func RunWithVariables(c *engine.Call) []engine.Target {
	c.SetAction(c.Operand(0))
	c.Args = c.Parse(flags.Grammar{Valued: c.Program.Valued, StopAt: 2}, c.Argv[1:])
	targets := c.Targets()
	WithVariablesOf(c, targets).Start(c.From(1)...)
	return targets
}

// PrintVariables follows the verb by which a platform lists its variables.
func PrintVariables(c *engine.Call) {
	c.ByTable()
	c.Out = VariablesOf(c, c.Targets())
}

// VariablesOf gives the unseen variables of some environments, as a .env file.
func VariablesOf(c *engine.Call, targets []engine.Target) bash.Stream {
	if len(targets) == 0 {
		return bash.Unseen
	}
	secret := engine.SecretOf(c, targets)
	return bash.Text(pulledVariable + "=" + engine.StandIn(c, targets) + secret + "\n" + bash.Hole + secret + "\n")
}

// UnseenSecrets gives the marks of the variables that the program has been handed by WithVariablesOf.
func UnseenSecrets(c *engine.Call) string {
	if pulled := c.Env.Get(pulledVariable); bash.IsStandIn(pulled) {
		return engine.SecretsIn(c, pulled)
	}
	return ""
}

// Carry lets the rest of the command find a file where a copy between two machines has put it.
func Carry(from *engine.Call, file string, to *engine.Call, destination string) {
	content := from.Input(file)
	if parse.IsDotenvName(file) && !from.Exists(file) {
		content = VariablesOf(from, from.PartOf)
	}
	// Whether the destination is a folder cannot be seen on another machine.
	to.Replace(to.Path(path.Join(destination, path.Base(file))), content, false)
	if !strings.HasSuffix(destination, "/") && !strings.HasSuffix(destination, ".") && destination != "" {
		to.Replace(to.Path(destination), content, false)
	}
}
