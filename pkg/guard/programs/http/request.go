package http

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Request is an HTTP request, from whichever client.
type Request struct {
	Method string
	URL    engine.Found
	Body   bash.Stream
	// signedIn says that it carries credentials, and so uses the sign_in capability.
	signedIn bool
}

// Send reports what the request does, and where.
func (r Request) Send(c *engine.Call) {
	r.Method = strings.ToUpper(cmp.Or(parse.URLQuery(r.URL.Text, "_method"), r.Method, "GET"))
	engine.Keywords(c, "GET POST PUT DELETE")
	c.SetAction(r.Method)
	if r.signedIn {
		c = c.Using(policy.CapSignIn)
	}
	host, port := policy.SplitAddress(r.URL.Text)
	if port == 0 {
		port = 80
		if strings.HasPrefix(r.URL.Text, "https:") {
			port = 443
		}
	}
	if (!r.isSafe() || strings.HasPrefix(parse.URLPath(r.URL.Text), "sign")) && engine.IsDashboard(c, host, port) {
		c.Tamper("dashboard", "would post to relaybay's dashboard or sign in to it")
	}
	if host == "api.github.com" {
		git.GitHubAPI(c, r.Method, parse.URLPath(r.URL.Text), r.Body.Read())
		return
	}
	targets := c.Address(r.URL, port)
	if host == "api.stripe.com" && slices.ContainsFunc(c.Argv, lookup.IsStripeLiveKey) {
		targets = lookup.StripeLiveMode(c)
	}
	if len(targets) == 0 && !bash.HasHole(host) {
		targets = r.URL.Targets(c.Map().AtProvider(host, r.URL.Text))
	}
	if len(targets) == 0 && !r.isSafe() && strings.Contains(r.URL.Text, "graphql") { // such an API takes its ids in the body
		targets = r.URL.Targets(c.Map().AtProvider(host, r.Body.Read()))
	}
	if len(targets) == 0 {
		targets = kube.APITargets(c, r.URL)
	}
	switch {
	case isDeployHook(r.URL.Text):
		if len(targets) == 0 {
			targets = hookTarget(c, r.URL)
		}
		c.Using(policy.CapDeploy).Reach(policy.Write, targets)
	case len(targets) > 0 || len(c.PartOf) > 0:
		c.Reach(r.Effect(), targets)
	default:
		c.Offline()
	}
}

func (r Request) isSafe() bool { return lexicon.In("GET HEAD OPTIONS TRACE PROPFIND QUERY", r.Method) }

// Effect goes by what the request does, as far as its path and body tell, and otherwise by its method.
func (r Request) Effect() policy.Effect {
	sql, _ := url.QueryUnescape(parse.URLQuery(r.URL.Text, "query"))
	switch {
	case r.Method == "DELETE" || r.Method == "PURGE":
		return policy.Destroy
	case bash.HasHole(r.Method):
		return policy.Unknown
	case query.LooksLikeSQL(sql):
		return r.running(sql)
	case r.Method == "GET" && r.triggersJob():
		return policy.Unknown
	case r.isSafe():
		return policy.Read
	}
	body := r.Body.Read()
	document := toolconfig.ParseDocument("body.json", body)
	sent := cmp.Or(document.Get("query").Text(), document.Get("sql").Text(), body)
	segments := strings.Split(parse.URLPath(r.URL.Text), "/")
	last := segments[len(segments)-1]
	if words := lexicon.Words(last); len(segments) > 1 && (len(words) == 0 || parse.Number(words[0]) > 0) {
		last = segments[len(segments)-2] // /orders/delete/17
	}
	named := lexicon.NamedEffect(last)
	if r.Method != "POST" && len(lexicon.Words(last)) > 1 { // PUT /products/drop-earrings names a thing
		named = policy.Write
	}
	switch {
	case document.Get("jsonrpc").Exists():
		return rpcEffect(document.Get("method").Text())
	case query.LooksLikeSQL(sent):
		return r.running(sent)
	case strings.Contains(r.URL.Text, "graphql") || last == "gql" || strings.HasPrefix(strings.TrimSpace(sent), "mutation"):
		return query.GraphQL(sent)
	case last == "_update_by_query", last == "_bulk" && strings.Contains(body, `"delete"`), strings.Contains(body, "_method=DELETE"),
		named == policy.Destroy && !strings.Contains(r.URL.Text, "password") && !strings.Contains(last, "upsert"):
		return policy.Destroy
	case r.Method == "POST" && isSearch(segments[len(segments)-1]),
		r.Method == "POST" && slices.ContainsFunc(segments, func(s string) bool { return isSearch(s) && s[0] == '_' }):
		return policy.Read
	}
	return policy.Write
}

// triggersJob tells the hooks that do their work on a GET, as a scheduler calls them: with a key, at a path that names the job.
func (r Request) triggersJob() bool {
	const jobs lexicon.Set = "deploy redeploy migrate purge flush rebuild reindex revalidate restart seed cron wp-cron"
	address, parameters, _ := strings.Cut(r.URL.Text, "?")
	segments := strings.Split(parse.URLPath(address), "/")
	last, _, _ := strings.Cut(segments[len(segments)-1], ".")
	hasKey := r.signedIn || slices.ContainsFunc(lexicon.Words(parameters), lexicon.Set("key token secret passphrase password").Has)
	return hasKey && (jobs.Has(last) || strings.HasPrefix(parse.URLPath(address), "api/cron/") && lexicon.NamedEffect(last) != policy.Read)
}

// rpcEffect goes by the name of a JSON-RPC method, since every call of one is a POST.
func rpcEffect(method string) policy.Effect {
	if effect, isVerb := lexicon.EffectOfName(method); isVerb {
		return effect
	}
	return policy.Write
}

// running gives the effect of a request that carries SQL. PUT and PATCH store it, whatever it says.
func (r Request) running(sql string) policy.Effect {
	if r.Method == "PUT" || r.Method == "PATCH" {
		return max(query.EffectOfSQL(sql), policy.Write)
	}
	return query.EffectOfSQL(sql)
}

func isSearch(segment string) bool {
	return lexicon.In(`search _search _msearch _count count _mget _explain _validate _analyze _field_caps _terms_enum _find _sql
		multi-search multi_search query query_range _query lookup`, segment)
}

// FollowFetch follows a GET of a URL.
func FollowFetch(c *engine.Call, tool, url string) {
	c.Name, c.Program = tool, &engine.Program{Names: "webfetch", Capability: policy.Default}
	Request{URL: engine.Found{Text: url}}.Send(c)
}
