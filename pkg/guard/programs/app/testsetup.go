package app

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/toolconfig"
)

// testSetUp follows what a suite's own set-up does to its variables: the files that it loads, and those that it sets.
// It reports whether the set-up starts a database of its own.
func testSetUp(c *engine.Call) (startsDatabase bool) {
	if c.Name == "pytest" {
		pytestVariables(c)
	}
	for _, file := range c.WithoutMissing(c.Dir, setUpFiles(c)) {
		text, readable := c.ScriptText(file)
		if !readable {
			continue
		}
		given := c.Env
		program, graph := readConfiguration(c, text, file)
		for i, setting := range program.Settings {
			// A suite that works has seen to it that its settings are in time. A default is not, once the application is loaded.
			program.Settings[i].IsLate = setting.IsLate && setting.IsDefault
		}
		applySettings(c, given, append(program.Settings, configuredVariables(file, text)...), file)
		startsDatabase = startsDatabase || graph.Uses(throwawayDatabases)
	}
	return startsDatabase
}

// throwawayDatabases are the packages that start a database for the length of a test run, or stand in for one.
const throwawayDatabases = `testcontainers @testcontainers/ mongodb-memory-server @electric-sql/pglite pg-mem embedded-postgres
	pytest_postgresql pytest_mysql testing.postgresql mongomock`

// setUpFiles gives the files that may run before any test of a call.
func setUpFiles(c *engine.Call) []string {
	switch {
	case lexicon.In("pytest py.test", c.Name):
		files := []string{"conftest.py"}
		for _, dir := range [...]string{"tests", "test"} {
			if !slices.ContainsFunc(c.Operands, func(operand string) bool { return liesOutside(c, operand, dir) }) {
				files = append(files, dir+"/conftest.py")
			}
		}
		if len(c.Operands) == 1 { // with several, a folder's set-up need not hold for all
			name, _, _ := strings.Cut(c.Operands[0], ":")
			for _, dir := range slices.Backward(projectFolders(c, c.Path(name))) {
				if file := strings.TrimPrefix(dir+"/conftest.py", c.Dir+"/"); !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
		return files
	case lexicon.In("jest vitest mocha ava tap jasmine node tsx bun deno npm yarn pnpm", c.Name):
		files := strings.Fields("jest.config.js jest.config.ts jest.config.cjs jest.config.mjs vitest.config.ts vitest.config.js vitest.config.mts")
		if given := c.Parse(flags.Grammar{Valued: "-c --config"}, c.Argv[1:]); given.Value("-c --config") != "" {
			files = []string{given.Value("-c --config")}
		}
		if configured := configuredSetUp(c, files); len(configured) > 0 {
			return append(files, configured...)
		}
		return append(files, strings.Fields("jest.setup.js jest.setup.ts vitest.setup.ts vitest.setup.js test/setup.js test/setup.ts tests/setup.ts")...)
	}
	return nil
}

// liesOutside reports whether an operand names tests that are not in a folder.
func liesOutside(c *engine.Call, operand, dir string) bool {
	name, _, _ := strings.Cut(operand, ":")
	file := c.Path(name)
	return file != c.Dir && !strings.HasPrefix(file+"/", c.Path(dir)+"/") && c.Exists(file)
}

// configuredVariables gives the variables under Vitest's `test.env`.
func configuredVariables(file, text string) []code.Setting {
	if !strings.HasPrefix(path.Base(file), "vitest.") || strings.Count(text, "env: {") != 1 {
		return nil
	}
	_, block, _ := strings.Cut(text, "env: {")
	block, _, _ = strings.Cut(block, "}")
	var settings []code.Setting
	for _, match := range parse.Regexp(`(?m)(?:^|,)\s*['"]?(\w+)['"]?:\s*['"]([^'"]*)`).FindAllStringSubmatch(block, -1) {
		settings = append(settings, code.Setting{Name: match[1], Text: match[2]})
	}
	return settings
}

// pytestVariables follows the settings of the plugins pytest-dotenv and pytest-env. The second overrides, except after "D:".
func pytestVariables(c *engine.Call) {
	file, text, _ := toolconfig.FindIn(c, c.Dir, "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
	if !strings.Contains(text, "env") {
		return
	}
	var tools toolconfig.Document
	if path.Ext(file) == ".toml" {
		tools = toolconfig.ParseDocument(file, text).Get("tool")
	}
	set := func(name, text string, onlyIfUnset bool) {
		if value := (bash.Value{Name: name, Text: text, Origin: bash.Origin{Name: path.Base(file)}}); onlyIfUnset || IsTemplate(text) {
			c.Env = c.Env.Beneath(value)
		} else {
			c.Env = c.Env.With(value)
		}
	}
	setting := func(key string) []string {
		if tools.Exists() {
			return tools.Get("pytest", "ini_options", key).Texts()
		}
		var values []string
		for line := range strings.Lines(parse.FirstGroup(`(?m)^`+key+`[ \t]*=(.*(?:\n[ \t].*)*)`, text)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != ';' {
				values = append(values, line)
			}
		}
		return values
	}
	c.Load(setting("env_files")...)
	for _, assignment := range setting("env") {
		name, text, _ := strings.Cut(assignment, "=")
		set(name[strings.LastIndex(name, ":")+1:], text, strings.Contains(name, "D:"))
	}
	for name, value := range tools.Get("pytest_env").Entries() {
		set(name, cmp.Or(value.Text(), value.Get("value").Text()), value.Get("skip_if_set").Text() == "true")
	}
}

// phpunitVariables adds what phpunit.xml sets, which Laravel's loader then leaves alone.
func phpunitVariables(c *engine.Call) {
	_, text, isFound := toolconfig.FindIn(c, c.Dir, "phpunit.xml", "phpunit.xml.dist")
	if !isFound {
		return
	}
	for _, match := range regexp.MustCompile(`(?s)<!--.*?-->|<(?:env|server) name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(text, -1) {
		c.Env = c.Env.Beneath(bash.Value{Name: match[1], Text: match[2], Origin: bash.Origin{Name: "phpunit.xml"}})
	}
}

// IsTemplate reports whether a setting is built from other variables. It is then not taken to replace one, since it may well keep it.
func IsTemplate(text string) bool { return strings.Contains(text, "{") }
