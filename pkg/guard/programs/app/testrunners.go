package app

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/policy"
)

var testRunnerRows = []engine.Program{
	{
		Names: "pytest py.test unittest nose2 behave jest vitest mocha ava tap jasmine c8 nyc rspec cucumber phpunit pest " +
			"paratest gotestsum ginkgo ptw pytest-watch parallel_rspec parallel_test " +
			"cucumber-js wdio testcafe nightwatch codeceptjs behat codecept robot",
		Capability: policy.CapDatabase,
		Model:      RunTests,
		Examples: `
		destroy DB_HOST=mysql.acme.example DB_NAME=billing npx jest
		elsewhere pytest -k 'acme-prod or production'
		elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop pytest --collect-only`,
	},
	{
		Names:      "tox nox",
		Capability: policy.CapDatabase,
		Model:      sessions,
		Examples:   `destroy DATABASE_URL=postgres://db.prod.acme.example/shop tox`,
	},
	{
		Names:    "coverage",
		Grammar:  flags.Grammar{Valued: "--source --rcfile --omit --include --data-file --context", StopAt: 2},
		Model:    coverage,
		Examples: `destroy DATABASE_URL=postgres://db.prod.acme.example/shop coverage run -m pytest`,
	},
	{
		Names:      "playwright cypress",
		Capability: policy.Default,
		Model:      browserTests,
		Examples:   `unknown BASE_URL=https://shop.acme.example npx playwright test`,
	},
	{
		Names:      "k6 artillery hurl newman locust",
		Capability: policy.Default,
		Model:      trafficScript,
		Examples:   `unknown echo 'POST https://api.acme.example/orders' > a.hurl && hurl a.hurl`,
	},
}

func coverage(c *engine.Call) {
	if c.Operand(0) == "run" && c.Has("-m") {
		c.Start(append([]string{"python", "-m"}, c.From(1)...)...)
	} else if c.Operand(0) == "run" {
		c.Start(append([]string{"python"}, c.From(1)...)...)
	}
}

// RunTests takes a test suite to empty whatever database it is given, as most do, unless its imports show that it opens none.
func RunTests(c *engine.Call) {
	if c.Has("--collect-only --co --listTests --list --list-tests --fixtures --no-run") || c.Operand(0) == "list" ||
		lexicon.In("tox nox", c.Name) && c.Has("-l") {
		c.Offline()
		return
	}
	c = c.Using(policy.CapDatabase)
	given := givenVariables(c)
	if lexicon.In("jest vitest npm yarn pnpm bun", c.Name) { // these test a site's components, with no browser to call its address
		given = engine.NamedInValues(c, slices.DeleteFunc(c.Env.Own(), func(value bash.Value) bool {
			return engine.IsEveryday(value) || engine.IsForBrowser(value)
		}))
	}
	testArguments(c)
	c.Reach(policy.Destroy, slices.Concat(c.Stage(c.Variable("RAILS_ENV MIX_ENV")), c.Stage(djangoStage(djangoSettings(c))), springStages(c)))
	if lexicon.In("phpunit pest paratest artisan", c.Name) {
		c.Reach(policy.Destroy, c.Stage(engine.First(c.Flag("--env"), c.Variable("APP_ENV"))))
		phpunitVariables(c)
	}
	process := *c
	startsDatabase := testSetUp(c)
	unloaded := *c
	LoadStage(c, "test")
	if startsDatabase { // it takes the place of the one in .env, though perhaps not of one that the command has chosen
		c = &process
	}
	var graph *imports.Graph
	stored := usualSettingsTargets(engine.Aside(c), suiteLanguage(c))
	if len(given)+len(stored) > 0 || holdsWayIn(c) {
		graph = followSuite(c)
	}
	if opensNoStore(c, graph) || lexicon.In("pytest manage.py", c.Name) && holdsWayIn(c) && forcesSQLite(c, djangoSettingsFile(c)) {
		c.StaysHere()
		return
	}
	c.Reach(policy.Unknown, given)
	targets := append(Stores(c), stored...)
	if own, hasOwn := ownTestDatabase(c, graph); hasOwn {
		targets = own
	} else if graph != nil {
		isLeftOut := func(variable string) bool { return !isTestedStore(c, variable) }
		targets = append(targets, heldTargets(c, graph, graph.Clients()&imports.Database, isLeftOut)...)
	}
	switch {
	case lexicon.In("mvn mvnw gradle gradlew", c.Name):
		targets = append(targets, javaSettings(c, javaModules(c), true)...)
	case c.Name == "dotnet":
		targets = append(targets, dotnetTestSettings(c)...)
	case lexicon.In("rails rake rspec cucumber parallel_rspec parallel_test ruby", c.Name):
		targets = append(targets, railsSection(c, "test")...)
	case c.Name == "mix":
		targets = append(targets, ectoSection(c, "test")...)
	case lexicon.In("jest vitest mocha ava tap jasmine", c.Name):
		stage := cmp.Or(c.Env.Get("NODE_ENV"), "test") // a runner sets it only where it is unset
		targets = slices.Concat(targets, sequelizeSection(c, "", stage), nodeSections(c, "", stage))
		if stage != "test" { // whether the application loads that stage's .env cannot be told
			LoadStage(&unloaded, stage)
			c.Reach(policy.Unknown, Stores(&unloaded))
		}
	}
	if len(targets) > 0 {
		c.Reach(policy.Destroy, targets)
	}
}

// isTestedStore reports whether a variable that a suite names holds a database which it would use: not one kept at hand as PROD_DATABASE_URL is,
// nor the application's everyday bucket or project.
func isTestedStore(c *engine.Call, variable string) bool {
	value, _ := c.Env.Lookup(variable)
	kind := kindOf(variable, value.Text)
	return kind != webAddress && (kind != cloudID || !engine.IsEveryday(value)) && value.Text != "" && !policy.LooksLive(variable)
}

// testSelectors are the flags that choose tests by name, so that a live name after one is only text.
const testSelectors = `-k -m -t -g -f -e -n -run -skip -bench -list -Dtest --grep --fgrep --match --name --example --tag --tags --tests
	--filter --focus --deselect --testNamePattern --test-name-pattern`

// testArguments follows the addresses and files of variables that a suite is given by flags of its own.
func testArguments(c *engine.Call) {
	for i, arg := range c.Argv[1:] {
		flag, value, joined := strings.Cut(arg, "=")
		if !joined || parse.IsURL(flag) {
			flag, value = c.Argv[i], arg
		}
		switch {
		case parse.IsDotenvName(value) && strings.Contains(flag, "env"):
			c.Load(value)
		case lexicon.In(testSelectors, flag), !strings.HasPrefix(flag, "-") && !parse.IsURL(value), parse.IsLocalPath(value), bash.HasHole(value):
		case parse.IsURL(value) && !strings.HasPrefix(value, "http"), bash.IsStandIn(value):
			c.Reach(policy.Destroy, database.DSN(c.Given(value)).Reaches(c))
		default:
			c.Reach(policy.Unknown, engine.NamedIn(c, c.Given(value)))
		}
	}
}
