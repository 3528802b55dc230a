package engine

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
)

// followScript follows a program that is a script on disk, by its first line. A known program is left to its
// model, unless a shell script of the project's has taken its name.
func (c *Call) followScript() bool {
	file := scriptFile(c)
	if file == "" {
		return false
	}
	text, readable := c.ScriptText(file)
	if !readable {
		return false
	}
	interpreter := interpreterOf(text)
	isShell := lexicon.In("sh bash zsh dash ksh ash", interpreter[0])
	switch {
	case c.isKnown() && (!isShell || lexicon.In("gradlew mvnw sail", c.Name)):
		return false
	case isShell:
		ShellFile(c, append([]string{file}, c.Argv[1:]...))
	default:
		c.Start(slices.Concat(interpreter, []string{file}, c.Argv[1:])...)
	}
	return true
}

// scriptFile gives the file that a command names by a path, or that the user's own part of the PATH holds.
func scriptFile(c *Call) string {
	name := filepath.ToSlash(c.Argv[0])
	if strings.Contains(name, "/") {
		if c.isKnown() && (!strings.HasPrefix(c.Path(name), c.Dir+"/") || strings.Contains(name, "node_modules/") ||
			strings.Contains(name, "venv/") || strings.Contains(name, "vendor/")) {
			return ""
		}
		return c.Path(name)
	}
	if home := c.Env.Get("HOME"); !c.isKnown() && home != "" {
		for _, dir := range hostpath.SplitList(c.Env.Get("PATH")) {
			dir = c.Path(dir)
			own := dir == home+"/bin" || dir == home+"/.local/bin" || strings.HasPrefix(dir, c.Dir+"/") && c.Dir != home
			if file := path.Join(dir, name); own && c.Exists(file) {
				return file
			}
		}
	}
	return ""
}

// interpreterOf gives the program in a #! line, with its arguments. A script without such a line is run by the shell.
func interpreterOf(text string) []string {
	line, _, _ := strings.Cut(text, "\n")
	line, marked := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	for i, word := range words {
		if name := path.Base(word); marked && name != "env" && !strings.HasPrefix(name, "-") && !strings.Contains(word, "=") {
			return append([]string{name}, words[i+1:]...)
		}
	}
	return []string{"sh"}
}

// ShellFile follows a shell script with its arguments. One that cannot be read is an unknown program.
func ShellFile(c *Call, argv []string) {
	text, readable := c.ReadFile(argv[0])
	if argv[0] == "/dev/stdin" {
		text, readable = c.Stdin.Read(), c.Stdin != nil
	}
	name := path.Base(argv[0])
	if !readable && c.on.tentative {
		return
	}
	if !readable {
		c.Name, c.Action = path.Base(argv[0]), name
		c.Reach(policy.Unknown, append(NamedInArgs(c, argv[1:]), NamedInVariables(c)...))
		return
	}
	NoteScript(c, text)
	script := c.Step(name)
	WithPurpose(c, strings.TrimSuffix(name, path.Ext(name)), argv[1:], func() { script.Shell(text, argv...) })
	c.Out = script.Out
}
