package discover

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/shellword"
	"relaybay/pkg/textfile"
	"relaybay/pkg/toolconfig"
)

// Command is one of a project's own scripts, tasks or targets, as a person would start it.
type Command struct {
	// Dir is the folder in which Text is typed, and Source the file that defines it. Both start at the project's top.
	Text, Dir, Source string
	// name is what the project calls it.
	name   string
	isFile bool
}

// FromTop gives the command as it is typed at the top of the project.
func (c Command) FromTop() string {
	if c.Dir == "." {
		return c.Text
	}
	return "cd " + shellword.Quote(c.Dir) + " && " + c.Text
}

// Commands lists a project's own commands, those at its top first, and says where the search gave up, if it did.
func Commands(root string) (all []Command, skipped []string) {
	skipped = walk(root, func(name string) { all = append(all, commandsIn(root, name)...) })
	return all, skipped
}

func commandsIn(root, source string) []Command {
	var all []Command
	file := filepath.Join(root, source)
	add := func(runner string, names ...string) {
		for _, name := range names {
			all = append(all, Command{runner + " " + shellword.Quote(name), path.Dir(source), source, name, false})
		}
	}
	keys := func(path ...string) []string {
		names := toolconfig.ReadDocument(disk, file).Get(path...).Keys()
		return slices.DeleteFunc(names, func(name string) bool { return !plainName().MatchString(name) }) // such as "//": "a comment"
	}
	switch base := strings.ToLower(path.Base(source)); base {
	case "package.json":
		add(packageManager(root, source)+" run", keys("scripts")...)
	case "composer.json":
		add("composer run", keys("scripts")...)
	case "deno.json", "deno.jsonc":
		add("deno task", keys("tasks")...)
	case "pyproject.toml":
		add("poe", keys("tool", "poe", "tasks")...)
		add("pdm run", keys("tool", "pdm", "scripts")...)
	case "mise.toml", ".mise.toml":
		add("mise run", keys("tasks")...)
	case "makefile", "gnumakefile":
		add("make", recipe.MakeTargets(disk, file)...)
	case "taskfile.yml", "taskfile.yaml", "taskfile.dist.yml", "taskfile.dist.yaml":
		add("task", recipe.Tasks(disk, file)...)
	case "justfile", ".justfile":
		for _, words := range recipe.JustRecipes(disk, file) {
			call := shellword.Quote(words...)
			all = append(all, Command{"just " + call, path.Dir(source), source, call, false})
		}
	case "fabfile.py":
		add("fab", pythonTasks(file)...)
	case "tasks.py":
		add("invoke", pythonTasks(file)...)
	case "envoy.blade.php":
		text, _ := disk.ReadFile(file)
		for _, match := range envoyTask().FindAllStringSubmatch(text, -1) {
			add("envoy run", match[1])
		}
	default:
		if runner := runnerOf(root, source); runner != "" {
			all = append(all, Command{runner + shellword.Quote(source), ".", source, path.Base(source), true})
		}
	}
	return all
}

var (
	pythonTask = lazyPattern(`(?m)^@(?:\w+\.)?task\b.*\n(?:[@\s)].*\n)*def (\w+)`)
	envoyTask  = lazyPattern(`@(?:task|story|macro)\(\s*["']([^"']+)`)
)

// pythonTasks lists the tasks of Fabric or Invoke. Celery's are in a tasks.py too, and nobody types those.
func pythonTasks(file string) []string {
	text, _ := disk.ReadFile(file)
	var names []string
	if strings.Contains(text, "from invoke") || strings.Contains(text, "import invoke") || strings.Contains(text, "fabric") {
		for _, match := range pythonTask().FindAllStringSubmatch(text, -1) {
			names = append(names, strings.ReplaceAll(match[1], "_", "-"))
		}
	}
	return names
}

// packageManager goes by the nearest lock file.
func packageManager(root, manifest string) string {
	for dir := path.Dir(manifest); ; dir = path.Dir(dir) {
		for _, lock := range [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}} {
			if exists(root, dir, lock[0]) && !exists(root, dir, "package-lock.json") {
				return lock[1]
			}
		}
		if dir == "." || exists(root, dir, "package-lock.json") {
			return "npm"
		}
	}
}

// runnerOf gives what stands before the path of a script to start it, or "" for a file that is no script.
func runnerOf(root, name string) string {
	extension := path.Ext(name)
	isShell := isOneOf(extension, ".sh", ".bash", ".zsh")
	if !isShell && (!mayBeScript(name) || strings.HasPrefix(name, "config/")) {
		return ""
	}
	switch extension {
	case ".py":
		return "python "
	case ".rb":
		return "ruby "
	case ".php":
		return "php "
	case ".js", ".mjs", ".cjs":
		return "node "
	case ".ts", ".mts":
		return "npx tsx "
	case ".ps1":
		return "pwsh "
	}
	if !isShell && extension != "" {
		return ""
	}
	if text, _ := textfile.Read(filepath.Join(root, name), maxFileSize); strings.HasPrefix(text, "#!") {
		return "./"
	} else if isShell {
		return "bash "
	}
	return ""
}
