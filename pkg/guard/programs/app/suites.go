package app

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/toolconfig"
)

// suiteKinds says, for the runners whose suites are followed, in which language those are and which files beside the tests they run.
var suiteKinds = [...]struct {
	runners, extensions lexicon.Set
	language            imports.Language
	setUp               string
}{
	{"pytest py.test unittest nose2", ".py", imports.Python, "conftest.py"},
	{"jest vitest mocha ava tap jasmine node tsx bun deno", ".js .mjs .cjs .jsx .ts .mts .tsx", imports.JavaScript,
		"jest.config.js jest.config.ts jest.config.cjs jest.config.mjs vitest.config.ts vitest.config.js vitest.config.mts"},
	{"rspec ruby", ".rb", imports.Ruby, "spec_helper.rb test_helper.rb"},
	{"phpunit pest", ".php", imports.PHP, "Pest.php bootstrap.php"},
	{"go", ".go", imports.Go, ""},
	{"cargo", ".rs", imports.Rust, ""},
}

// suiteLanguage gives the language of a runner's tests. Most runners that are not listed are JavaScript's.
func suiteLanguage(c *engine.Call) imports.Language {
	for _, kind := range suiteKinds {
		if kind.runners.Has(c.Name) {
			return kind.language
		}
	}
	return imports.JavaScript
}

// followSuite follows the imports of the tests that a call runs. It gives nil where it cannot find them.
func followSuite(c *engine.Call) *imports.Graph {
	for _, kind := range suiteKinds {
		if !kind.runners.Has(c.Name) {
			continue
		}
		files, isWhole := testFiles(c, kind.language, kind.extensions)
		if len(files) == 0 {
			return nil
		}
		var dirs, setUp []string
		for _, file := range files[:min(len(files), wholeProgram.Files)] {
			dirs = append(dirs, path.Dir(file))
		}
		for _, dir := range projectFolders(c, append(dirs, c.Dir)...) {
			for name := range strings.FieldsSeq(kind.setUp) {
				if c.Exists(dir + "/" + name) {
					setUp = append(setUp, dir+"/"+name)
				}
			}
		}
		if kind.language == imports.JavaScript {
			setUp = slices.Concat(setUp, configuredSetUp(c, setUp))
		}
		graph := follow(c, kind.language, filesAsEntries(append(setUp, files...)), wholeProgram)
		graph.IsPartial = graph.IsPartial || !isWhole || kind.language == imports.Python && usesDjango(c)
		return graph
	}
	return nil
}

// usesDjango reports whether pytest's plugin sets Django up, which no import shows.
func usesDjango(c *engine.Call) bool {
	return c.Exists("manage.py") || c.Env.Get("DJANGO_SETTINGS_MODULE") != ""
}

// configuredSetUp gives the files that a JavaScript runner is told to run first, by a flag or in its settings.
func configuredSetUp(c *engine.Call, configurations []string) []string {
	texts := []string{strings.Join(c.Argv, "' '")}
	for _, file := range c.WithoutMissing(c.Dir, append(configurations, "package.json", ".mocharc.json", "vite.config.ts", "bunfig.toml")) {
		settings, _ := c.ReadFile(file)
		texts = append(texts, settings)
	}
	texts = slices.DeleteFunc(texts, func(text string) bool {
		return !parse.HoldsAny(text, "setupFiles", "globalSetup", "globalTeardown", "preload", `"require"`, "--require", "--import", "-r ", "-r'", `-r"`, "-r=")
	})
	if len(texts) == 0 {
		return nil
	}
	text := strings.Join(texts, "'\n") + "'\n"
	var files []string
	const keys = `setupFiles\w*|globalSetup|globalTeardown|preload|"require"|--require|--import|-r\b`
	lists := parse.Regexp(`(?:` + keys + `)['"]?\s*[:= ]\s*(\[[^\]]*|['"][^'"]*.)`)
	for _, list := range lists.FindAllStringSubmatch(text, -1) {
		for _, name := range parse.Regexp(`['"]([^'"]+\.[cm]?[jt]sx?)['"]`).FindAllStringSubmatch(list[1], -1) {
			files = append(files, c.Path(strings.TrimPrefix(name[1], "<rootDir>/")))
		}
	}
	return files
}

// testFiles gives the files and folders of tests that a call names, or else all that lie below its folder, and whether that is all of them.
func testFiles(c *engine.Call, language imports.Language, extensions lexicon.Set) (files []string, isWhole bool) {
	isWhole = true
	search := func(dir string) {
		found, areAll := imports.Below(c, dir, func(file string) bool {
			// Go and Rust compile their tests together with the code beside them.
			return extensions.Has(path.Ext(file)) && (language >= imports.Go || lexicon.HasWord(strings.TrimPrefix(file, c.Dir), "test tests spec specs"))
		})
		files, isWhole = append(files, found...), isWhole && areAll
	}
	isNamed := false
	for _, operand := range c.Operands {
		name, _, _ := strings.Cut(operand, ":") // a test or a line within the file
		name, isTree := strings.CutSuffix(name, "...")
		switch file := c.Path(name); {
		case language == imports.Rust || operand == "test" && language != imports.Python || !c.Exists(file):
			continue
		case extensions.Has(path.Ext(file)):
			files = append(files, file)
		case language == imports.Go && !isTree:
			files = append(files, imports.GoFiles(c, file, true)...)
		default:
			search(file)
		}
		isNamed = true
	}
	if !isNamed {
		for _, dir := range testRoots(c) {
			search(c.Path(dir))
		}
	}
	return files, isWhole
}

// testRoots gives the folders in which a runner looks for tests if it is given none.
func testRoots(c *engine.Call) []string {
	var roots []string
	switch {
	case slices.ContainsFunc(c.Argv, func(arg string) bool {
		return arg == "-c" || strings.HasPrefix(arg, "--config") || strings.HasPrefix(arg, "--root")
	}):
	case c.Name == "jest":
		if jest := toolconfig.ReadDocument(c, c.Path("package.json")).Get("jest"); !jest.Get("roots").Exists() && !jest.Get("projects").Exists() {
			roots = strings.Fields(jest.Get("rootDir").Text())
		}
	case c.Name == "pytest":
		roots = toolconfig.ReadDocument(c, c.Path("pyproject.toml")).Get("tool", "pytest", "ini_options", "testpaths").Texts()
	}
	if len(roots) == 0 || slices.ContainsFunc(roots, func(root string) bool { return !c.Exists(root) || path.Ext(root) != "" }) {
		return []string{c.Dir}
	}
	return roots
}

// opensNoStore reports whether a suite's imports show that it reaches nothing of what its process holds.
func opensNoStore(c *engine.Call, graph *imports.Graph) bool {
	if graph != nil && graph.IsPartial && graph.Language == imports.JavaScript && dependsOnNoStore(c) {
		whole := *graph
		whole.IsPartial, graph = false, &whole
	}
	if graph == nil || startsFramework(graph) || graph.MayOpen(imports.Database|imports.Process|imports.Cloud) {
		return false
	}
	return graph.Clients() == 0 || !slices.ContainsFunc(engine.Variables(c, isAddress), func(value bash.Value) bool {
		return graph.Names(value.Name) && leadsSomewhere(c, value)
	})
}

// ownTestDatabase gives the databases of a suite whose own files take theirs from a variable such as TEST_DATABASE_URL, and from no other.
func ownTestDatabase(c *engine.Call, graph *imports.Graph) (targets []engine.Target, hasOwn bool) {
	if graph == nil {
		return nil, false
	}
	others := engine.Variables(c, func(name, text string) bool {
		return kindOf(name, text) == databaseAddress && !lexicon.HasWord(name, "test")
	})
	isSet, mayFallBack := false, false
	for _, module := range graph.Modules {
		if !lexicon.HasWord(strings.TrimPrefix(module.File, c.Dir), "test tests spec specs conftest") {
			continue
		}
		for name := range strings.FieldsSeq("TEST_DATABASE_URL DATABASE_URL_TEST DATABASE_TEST_URL TEST_DB_URL TEST_DATABASE_URI TEST_POSTGRES_URL") {
			if value, isThere := c.Env.Lookup(name); module.Contains(name) {
				hasOwn, isSet = true, isSet || isThere
				targets = append(targets, valueTargets(c, value)...)
			}
		}
		mayFallBack = mayFallBack || slices.ContainsFunc(others, func(other bash.Value) bool { return module.Contains(other.Name) }) ||
			module.Contains("settings") && module.Contains("TEST_DATABASE_URL")
	}
	return targets, hasOwn && (isSet || !mayFallBack)
}

// dependsOnNoStore reports whether the package in this folder lists no client of a database or a cloud, and no other package of its repository.
func dependsOnNoStore(c *engine.Call) bool {
	manifest := toolconfig.ReadDocument(c, c.Path("package.json"))
	listed := imports.Graph{Language: imports.JavaScript}
	for _, section := range [...]string{"dependencies", "devDependencies"} {
		for name, version := range manifest.Get(section).Entries() {
			if version.Text() == "*" || lexicon.Set("workspace: file: link:").HasPrefixOf(version.Text()) {
				return false
			}
			listed.Packages = append(listed.Packages, name)
		}
	}
	return manifest.Get("dependencies").Exists() && !manifest.Get("workspaces").Exists() && !c.Exists("pnpm-workspace.yaml") &&
		!listed.MayOpen(imports.Database|imports.Cloud) && !lexicon.In("bun deno", c.Name) // these two have clients built in
}
