package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/toolconfig"
)

// Found is a value that aims a program, and the words that go around the name which it matches in a message.
// The value itself never reaches a message: only the registered name does.
type Found struct {
	Text          string
	Before, After string
	// Origin says where it was set, if it is a variable.
	Origin bash.Origin
}

// Target is an environment that a call is aimed at.
type Target struct {
	reach.Name
	// How continues a sentence about the call: "would run on acme-prod, the current kube context".
	How string
}

// Targets explains names by where the value was found.
func (f Found) Targets(names []reach.Name) []Target {
	var targets []Target
	for _, name := range names {
		targets = append(targets, Target{name, cmp.Or(f.Before, "would run on ") + name.Name + f.After})
	}
	return targets
}

// With gives another value that was found in the same way.
func (f Found) With(text string) Found {
	f.Text = text
	return f
}

// First gives the first value that is not empty.
func First(candidates ...Found) Found {
	for _, found := range candidates {
		if found.Text != "" {
			return found
		}
	}
	return Found{}
}

// Given is a word of the command. If a variable from outside the command went into it, the message says which.
func (c *Call) Given(word string) Found {
	for _, value := range c.process.Expanded {
		outside := value.Origin.Kind == bash.Inherited || value.Origin.Kind == bash.Loaded
		if outside && len(value.Text) > 3 && strings.Contains(word, value.Text) {
			return fromVariable("is given ", value).With(word)
		}
	}
	return Found{Text: word}
}

// Flag is the value of the last of the named flags. One that an unset variable has left empty cannot be known,
// since the agent's shell has variables that the hook lacks.
func (c *Call) Flag(names string) Found {
	for _, flag := range slices.Backward(c.Flags) {
		if lexicon.In(names, flag.Name) {
			if flag.HasValue && flag.Value == "" && c.process.MetUnset {
				return Found{Text: bash.Hole}
			}
			return c.Given(flag.Value)
		}
	}
	return Found{}
}

// Selected is what an earlier command has selected.
func (c *Call) Selected(what string) Found { return c.on.selections[what] }

func fromVariable(how string, value bash.Value) Found {
	return Found{Text: value.Text, Origin: value.Origin, Before: how + value.Name + " from " + value.Origin.String() + ", which names "}
}

// FromVariable is the value of a variable that a program reads.
func FromVariable(value bash.Value) Found { return fromVariable("reads ", value) }

// Variable is the first of the named variables that the program's environment has.
func (c *Call) Variable(names string) Found {
	for name := range strings.FieldsSeq(names) {
		if value, _ := c.Env.Lookup(name); value.Text != "" {
			return FromVariable(value)
		}
	}
	return Found{}
}

// FromFile is a value that was read in a file.
func FromFile(file, text string) Found {
	return Found{Text: text, Before: "reads " + path.Base(file) + ", which names "}
}

// InFile is the value at a dotted key of the nearest of the named files, or with no key all its text.
func (c *Call) InFile(names, key string) Found {
	file, text, found := toolconfig.FindUpward(c, c.Dir, strings.Fields(names)...)
	if !found {
		return Found{}
	}
	if key != "" {
		document := toolconfig.ParseDocument(file, text)
		if !document.Exists() && strings.Contains(text, key[strings.LastIndex(key, ".")+1:]) {
			return FromFile(file, bash.Hole) // it holds the key, in a form that cannot be read
		}
		text = document.Get(strings.Split(key, ".")...).Text()
	}
	return FromFile(file, strings.TrimSpace(text))
}

// Dotenv gives the variables of a file of them.
func (c *Call) Dotenv(file string) []bash.Value {
	text, readable := c.ReadFile(file)
	if !readable {
		return nil
	}
	if !c.Away {
		c.on.usesFile(c.Path(file))
	}
	parsed := Memo(c, "dotenv", func() map[string][]toolconfig.Variable { return map[string][]toolconfig.Variable{} })
	variables, isParsed := parsed[text]
	if !isParsed {
		if variables = toolconfig.ParseDotenv(text, c.Env.Get); !strings.Contains(text, "$") { // a reference depends on who loads it
			parsed[text] = variables
		}
	}
	values := make([]bash.Value, len(variables))
	for i, v := range variables {
		values[i] = bash.Value{Name: v.Name, Text: v.Value, Origin: bash.Origin{Kind: bash.Loaded, Name: path.Base(file)}}
	}
	return values
}

// Load puts files of variables beneath the environment, as dotenv loaders do. An earlier file wins.
func (c *Call) Load(files ...string) {
	for _, file := range files {
		c.Env = c.Env.Beneath(c.Dotenv(file)...)
	}
}

// LoadConfigured loads the file that Node's dotenv has been pointed at, if one of the texts brings in dotenv/config.
func LoadConfigured(c *Call, texts ...string) {
	if file := c.Env.Get("DOTENV_CONFIG_PATH"); file != "" && strings.Contains(strings.Join(texts, " "), "dotenv/config") {
		c.Load(file)
	}
}

// LoadNearest loads the named files from the nearest folder that has any, up to the project's top.
// A preloaded dotenv/config comes before them.
func (c *Call) LoadNearest(names ...string) {
	LoadConfigured(c, append([]string{c.Env.Get("NODE_OPTIONS")}, c.Argv...)...)
	_, top := c.Map().Project()
	for dir := range toolconfig.Upward(c.Dir) {
		if _, _, found := toolconfig.FindIn(c, dir, names...); found {
			for _, name := range c.WithoutMissing(dir, names) {
				c.Load(path.Join(dir, name))
			}
			return
		}
		if dir == top || top == "" {
			return
		}
	}
}

// Set adds NAME=value words to the environment, and gives the words from the first other one on.
func (c *Call) Set(words []string) []string {
	var values []bash.Value
	for ; len(words) > 0; words = words[1:] {
		name, text, assigns := strings.Cut(words[0], "=")
		if !assigns || name == "" || strings.ContainsAny(name, " /-:") {
			break
		}
		values = append(values, bash.Value{Name: name, Text: text})
	}
	c.Env = c.Env.With(values...)
	return words
}
