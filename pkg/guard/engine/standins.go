package engine

import (
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/bash"
)

var secretsHome = Found{Before: "is given ", After: ", where that environment's secret lives"}

// StandIn gives a value that stands for an unseen address of some environments.
func StandIn(c *Call, targets []Target) string { return c.on.standIn(targets) }

func (t *Trace) standIn(targets []Target) string {
	name := strconv.Itoa(len(t.standIns))
	remember(&t.standIns, name, targets)
	return bash.StandInMark + name + bash.StandInMark
}

// StandsFor gives the environments that a value stands in for, or that keep their secret in the variable which it comes from.
func StandsFor(c *Call, found Found) []Target {
	if rest, marked := strings.CutPrefix(found.Text, bash.StandInMark); marked {
		name, _, _ := strings.Cut(rest, bash.StandInMark)
		return c.on.standIns[name]
	}
	return secretsHome.Targets(c.on.byValue[found.Text])
}

// VariableOrListed gives a variable that a program names. One that is not set here may still be an environment's listed one.
func VariableOrListed(c *Call, name string) Found {
	return First(c.Variable(name), Found{Text: c.on.Absent(c.Dir, name)})
}
