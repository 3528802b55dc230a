package recipe

import (
	"slices"
	"strings"
)

// makeScope holds the global variables, or those of a target, a call or a loop over those outside it.
type makeScope struct {
	variables map[string]makeVariable
	outer     *makeScope
}

type makeVariable struct {
	// origin is what $(origin) gives.
	value, origin    string
	simple, exported bool
}

type makeAssignment struct {
	name, operator, value    string
	export, override, define bool
}

func parseAssignment(line string) (a makeAssignment, ok bool) {
	for {
		word, rest := cutWord(line)
		if word != "export" && word != "override" && word != "private" && word != "define" || rest == "" ||
			strings.ContainsAny(rest[:1], "=:?+") {
			break
		}
		a.export, a.override, a.define = a.export || word == "export", a.override || word == "override", a.define || word == "define"
		line = rest
	}
	if a.define && !strings.Contains(line, "=") {
		line += "="
	}
	equals := indexOutside(line, "=")
	if equals < 0 {
		return a, false
	}
	name := strings.TrimRight(line[:equals], ":?+!")
	a.name, a.operator, a.value = strings.TrimSpace(name), line[len(name):equals+1], strings.TrimLeft(line[equals+1:], " \t")
	return a, indexOutside(a.name, ": \t") < 0
}

func (m *makefile) assign(a makeAssignment) {
	name := strings.TrimSpace(m.expand(a.name))
	old, defined := m.lookup(name)
	if a.export && m.scope.outer == nil {
		m.exported[name] = true
	}
	if (old.origin == "command line" || old.origin == "override") && !a.override {
		return
	}
	variable := makeVariable{value: a.value, origin: "file", exported: a.export || old.exported}
	switch a.operator {
	case "?=":
		if defined {
			variable.value, variable.simple = old.value, old.simple
		}
	case "+=":
		variable.simple = old.simple
		if old.simple {
			variable.value = m.expand(a.value)
		}
		if old.value != "" {
			variable.value = m.charged(old.value) + " " + variable.value
		}
	case "!=":
		variable.value, variable.simple = m.shell(m.expand(a.value)), true
	case ":=", "::=", ":::=":
		variable.value, variable.simple = m.expand(a.value), true
	}
	if a.override {
		variable.origin = "override"
	}
	m.scope.variables[name] = variable
}

// shell stands for the output of a command. One that runs while the makefile is read is a step, whatever the goal.
func (m *makefile) shell(command string) string {
	if !m.building {
		m.add(Step{Name: "$(shell)", Script: command, Dir: m.dir})
	}
	return m.outputOf(command)
}

func (m *makefile) lookup(name string) (makeVariable, bool) {
	for scope := m.scope; scope != nil; scope = scope.outer {
		if variable, ok := scope.variables[name]; ok {
			return variable, true
		}
	}
	if value := m.getenv(name); value != "" {
		return makeVariable{value: value, origin: "environment", simple: true}, true
	}
	return makeVariable{origin: "undefined"}, false
}

// pushScope opens a scope, and gives what closes it.
func (m *makefile) pushScope() (pop func()) {
	m.scope = &makeScope{variables: map[string]makeVariable{}, outer: m.scope}
	return func() { m.scope = m.scope.outer }
}

func (m *makefile) bind(name, value string) {
	m.scope.variables[name] = makeVariable{value: value, simple: true, origin: "automatic"}
}

func (m *makefile) value(name string) string {
	if len(name) == 2 && strings.Contains("@*<^", name[:1]) {
		if name[1] == 'D' {
			return strings.TrimSuffix(m.fileNames("dir", m.value(name[:1])), "/")
		}
		return m.fileNames("notdir", m.value(name[:1]))
	}
	variable, _ := m.lookup(name)
	if variable.simple {
		return m.charged(variable.value)
	}
	if slices.Contains(m.expanding, name) {
		return ""
	}
	m.expanding = append(m.expanding, name)
	defer func() { m.expanding = m.expanding[:len(m.expanding)-1] }()
	return m.expand(variable.value)
}

func (m *makefile) expand(text string) string {
	text = m.charged(text)
	if !strings.Contains(text, "$") {
		return text
	}
	if !m.enter() {
		return ""
	}
	defer m.leave()
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		out.WriteString(before)
		if rest == "" {
			return out.String()
		}
		end := 0
		switch rest[0] {
		case '$':
			out.WriteByte('$')
		case '(', '{':
			end = closer(rest)
			out.WriteString(m.charged(m.reference(rest[1:end])))
		default:
			out.WriteString(m.value(rest[:1]))
		}
		text = rest[min(end+1, len(rest)):]
	}
}

// reference expands what stands inside $(...): a function, a substitution or a variable.
func (m *makefile) reference(inside string) string {
	if name, arguments := cutWord(inside); name != inside && !strings.ContainsAny(name, "$:") {
		return m.function(name, arguments)
	}
	name, substitution, _ := strings.Cut(m.expand(inside), ":")
	from, to, substitutes := strings.Cut(substitution, "=")
	if !substitutes {
		return m.value(name)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return m.substitute(from, to, m.value(name))
}
