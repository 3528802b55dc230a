package app

import (
	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// browserTests follows an end-to-end suite to the site that it drives, and to the database that it, or the server which it starts, is given.
func browserTests(c *engine.Call) {
	if !lexicon.In("test run open codegen screenshot", c.Operand(0)) || c.Has("--list") {
		return
	}
	named, suite := append(engine.NamedInArgs(c, c.Argv[1:]), givenVariables(c)...), c.Using(policy.CapDatabase)
	site := testedSite(suite)
	c.Reach(policy.Unknown, append(named, c.Address(site, 0)...))
	if c.Operand(0) != "test" && c.Operand(0) != "run" {
		return
	}
	if host, _ := policy.SplitAddress(site.Text); host == "" || host == policy.Loopback {
		suite.LoadNearest(".env.test.local", ".env.test", ".env.e2e")
		LoadStage(suite, "development")
	}
	suite.Reach(policy.Destroy, Stores(suite))
}

// testedSite gives a browser suite's base URL: the first of the variables and strings in its configuration to have a value.
func testedSite(c *engine.Call) engine.Found {
	if c.Name == "cypress" {
		given := c.Parse(flags.Grammar{Valued: "-c --config"}, c.Argv[1:])
		byFlag := engine.Found{Text: connection.Pairs(given.Value("-c --config"))["baseurl"]}
		if site := engine.First(byFlag, c.Variable("CYPRESS_BASE_URL CYPRESS_baseUrl")); site.Text != "" {
			return site
		}
	}
	file, text, _ := toolconfig.FindIn(c, c.Dir, c.Name+".config.ts", c.Name+".config.js")
	if text == "" {
		return engine.Found{}
	}
	readConfiguration(c, text, file)
	site, _ := settingValue(c, file, parse.FirstGroup(`(?m)^[^/\n]*baseU(?:RL|rl)\s*[:=]([^,}\n]*)`, text))
	return site
}

// trafficScript follows a tool that sends the requests which a file describes.
func trafficScript(c *engine.Call) {
	if lexicon.In("version inspect archive new help", c.Operand(0)) {
		c.Offline()
		return
	}
	targets := engine.NamedInCall(c)
	for _, file := range c.Words() {
		if text, readable := c.ScriptText(file); readable && len(targets) == 0 {
			targets = engine.NamedIn(c, engine.FromFile(file, text))
		}
	}
	c.Reach(policy.Unknown, targets)
}
