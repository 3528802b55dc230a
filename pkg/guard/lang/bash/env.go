package bash

import (
	"cmp"
	"slices"
)

// Value is a variable, and where it was set.
type Value struct {
	Name, Text string
	Origin     Origin
}

type kind int8

const (
	scalar kind = iota
	indexed
	associative
	nameRef // Str names another variable
)

// content is what a variable holds: by its kind, in Str, List or Map.
type content struct {
	Set, Exported bool
	Kind          kind
	Str           string
	List          []string
	Map           map[string]string
}

func textContent(text string) content { return content{Set: true, Str: text} }

// String gives the value without a subscript, which of an array is its first item.
func (c content) String() string {
	if c.Kind == indexed && len(c.List) > 0 {
		return c.List[0]
	}
	return c.Str
}

type variable struct {
	content
	origin Origin
}

func exported(text string, origin Origin) variable {
	return variable{content{Set: true, Exported: true, Str: text}, origin}
}

// Env is the environment of a process. It is never changed: With and Without give a new one. Nil is empty.
type Env struct {
	parent *Env
	vars   map[string]variable
	// few takes the place of vars for a short list, as each package's script gets. The last of a name counts.
	few     []Value
	inherit func(name string) (string, bool)
}

const maxFew = 8

// Inherit gives the environment that lookup describes.
func Inherit(lookup func(name string) (string, bool)) *Env { return &Env{inherit: lookup} }

// Lookup finds an exported variable.
func (e *Env) Lookup(name string) (Value, bool) {
	for ; e != nil; e = e.parent {
		if e.vars != nil { // most layers have none, and even a miss copies a variable
			if v, found := e.vars[name]; found && v.Set && v.Exported {
				return Value{name, v.Str, v.origin}, true
			} else if found {
				break
			}
		}
		for i := len(e.few) - 1; i >= 0; i-- {
			if e.few[i].Name == name {
				return e.few[i], true
			}
		}
		if e.inherit != nil {
			text, found := e.inherit(name)
			return Value{name, text, Origin{Kind: Inherited}}, found
		}
	}
	return Value{}, false
}

// Get gives an exported variable's text, or "".
func (e *Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value.Text
}

// With adds variables over the ones that are there.
func (e *Env) With(values ...Value) *Env {
	if len(values) == 0 {
		return e
	}
	if len(values) <= maxFew {
		return &Env{parent: e, few: slices.Clone(values)}
	}
	vars := make(map[string]variable, len(values))
	for _, value := range values {
		vars[value.Name] = exported(value.Text, value.Origin)
	}
	return &Env{parent: e, vars: vars}
}

// Beneath adds only the variables that are not set yet, as dotenv loaders do.
func (e *Env) Beneath(values ...Value) *Env {
	return e.With(slices.DeleteFunc(slices.Clone(values), func(value Value) bool {
		_, set := e.Lookup(value.Name)
		return set
	})...)
}

// Without removes a variable.
func (e *Env) Without(name string) *Env {
	return &Env{parent: e, vars: map[string]variable{name: {}}}
}

// Own lists, by name, the variables that the command itself passes on, as opposed to inherited and automatic ones.
func (e *Env) Own() []Value { return e.where(func(v Value) bool { return v.Origin.isOwn() }) }

// Added lists, by name, the variables that are not inherited and that keep passes.
func (e *Env) Added(keep func(name, text string) bool) []Value {
	return e.where(func(v Value) bool { return v.Origin.Kind != Inherited && keep(v.Name, v.Text) })
}

func (e *Env) where(isWanted func(Value) bool) []Value {
	var own []Value
	consider := func(value Value) {
		if len(value.Text) < 2 || !isWanted(value) {
			return
		}
		if inForce, _ := e.Lookup(value.Name); inForce == value {
			own = append(own, value)
		}
	}
	for layer := e; layer != nil; layer = layer.parent {
		for name, v := range layer.vars {
			if v.Exported {
				consider(Value{name, v.Str, v.origin})
			}
		}
		for _, value := range layer.few {
			consider(value)
		}
	}
	slices.SortFunc(own, func(a, b Value) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(own)
}
