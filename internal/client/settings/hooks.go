package settings

import (
	"cmp"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"

	"relaybay/internal/client"
)

// HookTimeout is in seconds, and well past the hook's own deadline.
const HookTimeout = 10

// Entry is a hook as the clients' files describe it. Each client knows only some of the fields.
type Entry struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`
	Command string `json:"command,omitempty"`
	// Bash and Exec stand for Command in entries that people write for Copilot.
	Bash string `json:"bash,omitempty"`
	Exec string `json:"exec,omitempty"`
	// Args, even empty, has the hook run directly. Without it a shell comes between.
	Args       []string `json:"args,omitzero"`
	Matcher    string   `json:"matcher,omitempty"`
	Timeout    float64  `json:"timeout,omitempty"`
	TimeoutSec float64  `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
	// If and Async are never installed: either one keeps a hook from stopping a call.
	If    string `json:"if,omitempty"`
	Async bool   `json:"async,omitempty"`
}

// Hook is an entry for an event. Its matcher may be that of its group.
type Hook struct {
	Event string
	Entry
}

// Installed is one of relaybay's hooks as a file holds it.
type Installed struct {
	Hook
	File string
	// Position is the entry's index in its event's list, or that of its group and then its own.
	Position []string
	path     []string
}

// Hooks lists relaybay's entries and nobody else's.
func (f *File) Hooks() []Installed {
	var found []Installed
	add := func(event string, group, path []string, position ...string) {
		hook := Installed{Hook: Hook{Event: event}, File: f.Path, Position: position, path: path}
		f.Decode(&hook.Entry, path...) // a mistyped field costs only that field
		if slices.ContainsFunc(hook.words(), isHookProgram) {
			f.Decode(&hook.Matcher, append(group, "matcher")...)
			found = append(found, hook)
		}
	}
	for _, event := range items(f.find("hooks")) {
		for _, member := range items(event.value) {
			group := []string{"hooks", event.key, member.key}
			add(event.key, group, group, member.key)
			for _, entry := range items(f.find(append(group, "hooks")...)) {
				add(event.key, group, append(group, "hooks", entry.key), member.key, entry.key)
			}
		}
	}
	return found
}

// Hooks is the part of a JSON file that runs the hook.
type Hooks struct {
	Wanted []Hook
	// Flat says that an event lists entries, and not groups of them under a matcher.
	Flat bool
}

func (h Hooks) isIn(f *File, _ *receipt) bool { return len(f.Hooks()) > 0 }

// add leaves alone each entry that is as wanted, since a client may tie its trust to an entry's place.
func (h Hooks) add(f *File, _ *receipt) error {
	missing := slices.Clone(h.Wanted)
	var unwanted []Installed
	for _, have := range f.Hooks() {
		if i := slices.IndexFunc(missing, func(want Hook) bool { return reflect.DeepEqual(want, have.Hook) }); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else {
			unwanted = append(unwanted, have)
		}
	}
	f.removeHooks(unwanted)
	for _, hook := range missing {
		if err := f.push([]string{"hooks", hook.Event}, h.member(hook.Entry)); err != nil {
			return err
		}
	}
	return nil
}

func (h Hooks) member(entry Entry) any {
	if h.Flat {
		return entry
	}
	matcher := entry.Matcher
	entry.Matcher = ""
	return struct {
		Matcher string  `json:"matcher,omitempty"`
		Hooks   []Entry `json:"hooks"`
	}{matcher, []Entry{entry}}
}

func (h Hooks) remove(f *File, _ *receipt) error {
	f.removeHooks(f.Hooks())
	return nil
}

// removeHooks goes from the last, so that the paths of the others hold.
func (f *File) removeHooks(hooks []Installed) {
	for _, hook := range slices.Backward(hooks) {
		path := hook.path
		if len(hook.Position) == 2 && len(items(f.find(path[:4]...))) == 1 {
			path = path[:3] // the whole group, with its matcher
		}
		f.remove(path...)
	}
}

// Sees reports whether the client would run the hook, and wait for it, on every call of a tool.
func (e *Entry) Sees(tool string) bool {
	if e.If != "" || e.Async {
		return false
	}
	if e.Matcher == "" || e.Matcher == "*" {
		return true
	}
	if !strings.ContainsAny(e.Matcher, `.*+?^$()[]\`) {
		names := strings.FieldsFunc(e.Matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
		return slices.Contains(names, tool) || tool == "Monitor" && slices.Contains(names, "Bash")
	}
	matched, _ := regexp.MatchString(e.Matcher, tool)
	return matched
}

// words splits a line for the shell, as people write it by hand and as clients take it that know no args.
func (e *Entry) words() []string {
	line := cmp.Or(e.Command, e.Bash, e.Exec)
	if e.Args != nil || e.Exec != "" {
		return append([]string{line}, e.Args...)
	}
	if strings.HasPrefix(line, powerShellCall) {
		line = strings.ReplaceAll(line, powerShellApostrophe, shellApostrophe)
	}
	words, err := shlex.Split(line)
	if err != nil || !slices.ContainsFunc(words, isHookProgram) {
		return []string{line}
	}
	for i, word := range words {
		if strings.Contains(line, "'"+word+"'") {
			continue
		}
		if rest, inHome := strings.CutPrefix(word, "~/"); inHome {
			word = "$HOME/" + rest
		}
		words[i] = os.ExpandEnv(word)
	}
	return words
}

// Argv gives the hook's program and its arguments, without what Setup.Line puts around them.
func (e *Entry) Argv() []string {
	words := e.words()
	for rest := words; len(rest) > 0; {
		end := slices.Index(rest, "||")
		if end < 0 {
			end = len(rest)
		}
		if command := slices.DeleteFunc(slices.Clone(rest[:end]), func(word string) bool { return word == "&" }); len(command) > 0 &&
			isHookProgram(command[0]) {
			return command
		}
		rest = rest[min(end+1, len(rest)):]
	}
	return words
}

func isHookProgram(word string) bool { return runs(word, client.HookProgram) }

// runs reports whether a command, which a person may have quoted for the shell, is one of relaybay's programs.
func runs(command, program string) bool {
	name := strings.Trim(command[strings.LastIndexAny(command, `/\`)+1:], `"' `)
	return strings.TrimSuffix(name, ".exe") == program
}
