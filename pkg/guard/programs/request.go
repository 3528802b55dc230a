package programs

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
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// request is an HTTP request, from whichever client.
type request struct {
	method string
	url    found
	body   bash.Stream
	// signedIn says that it carries credentials, and so uses the sign_in capability.
	signedIn bool
}

func (r request) send(c *call) {
	r.method = strings.ToUpper(cmp.Or(parse.URLQuery(r.url.Text, "_method"), r.method, "GET"))
	engine.Keywords(c, "GET POST PUT DELETE")
	c.SetAction(r.method)
	if r.signedIn {
		c = c.Using(policy.CapSignIn)
	}
	host, port := policy.SplitAddress(r.url.Text)
	if port == 0 {
		port = 80
		if strings.HasPrefix(r.url.Text, "https:") {
			port = 443
		}
	}
	if (!r.isSafe() || strings.HasPrefix(parse.URLPath(r.url.Text), "sign")) && engine.IsDashboard(c, host, port) {
		c.Tamper("dashboard", "would post to relaybay's dashboard or sign in to it")
	}
	if host == "api.github.com" {
		githubAPI(c, r.method, parse.URLPath(r.url.Text), r.body.Read())
		return
	}
	targets := c.Address(r.url, port)
	if len(targets) == 0 && !bash.HasHole(host) {
		targets = r.url.Targets(c.Map().AtProvider(host, r.url.Text))
	}
	if len(targets) == 0 && !r.isSafe() && strings.Contains(r.url.Text, "graphql") { // such an API takes its ids in the body
		targets = r.url.Targets(c.Map().AtProvider(host, r.body.Read()))
	}
	if len(targets) == 0 {
		targets = kubeAPITargets(c, r.url)
	}
	if len(targets) > 0 || len(c.PartOf) > 0 {
		c.Reach(r.effect(), targets)
	} else {
		c.Offline()
	}
}

func (r request) isSafe() bool { return lexicon.In("GET HEAD OPTIONS TRACE PROPFIND QUERY", r.method) }

// effect goes by what the request does, as far as its path and body tell, and otherwise by its method.
func (r request) effect() policy.Effect {
	sql, _ := url.QueryUnescape(parse.URLQuery(r.url.Text, "query"))
	switch {
	case r.method == "DELETE" || r.method == "PURGE":
		return destroy
	case bash.HasHole(r.method):
		return unknown
	case query.LooksLikeSQL(sql):
		return r.running(sql)
	case r.isSafe():
		return read
	}
	body := r.body.Read()
	document := toolconfig.ParseDocument("body.json", body)
	sent := cmp.Or(document.Get("query").Text(), document.Get("sql").Text(), body)
	segments := strings.Split(parse.URLPath(r.url.Text), "/")
	last := segments[len(segments)-1]
	if words := lexicon.Words(last); len(segments) > 1 && (len(words) == 0 || parse.Number(words[0]) > 0) {
		last = segments[len(segments)-2] // /orders/delete/17
	}
	named := lexicon.NamedEffect(last)
	if r.method != "POST" && len(lexicon.Words(last)) > 1 { // PUT /products/drop-earrings names a thing
		named = write
	}
	switch {
	case query.LooksLikeSQL(sent):
		return r.running(sent)
	case strings.Contains(r.url.Text, "graphql") || last == "gql" || strings.HasPrefix(strings.TrimSpace(sent), "mutation"):
		return query.GraphQL(sent)
	case last == "_update_by_query", last == "_bulk" && strings.Contains(body, `"delete"`), strings.Contains(body, "_method=DELETE"),
		named == destroy && !strings.Contains(r.url.Text, "password") && !strings.Contains(last, "upsert"):
		return destroy
	case r.method == "POST" && isSearch(segments[len(segments)-1]),
		r.method == "POST" && slices.ContainsFunc(segments, func(s string) bool { return isSearch(s) && s[0] == '_' }):
		return read
	}
	return write
}

// running gives the effect of a request that carries SQL. PUT and PATCH store it, whatever it says.
func (r request) running(sql string) policy.Effect {
	if r.method == "PUT" || r.method == "PATCH" {
		return max(query.EffectOfSQL(sql), write)
	}
	return query.EffectOfSQL(sql)
}

func isSearch(segment string) bool {
	return lexicon.In(`search _search _msearch _count count _mget _explain _validate _analyze _field_caps _terms_enum _find _sql
		multi-search multi_search query query_range _query lookup`, segment)
}
