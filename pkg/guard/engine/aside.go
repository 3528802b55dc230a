package engine

import (
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
)

// Aside gives a copy of the call in which a model can try out where a value leads, without that counting as its target.
func Aside(c *Call) *Call {
	aside := WithoutArguments(c)
	aside.account = &account{}
	return aside
}

// WithoutArguments gives the call as a library inside the program sees it, which takes nothing from the command line.
func WithoutArguments(c *Call) *Call {
	inner := *c
	inner.Args, inner.Argv = flags.Args{Dash: -1}, c.Argv[:min(len(c.Argv), 1)]
	return &inner
}

// Variables lists all that the program's environment holds, the inherited variables too, where keep passes their text.
func Variables(c *Call, keep func(name, text string) bool) []bash.Value {
	values := c.Env.Added(keep)
	if c.Away {
		return values
	}
	for _, assignment := range c.on.host.Environ() {
		if name, text, _ := strings.Cut(assignment, "="); keep(name, text) {
			if value, set := c.Env.Lookup(name); set && value.Origin.Kind == bash.Inherited {
				values = append(values, value)
			}
		}
	}
	return values
}
