// Package mcp follows calls to the tools of other MCP servers.
package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// argument is a text among a tool's arguments, however deeply nested, under the words of its nearest key.
type argument struct {
	key  []string
	text string
}

// is goes by the key's last word, which says what the text is. In hostName or sqlText, the one before it does.
func (a argument) is(words string) bool {
	if n := len(a.key); n > 1 && lexicon.In("name text string", a.key[n-1]) && lexicon.In(words, a.key[n-2]) {
		return true
	}
	return len(a.key) > 0 && lexicon.In(words, a.key[len(a.key)-1])
}

// serverCall is a call to a tool of another MCP server.
type serverCall struct {
	*engine.Call
	server, tool string
	arguments    []argument
}

// The last words of keys that hold a target, and of those that hold data or prose however it is nested.
const (
	addressKeys = "host hostname hosts server url uri urls dsn connection string endpoint address addr target destination domain alias"
	idKeys      = "id ref project app application profile account site subscription service instance cluster bucket workspace name slug"
	proseKeys   = "title body content message description comment reason prompt note notes summary value values pattern params parameters"
	dataKeys    = "body data payload headers filter document documents update values fields properties content metadata labels blocks set"
)

// Follow follows a call to an MCP server's tool.
func Follow(c *engine.Call, server, tool string, arguments json.RawMessage) {
	if tool == "" {
		server, tool = splitJoined(c, server)
	}
	if server == "relaybay" || strings.HasSuffix(server, "relaybay_relaybay") {
		return
	}
	c.Name, c.Action, c.Program = "mcp", server+" "+tool, &engine.Program{Names: "mcp"}
	engine.Keywords(c, c.Action)
	var input any
	_ = json.Unmarshal(arguments, &input) // without arguments, the names of the server and the tool still count
	engine.Follow(c, func(c *engine.Call) {
		s := &serverCall{Call: c, server: strings.ToLower(server), tool: tool}
		s.collect(nil, input)
		s.follow(server)
	})
}

func (s *serverCall) follow(server string) {
	c, how := s.Call, engine.Found{Before: "goes to the MCP server "}
	targets := how.Targets(c.Map().Server(server))
	// In a server's name, "live" more often says what it does, as in live-preview, than where it works.
	if len(targets) > 0 || !slices.Contains(lexicon.Words(server), "live") {
		targets = engine.AimedAt(c, policy.Identifier{Kind: policy.NameServer, Name: server}, how, targets)
	}
	if len(targets) == 0 {
		if s.onFiles() || s.onForge() || s.runsCell() {
			return
		}
		targets = s.namedTargets()
	}
	if host, port := policy.SplitAddress(s.value("url")); host != "" && engine.IsDashboard(c, host, port) {
		c.Tamper("dashboard", "would open relaybay's dashboard")
	}
	if !s.runsCommand(targets) && !s.sendsRequest(targets) && len(targets) > 0 {
		c.Reach(s.effect(targets), targets)
	}
	s.answer(targets)
}

func (s *serverCall) collect(key []string, value any) {
	switch value := value.(type) {
	case string:
		s.arguments = append(s.arguments, argument{key, value})
	case float64:
		s.arguments = append(s.arguments, argument{key, strconv.Itoa(int(value))})
	case bool:
		s.arguments = append(s.arguments, argument{key, strconv.FormatBool(value)})
	case []any:
		for _, item := range value {
			s.collect(key, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if inner := lexicon.Words(name); (argument{key: key}).is(dataKeys) || strings.HasPrefix(name, "$") {
				s.collect(append(inner, "data"), value[name])
			} else {
				s.collect(inner, value[name])
			}
		}
	}
}

func (s *serverCall) values(keys string) []string {
	var texts []string
	for _, a := range s.arguments {
		if a.is(keys) {
			texts = append(texts, a.text)
		}
	}
	return texts
}

func (s *serverCall) value(keys string) string { return append(s.values(keys), "")[0] }

// isAbout reports whether the server's or the tool's name holds one of the words.
func (s *serverCall) isAbout(words string) bool {
	return slices.ContainsFunc(lexicon.Words(s.server+" "+s.tool), func(word string) bool { return lexicon.In(words, word) })
}

func (s *serverCall) namedTargets() []engine.Target {
	if s.isAbout("kubernetes k8s kubectl kube helm") || s.value("context") != "" && s.value("namespace") != "" {
		aim := kube.Aim{Context: engine.Found{Text: s.value("context")}, Namespace: s.value("namespace"), Everywhere: s.value("namespaces") == "true"}
		if lexicon.In("namespace namespaces ns", strings.ToLower(s.value("type kind"))) {
			aim.Namespace = s.value("name")
		}
		return aim.Targets(s.Call)
	}
	// Trackers, chats, wikis and monitors hold links and names as content, whatever the key.
	if s.isAbout("slack discord linear jira notion confluence wiki tracker gmail email mail calendar memory todo sentry datadog") {
		return nil
	}
	var targets []engine.Target
	for _, a := range s.arguments {
		value := engine.Found{Text: a.text}
		switch {
		case a.is(addressKeys) && (parse.IsURL(a.text) || strings.Contains(a.text, "host=")):
			targets = slices.Concat(targets, database.DSN(value).Reaches(s.Call), value.Targets(s.Map().AtProvider(hostOf(a.text), a.text)))
		case strings.ContainsAny(a.text, " \n"):
		case a.is(addressKeys):
			targets = slices.Concat(targets, engine.SSHHost(s.Call, value, ""), s.Address(value, parse.Number(s.value("port"))))
		case a.is("context"):
			targets = append(targets, value.Targets(s.Map().Named(a.text, policy.NameContext))...)
		case a.is("environment env stage"):
			targets = append(targets, s.Stage(value)...)
		case a.is(idKeys) && (!a.is("name") || len(a.key) > 1 || !reach.IsPlainWord(a.text) && s.namesProviderOf(a.text)):
			targets = append(targets, lookup.Resources(s.Call, "", []string{a.text})...)
		}
	}
	return engine.Narrow(targets, s.value("database db dbname"))
}

func (s *serverCall) namesProviderOf(id string) bool {
	return slices.ContainsFunc(s.Map().Cloud("", id), func(n reach.Name) bool { return strings.Contains(s.server, n.Part) })
}

func hostOf(address string) string {
	host, _ := policy.SplitAddress(address)
	return host
}

// effect goes by the statements among the arguments, and without any by the tool's name.
func (s *serverCall) effect(targets []engine.Target) policy.Effect {
	named, isVerb := s.toolEffect()
	shown := policy.NoEffect
	for _, a := range s.arguments {
		switch {
		case a.is("sql statement statements"), a.is("query queries") && s.isAbout("sql"),
			!a.is("data "+proseKeys) && strings.Contains(a.text, " ") && query.LooksLikeSQL(a.text):
			shown = max(shown, query.EffectOfSQL(a.text))
		case a.is("query queries") && strings.HasPrefix(strings.TrimSpace(a.text), "mutation"):
			shown = max(shown, query.GraphQL(a.text))
		case a.is("query code") && strings.HasPrefix(a.text, "db."):
			shown = max(shown, query.Gravest(query.Mongo(a.text)))
		case len(a.key) == 2 && lexicon.In("out merge", a.key[0]) && a.is("data"):
			shown = policy.Destroy
		case a.is("operation action verb") && !isVerb, a.is("command subcommand") && (!isVerb || len(a.key) == 2 || a.is("subcommand")):
			shown = max(shown, lexicon.NamedEffect(a.text))
		}
	}
	switch {
	case s.value("run dryrun") == "true" && slices.ContainsFunc(s.arguments, func(a argument) bool { return slices.Contains(a.key, "dry") }),
		s.isAbout("explain") && s.value("analyze") == "false": // otherwise explaining may run the statement
		return policy.Read
	case shown == policy.Read && s.isAbout("create save insert"): // the query is stored, not run
		return max(named, policy.Write)
	case shown != policy.NoEffect && named != policy.Destroy:
		return shown
	case named != policy.Read && s.isAbout("update") &&
		(targets[0].Capability == policy.CapDatabase || s.isAbout("many rows row records documents")):
		return policy.Destroy // as SQL's UPDATE, it overwrites data
	}
	return named
}

// toolEffect goes by the tool's name. Servers for Redis name theirs after its commands, as in hdel and json_del.
func (s *serverCall) toolEffect() (effect policy.Effect, isVerb bool) {
	words := lexicon.Words(s.tool)
	named, isVerb := lexicon.EffectOfName(s.tool)
	if !isVerb || s.isAbout("redis valkey cache") {
		for _, command := range [][]string{{strings.Join(words, ".")}, words} {
			if effect := query.Redis(command); effect != policy.Unknown && (len(command) == 1 || effect > policy.Read) && len(words) > 0 {
				return effect, true
			}
		}
	}
	return named, isVerb
}
