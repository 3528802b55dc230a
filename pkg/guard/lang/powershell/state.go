package powershell

import (
	"strings"

	"relaybay/pkg/guard/lang/bash"
)

// flow says why the statements that follow do not run, if they do not.
type flow uint8

const (
	running flow = iota
	leftLoop
	returned
	exited
)

// state is what statements change. Nothing that it points at is ever changed, so a branch copies it by assignment.
type state struct {
	dir       string
	env       *bash.Env
	variables *binding
	// pushed holds the folders of Push-Location.
	pushed *binding
	flow   flow
}

// binding is a list of names with values, the newest first.
type binding struct {
	name  string
	value value
	older *binding
	// isShared says that it outlives the function that made it, as $script:name does.
	isShared bool
}

// environmentName gives NAME for env:NAME and Env:\NAME.
func environmentName(name string) (string, bool) {
	drive, rest, _ := strings.Cut(name, ":")
	return strings.TrimLeft(rest, `\/`), strings.EqualFold(drive, "env")
}

func (r *runner) get(name string) value {
	if name, isEnvironment := environmentName(name); isEnvironment {
		return r.getEnvironment(name)
	}
	name = strings.ToLower(name[strings.IndexByte(name, ':')+1:])
	for b := r.variables; b != nil && r.spend(1); b = b.older {
		if b.name == name {
			return b.value
		}
	}
	switch name {
	case "true", "false":
		return truth(name == "true")
	case "null":
		return value{}
	case "home":
		return r.getEnvironment("USERPROFILE")
	case "pwd":
		return textOf(r.dir)
	case "psitem":
		return r.get("_")
	}
	return unknown()
}

// getEnvironment also tries the name in capitals, since Windows ignores their case.
func (r *runner) getEnvironment(name string) value {
	upper := strings.ToUpper(name)
	for _, spelling := range [...]string{name, upper} {
		if variable, isSet := r.env.Lookup(spelling); isSet {
			r.process.Expanded = append(r.process.Expanded, variable)
			return textOf(variable.Text)
		}
	}
	if upper == "USERPROFILE" {
		return textOf(r.env.Get("HOME"))
	}
	if standIn := r.process.Machine.Absent(r.dir, upper); standIn != "" {
		return textOf(standIn)
	}
	return value{}
}

func (r *runner) set(name string, v value) {
	if name, isEnvironment := environmentName(name); isEnvironment {
		r.setEnvironment(name, v.String())
		return
	}
	scope, bare, isScoped := strings.Cut(strings.ToLower(name), ":")
	if !isScoped {
		bare = scope
	}
	r.variables = &binding{bare, v, r.variables, isScoped && (scope == "script" || scope == "global")}
}

func (r *runner) setEnvironment(name, text string) {
	r.spend(stepCost * stepCost) // every later look-up passes it
	upper := strings.ToUpper(name)
	if text == "" {
		r.env = r.env.Without(name).Without(upper)
		return
	}
	r.env = r.env.With(bash.Value{Name: name, Text: text}, bash.Value{Name: upper, Text: text})
}

// scoped runs body in a scope of its own, unless the call is dotted. The folder and $env: belong to the process, and stay changed.
func (r *runner) scoped(c call, body func()) {
	outer, before := r.variables, len(r.others)
	body()
	r.resume(returned)
	if c.isDotted {
		return
	}
	r.variables = sharedAbove(r.variables, outer)
	for i := before; i < len(r.others); i++ {
		r.others[i].variables = sharedAbove(r.others[i].variables, outer)
	}
}

// sharedAbove gives outer with the shared bindings that inner has added to it.
func sharedAbove(inner, outer *binding) *binding {
	for ; inner != outer && inner != nil; inner = inner.older {
		if inner.isShared {
			return &binding{inner.name, inner.value, sharedAbove(inner.older, outer), true}
		}
	}
	return outer
}

// merged gives a with the variables unknown in which b differs from it.
func (r *runner) merged(a, b *binding) *binding {
	values := func(list *binding) map[string]value {
		byName := map[string]value{}
		for ; list != nil && r.spend(stepCost); list = list.older {
			if _, isHidden := byName[list.name]; !isHidden {
				byName[list.name] = list.value
			}
		}
		return byName
	}
	first, second := values(a), values(b)
	for _, side := range [...]map[string]value{first, second} {
		for name := range side {
			if first[name].json() != second[name].json() {
				a = &binding{name: name, value: unknown(), older: a}
			}
		}
	}
	return a
}

// resume lets the states that have stopped for this reason, or a lesser one, run on.
func (r *runner) resume(reason flow) {
	if r.flow <= reason {
		r.flow = running
	}
	for i := range r.others {
		if r.others[i].flow <= reason {
			r.others[i].flow = running
		}
	}
}

// captured runs body, and gives what it outputs instead of passing that on.
func (r *runner) captured(body func()) []value {
	outer := r.output
	r.output = nil
	body()
	inner := r.output
	r.output = outer
	return inner
}

func (r *runner) emit(values ...value) {
	if r.spend(stepCost * len(values)) {
		r.output = append(r.output, values...)
	}
}
