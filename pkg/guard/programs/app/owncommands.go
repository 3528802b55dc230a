package app

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// A project adds commands of its own to its framework. Besides the application's database, they reach what the programs that they start do.

// maxCommandFiles bounds the files and folders in which one command is looked for.
const maxCommandFiles = 64

// ownFrameworkCommand follows the programs that a command of Django, Laravel or Symfony starts, if the project defines it.
// It reports whether the command is shown only to read its database.
func ownFrameworkCommand(c *engine.Call, name string) (onlyReads bool) {
	if c.Away || name == "" || c.Program.Verbs.Names(name) || c.Has("--help --dry-run") {
		return false
	}
	text, language := "", code.PHP
	switch c.Program.ID() {
	case "manage.py":
		text, language = djangoCommand(c, name), code.Python
	case "artisan":
		text = phpCommand(c, "app/Console/Commands", name)
	case "console":
		text = phpCommand(c, "src/Command", name)
	}
	program := code.ScanInApplication(text, language)
	// A base class of the project's own may do the work.
	isWhole := strings.Contains(text, "(BaseCommand):") || strings.Contains(text, "extends Command\n") || strings.Contains(text, "extends Command ")
	onlyReads = isWhole && program.DataEffect == policy.Read && len(program.Commands)+len(program.Requests) == 0
	// What is filled in comes from the application's settings, which mostly name this machine.
	if !engine.SaysItShips(name) {
		program.Commands = slices.DeleteFunc(program.Commands, bash.HasHole)
	}
	runCommands(c, name, c.From(1), program.Commands)
	return onlyReads
}

// isOwnMixTask reports whether the project defines a task that starts the application or uses its repository.
func isOwnMixTask(c *engine.Call, name string) bool {
	if c.Program.Verbs.Names(name) {
		return false
	}
	const dir = "lib/mix/tasks/"
	_, text, _ := toolconfig.FindIn(c, c.Dir, dir+name+".ex", dir+strings.ReplaceAll(name, ".", "/")+".ex", dir+strings.ReplaceAll(name, ".", "_")+".ex")
	return strings.Contains(text, "app.start") || strings.Contains(text, "Repo")
}

func runCommands(c *engine.Call, name string, args, commands []string) {
	engine.WithPurpose(c, name, args, func() {
		for _, command := range commands {
			c.Step(c.Name).Shell(command)
		}
	})
}

// djangoCommand gives the code of a management command, in an application at most two folders down.
func djangoCommand(c *engine.Call, name string) string {
	dirs := []string{c.Dir}
	for i := 0; i < len(dirs) && i < maxCommandFiles; i++ {
		if text, readable := c.ScriptText(dirs[i] + "/management/commands/" + name + ".py"); readable {
			return text
		}
		if i == 0 || path.Dir(dirs[i]) == c.Dir {
			dirs = append(dirs, imports.SourceFolders(c, dirs[i])...)
		}
	}
	return ""
}

// phpCommand gives the code of the class that declares a command. Only the files that are named somewhat like it are read.
func phpCommand(c *engine.Call, dir, name string) string {
	words := lexicon.Words(name)
	files, _ := imports.Below(c, c.Path(dir), func(file string) bool {
		return path.Ext(file) == ".php" && slices.ContainsFunc(lexicon.Words(path.Base(file)), func(word string) bool { return slices.Contains(words, word) })
	})
	for _, file := range files[:min(len(files), maxCommandFiles)] {
		text, _ := c.ScriptText(file)
		plain := strings.ReplaceAll(text, `"`, "'")
		for _, declaration := range [...]string{"signature = '", "name: '", "Name = '", "setName('", "AsCommand('"} {
			if _, rest, found := strings.Cut(plain, declaration+name); found && strings.IndexAny(rest, "' \r\n") == 0 {
				return text
			}
		}
	}
	return ""
}

// rakeTask follows the programs that a task of the project's own starts, with the tasks that it depends on.
func rakeTask(c *engine.Call, call string) {
	name, list, _ := strings.Cut(strings.TrimSuffix(call, "]"), "[")
	if name == "" {
		return
	}
	short := name[strings.LastIndex(name, ":")+1:]
	files := slices.Concat(c.Glob(toolconfig.QuoteGlob(c.Dir)+"/lib/tasks/*.rake"), c.Glob(toolconfig.QuoteGlob(c.Dir)+"/rakelib/*.rake"))
	for _, file := range append(files, c.Path("Rakefile")) {
		if text, _ := c.ScriptText(file); strings.Contains(text, short) {
			args := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
			program, body := code.RakeTask(text, name, args)
			if !slices.ContainsFunc(lexicon.Words(name), policy.LooksLive) || lexicon.HasWord(name, "from pull import") {
				program.Commands = slices.DeleteFunc(program.Commands, takesOwnDatabase)
			}
			if len(program.Commands) > 0 {
				engine.NoteScript(c, body)
				runCommands(c, name, args, program.Commands)
			}
		}
	}
}

// takesOwnDatabase reports whether a task fills in the address of a database's client. That is the application's own, by which the task is judged anyway.
func takesOwnDatabase(command string) bool {
	client, _, _ := strings.Cut(command, " ")
	return lexicon.In("psql pg_restore mysql mongorestore dropdb createdb", client) && strings.Contains(strings.ReplaceAll(command, "'", ""), "-h "+bash.Hole+" ")
}
