package bash

import "cmp"

// OriginKind says what set a variable.
type OriginKind int

// The kinds of origin.
const (
	// Assigned is set by the command, one of its scripts, or a program's own settings.
	Assigned OriginKind = iota
	// Inherited comes from the hook's own process.
	Inherited
	// Loaded comes from a file of variables, such as .env.
	Loaded
	// Automatic is set by a runner of its own accord, such as npm_package_name. It aims only a program that reads it by name.
	Automatic
)

// Origin is where a variable was set. The zero value is the command itself.
type Origin struct {
	Kind OriginKind
	// Name is the file, script or program.
	Name string
}

// String names the origin in a message.
func (o Origin) String() string {
	if o.Kind == Inherited {
		return "the inherited environment"
	}
	return cmp.Or(o.Name, "the command")
}

// isOwn reports whether the command has chosen to pass the variable on.
func (o Origin) isOwn() bool { return o.Kind != Inherited && o.Kind != Automatic }
