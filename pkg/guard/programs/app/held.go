package app

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// A process holds a way into an environment when one of its variables names it. Whether its code takes that way
// depends on the kind of value, on the clients that the code may open, and on whether it names the variable.

type valueKind int

const (
	noAddress valueKind = iota
	databaseAddress
	webAddress
	cloudID
)

// storeWords name the kinds of place that hold an application's data.
const storeWords lexicon.Set = `db database databases datasource postgres postgresql pg pghost mysql mariadb mongo mongodb redis cache sql
	sqlalchemy typeorm turso connection connectionstrings`

// isStoreScheme tells the addresses of databases and queues from those of the web, and from names such as api://shop.
func isStoreScheme(scheme string) bool {
	return connection.DatabaseType(scheme) != "" || lexicon.In("libsql prisma amqp amqps nats kafka neo4j bolt cassandra oracle snowflake", scheme)
}

func kindOf(name, text string) valueKind {
	switch {
	case bash.IsStandIn(text) || connection.IsPairs(text) || strings.Contains(text, "tcp("):
		return databaseAddress
	case strings.HasPrefix(text, "file:") || strings.HasPrefix(text, "sqlite:"):
		return databaseAddress
	case parse.IsURL(text) && (isStoreScheme(connection.Scheme(text)) || lexicon.HasWord(name, storeWords)):
		return databaseAddress
	case parse.IsURL(text):
		return webAddress
	case strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "/cloudsql/"), strings.ContainsAny(text, " \n"):
		return noAddress
	}
	words := lexicon.Words(name)
	has := func(set lexicon.Set) bool { return slices.ContainsFunc(words, set.Has) }
	switch {
	case has("host hostname server addr address endpoint pghost") && has(storeWords):
		return databaseAddress
	case has("project bucket account ref"):
		return cloudID
	}
	return noAddress
}

func isAddress(name, text string) bool { return kindOf(name, text) != noAddress }

// isWayIn reports whether a variable lets a program into an environment.
func isWayIn(c *engine.Call, value bash.Value) bool {
	return lookup.IsStripeLiveKey(value.Text) || isAddress(value.Name, value.Text) && leadsSomewhere(c, value)
}

// leadsSomewhere reports whether a variable names an environment, other than by a server on this machine, or a host that is named like live.
func leadsSomewhere(c *engine.Call, value bash.Value) bool {
	isAway := func(target engine.Target) bool {
		return target.Kind != policy.NameHost || target.Name.Name != policy.Loopback
	}
	leads := func() bool {
		return slices.ContainsFunc(valueTargets(engine.Aside(c), value), isAway) ||
			kindOf(value.Name, value.Text) == databaseAddress && slices.ContainsFunc(connection.Parse(value.Text).Hosts, policy.LooksLive)
	}
	if parse.IsURL(value.Text) && parse.HoldsAny(value.Text, "localhost", "127.0.0.1") && connection.Files(value.Text) == nil {
		return engine.OnceForLoopback(c, value, leads)
	}
	return leads()
}

// holdsWayIn reports whether the process has a variable, a profile or a key file that leads to an environment.
func holdsWayIn(c *engine.Call) bool {
	candidates := engine.Variables(c, func(name, text string) bool { return isAddress(name, text) || lookup.IsStripeLiveKey(text) })
	return slices.ContainsFunc(candidates, func(value bash.Value) bool { return isWayIn(c, value) }) || holdsCloudAccount(c)
}

// hasWayInFile reports whether a wanted .env file in some folders, or above them, leads to an environment.
func hasWayInFile(c *engine.Call, isWanted func(stage string) bool, dirs ...string) bool {
	for _, dir := range projectFolders(c, dirs...) {
		for _, file := range c.Glob(toolconfig.QuoteGlob(dir) + "/.env*") {
			if lexicon.In(".example .sample .template .dist", path.Ext(file)) || !isWanted(stageOfFile(file)) {
				continue
			}
			if slices.ContainsFunc(c.Dotenv(file), func(value bash.Value) bool { return isWayIn(c, value) }) {
				return true
			}
		}
	}
	return false
}

// projectFolders gives some folders and those above them, as far as the top of the project.
func projectFolders(c *engine.Call, dirs ...string) []string {
	_, top := c.Map().Project()
	var folders []string
	for _, start := range dirs {
		for dir := range toolconfig.Upward(start) {
			if slices.Contains(folders, dir) || dir != start && (top == "" || !strings.HasPrefix(dir, top)) {
				break
			}
			folders = append(folders, dir)
		}
	}
	return folders
}

// valueTargets gives the environments at a variable. A host's port and database lie in the variables named like it.
func valueTargets(c *engine.Call, value bash.Value) []engine.Target {
	found := engine.FromVariable(value)
	prefix, isHost := strings.CutSuffix(value.Name, "HOST")
	switch {
	case kindOf(value.Name, value.Text) == cloudID:
		return found.Targets(c.Map().Cloud("", value.Text))
	case isHost && !parse.IsURL(value.Text):
		return database.Connection{
			Address: found, Port: parse.Number(c.Env.Get(prefix + "PORT")),
			Database: c.Variable(prefix + "NAME " + prefix + "DATABASE " + prefix + "DB " + nameVariables).Text,
			User:     c.Variable(prefix + "USER " + prefix + "USERNAME").Text,
		}.Reaches(c)
	}
	return database.DSN(found).Reaches(c)
}

// serviceWords tell the address of a service that code calls from the site's own, which it mostly writes into links.
const serviceWords lexicon.Set = "api supabase convex endpoint graphql search elastic elasticsearch opensearch rest backend service admin"

func noneJudged(string) bool { return false }

// heldTargets gives the environments that a program's clients reach through the variables which its process holds.
// Those that isJudged passes are left to the caller.
func heldTargets(c *engine.Call, graph *imports.Graph, clients imports.Client, isJudged func(variable string) bool) []engine.Target {
	if graph.IsPartial {
		clients |= imports.Database | imports.Web | imports.Cloud
	}
	var targets []engine.Target
	var namedSchemes []string
	for _, value := range engine.Variables(c, isAddress) {
		kind := kindOf(value.Name, value.Text)
		canUse := kind == databaseAddress && clients&(imports.Database|imports.Socket|imports.Unlisted|imports.Process) != 0 ||
			kind == webAddress && clients&imports.Web != 0 && lexicon.HasWord(value.Name, serviceWords) ||
			kind == cloudID && clients&imports.Cloud != 0
		holdsData := kind == databaseAddress || lexicon.HasWord(value.Name, "supabase convex")
		if !canUse || !holdsData && !leadsSomewhere(c, value) || !graph.Names(value.Name) {
			continue
		}
		if holdsData {
			namedSchemes = append(namedSchemes, connection.Parse(value.Text).Scheme)
		}
		if !isJudged(value.Name) {
			targets = append(targets, valueTargets(c, value)...)
		}
	}
	for _, listed := range c.Map().Own(policy.NameVariable) {
		if clients != 0 && !isJudged(listed.Name) && graph.Names(listed.Name) {
			targets = append(targets, engine.StandsFor(c, engine.VariableOrListed(c, listed.Name))...)
		}
	}
	// Code that shows no database of its own choosing takes the usual one, by some way that was not seen.
	showsOwn := slices.ContainsFunc(namedSchemes, func(scheme string) bool { return !strings.HasPrefix(scheme, "redis") }) ||
		!graph.IsPartial && (len(namedSchemes) > 0 || graph.Contains("localhost", "127.0.0.1", "sqlite", ":memory:") || usesOnlyFirebase(graph))
	switch {
	case clients&imports.Database == 0 || showsOwn:
		return targets
	case graph.IsPartial:
		return append(targets, Stores(c)...)
	}
	return append(targets, appConnection(c).Reaches(c)...)
}

// givenVariables gives the environments in the variables that the command has chosen to pass on.
func givenVariables(c *engine.Call) []engine.Target {
	return engine.NamedInValues(c, slices.DeleteFunc(c.Env.Own(), engine.IsEveryday))
}

// usesOnlyFirebase reports whether a program's one client of a database is that of Firebase, which no usual variable aims.
func usesOnlyFirebase(graph *imports.Graph) bool {
	others := imports.Graph{Language: graph.Language, Packages: slices.DeleteFunc(slices.Clone(graph.Packages), lexicon.Set("firebase").HasPrefixOf)}
	return others.Clients()&imports.Database == 0 && graph.Uses("firebase")
}
