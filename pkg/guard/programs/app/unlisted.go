package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Unlisted is the model of a program that is not known. It only adds guesses from the name and the verb to the engine's scan.
func Unlisted(c *engine.Call) {
	if plugin, isPlugin := strings.CutPrefix(c.Name, "kubectl-"); isPlugin {
		c.Start(append([]string{"kubectl", plugin}, c.Argv[1:]...)...)
	}
	if !ownCommand(c) {
		runsSourceFile(c)
		actsOnApplication(c)
	}
}

// ownCommand follows a command that the project itself declares in pyproject.toml or package.json, and reports whether it is one.
func ownCommand(c *engine.Call) bool {
	if strings.Contains(c.Argv[0], "/") && !strings.Contains(c.Argv[0], "bin/") {
		return false
	}
	if module, isDeclared := imports.ConsoleScript(c, c.Dir, c.Name); isDeclared && module.File != "" {
		c.TakesText() // the program gets the arguments
		RunSource(c, module.Text, module.File, c.Argv[1:])
		return true
	}
	file, manifest, _ := toolconfig.FindUpward(c, c.Dir, "package.json")
	script := gjson.Get(manifest, "bin."+gjson.Escape(c.Name)).Str
	if script == "" && mayComeFromWorkspace(manifest, c.Name) {
		for _, workspace := range recipe.Workspaces(c, c.Dir) {
			text, _ := c.ReadFile(workspace.Dir + "/package.json")
			bin := gjson.Get(text, "bin")
			if own := bin.Get(gjson.Escape(c.Name)).Str; own != "" || bin.Str != "" && path.Base(workspace.Name) == c.Name {
				file, script = workspace.Dir+"/package.json", cmp.Or(own, bin.Str)
			}
		}
	}
	if script != "" {
		c.TakesText()
		c.Start(append([]string{"node", path.Join(path.Dir(file), script)}, c.Argv[1:]...)...)
	}
	return script != ""
}

// mayComeFromWorkspace reports whether a manifest depends on one of the repository's own packages that is named somewhat like a command.
func mayComeFromWorkspace(manifest, command string) bool {
	for line := range strings.Lines(manifest) {
		name, version, _ := strings.Cut(line, `":`)
		if (strings.Contains(version, `"workspace:`) || strings.Contains(version, `"*"`)) &&
			slices.ContainsFunc(lexicon.Words(command), func(word string) bool { return strings.Contains(name, word) }) {
			return true
		}
	}
	return false
}

// runsSourceFile follows `TOOL run FILE`, by which a framework or a process manager runs a script with the application's .env.
func runsSourceFile(c *engine.Call) {
	file := c.Operand(1)
	if lexicon.In("run exec start", c.Operand(0)) && lexicon.In(".js .mjs .cjs .ts .mts .py .rb", path.Ext(file)) && c.Exists(file) {
		inner := *c
		inner.LoadNearest(".env")
		SourceFile(&inner, c.From(1))
	}
}

// actsOnApplication follows the verbs by which any framework tests or migrates, and so takes its database from the usual variables.
func actsOnApplication(c *engine.Call) {
	group, _, _ := strings.Cut(c.Operand(0), ":")
	if !lexicon.In("test db migrate migration migrations seed", group) || c.Has("--help") {
		return
	}
	words := lexicon.Words(c.Operand(0) + " " + c.Operand(1))
	has := func(list string) bool { return slices.ContainsFunc(words, lexicon.Set(list).Has) }
	tool, effect := c.Using(policy.CapDatabase), policy.Unknown
	var targets []engine.Target
	switch {
	case group == "test" && lexicon.In("ace rw redwood", c.Name): // these are known to load .env
		RunTests(c)
	case group == "test":
		effect, targets = policy.Destroy, Stores(tool)
	case !has("generate make create new init"):
		targets = appDatabase(tool)
		if has("reset fresh refresh drop down rollback revert undo wipe truncate") {
			effect = policy.Destroy
		}
	}
	if len(targets) > 0 {
		tool.Reach(effect, targets)
	}
}
