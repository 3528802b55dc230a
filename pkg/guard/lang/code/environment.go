package code

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// Setting is an environment variable that a program sets for itself.
type Setting struct {
	Name, Text string
	// IsDefault says that it may leave a value which is already there.
	IsDefault bool
	// IsLate says that the program has by then imported its own modules, or started a command. AfterDotenv says that it has loaded .env.
	IsLate, AfterDotenv bool
}

func isEnvironment(path string) bool {
	return lexicon.Set("os.environ process.env Bun.env Deno.env import.meta.env ENV $_ENV $_SERVER").Has(path)
}

func (r *reader) variable(name string) value {
	if name == "" || strings.Contains(name, hole) {
		return value{}
	}
	if r.uses[name]++; r.uses[name] == 1 {
		r.Variables = append(r.Variables, name)
	}
	v := textOf("${" + name + "}")
	v.given, v.isGiven = r.run.Settings[name]
	v.isGiven = r.knowsArgs && v.isGiven && !strings.Contains(v.given, hole) && !r.noted["set"+name]
	return v
}

// assignedVariable gives the name of the environment variable that the target of an assignment is.
func (r *reader) assignedVariable(start int, target value) (string, bool) {
	name, isVariable := strings.CutPrefix(target.text, "${")
	return strings.TrimSuffix(name, "}"), isVariable && lexicon.In("os environ process Bun ENV $_ENV $_SERVER", r.tokens[start].Text)
}

// setVariable notes a setting. One that follows a look at the variable, or stands in a branch, may depend on what was there.
func (r *reader) setVariable(name string, v value, isDefault bool) {
	r.keep(v)
	r.once("set", name)
	if v.isText && r.spend(1) {
		isDefault = isDefault || r.undecided > 0 || r.uses[name] > 1
		r.Settings = append(r.Settings, Setting{name, v.text, isDefault, r.hasImportedOwn || len(r.Commands) > 0, r.LoadsDotenv})
	}
}

// settingCall follows the calls that set variables.
func (r *reader) settingCall(c call) (value, bool) {
	first, second := c.arguments.at(0), c.arguments.at(1)
	var pairs []item
	switch name := c.callee.name(); {
	case isEnvironment(c.receiver.path) && lexicon.In("update merge!", name):
		pairs = append(pairs, first.items...)
		pairs = append(pairs, c.arguments.items...)
	case c.callee.path == "Object.assign" && isEnvironment(first.path):
		pairs = second.items
	case isEnvironment(c.receiver.path) && lexicon.In("set setdefault", name), name == "stubEnv":
		pairs = []item{{first.text, second}}
	case c.callee.path == "putenv":
		key, text, _ := strings.Cut(first.text, "=")
		pairs = []item{{key, textOf(text)}}
	default:
		return value{}, false
	}
	for _, pair := range pairs {
		if pair.key != "" {
			r.variable(pair.key)
			r.setVariable(pair.key, pair.value, c.callee.name() == "setdefault")
		}
	}
	return either(r.variable(first.text), second), true
}
