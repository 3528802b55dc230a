package query

import (
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// Mongo gives the statements of a mongosh script: one for each call that shows what it does, and for each use and show.
func Mongo(script string) []Statement {
	m := mongoScript{tokens: scan.Text(script, scan.JavaScript), handles: map[string]string{}, defined: map[string]bool{}}
	t := m.tokens
	m.chains = make([]mongoChain, len(t))
	for i := range t {
		if t[i].Is("function") || t[i].Is("const") || t[i].Is("let") || t[i].Is("var") && t.At(i+3).Is("function") {
			m.defined[t.At(i+1).Text] = true
		}
	}
	for i := range t {
		m.follow(i)
		startsStatement := t[i].StartsLine || t.At(i-1).Is(";")
		switch {
		case startsStatement && t[i].Is("use") && t.At(i+1).Kind == scan.Name:
			m.use(m.bareWord(i + 1))
		case startsStatement && t[i].Is("show") && t.At(i+1).Kind == scan.Name:
			m.add(i, policy.Read, "show")
		case startsStatement && t[i].Kind == scan.Name && strings.ContainsRune(t[i].Text, Hole):
			m.add(i, policy.Unknown, "unrecognised statement")
		case t.At(i+1).Is(":") && MongoStage(t[i].Text) > policy.Read:
			m.add(i, MongoStage(t[i].Text), t[i].Text)
		case t.At(i + 1).Is("("):
			m.call(i)
		}
	}
	if len(m.statements) == 0 && len(t) > 0 {
		m.add(0, policy.Read, "expression")
	}
	return m.statements
}

type mongoScript struct {
	tokens     scan.Tokens
	statements []Statement
	// chains holds, for each token, what is known of the chain of members and calls that ends there.
	chains []mongoChain
	// handles gives the database of each variable that holds one, or a collection of one.
	handles map[string]string
	defined map[string]bool
}

type mongoChain struct {
	root      int
	database  string
	explained bool
}

// follow extends the chain that the token at i belongs to, and notes where a chain is assigned.
func (m *mongoScript) follow(i int) {
	t := m.tokens
	chain := mongoChain{root: i, database: m.handles[t[i].Text]}
	switch opener := t[i].Match; {
	case i >= 2 && t[i-1].Is("."):
		chain = m.chains[i-2]
	case t[i].Closes() && opener > 0 && opener < i && t[opener-1].Kind != scan.Symbol:
		chain = m.chains[opener-1]
		chain.explained = chain.explained || t[opener-1].Is("explain")
		if lexicon.Set("getSiblingDB getDB db").Has(t[opener-1].Text) && t[opener].Is("(") {
			chain.database = string(Hole)
			if t[opener+1].Kind == scan.String && opener+2 == i {
				chain.database = t[opener+1].Text
			}
		}
	}
	m.chains[i] = chain
	if next := t.At(i + 1); t.At(chain.root-1).Is("=") && !next.Is(".") && !next.Opens() {
		if name := t.At(chain.root - 2).Text; name != "db" {
			m.handles[name] = chain.database
		} else if chain.database != "" {
			m.use(chain.database)
		}
	}
}

// bareWord joins the tokens of a name such as shop-live.
func (m *mongoScript) bareWord(i int) string {
	var name strings.Builder
	for name.WriteString(m.tokens[i].Text); m.tokens.At(i + 1).Is("-"); i += 2 {
		name.WriteString("-" + m.tokens.At(i+2).Text)
	}
	return name.String()
}

func (m *mongoScript) use(database string) {
	m.statements = append(m.statements, Statement{Effect: policy.Read, Verb: "use", Use: database})
}

func (m *mongoScript) add(i int, effect policy.Effect, verb string) {
	s := plain(effect, verb)
	if database := m.chains[i].database; database != "" && !strings.ContainsRune(database, Hole) {
		s.Databases, s.Unqualified = []string{database}, false
	}
	m.statements = append(m.statements, s)
}

// call judges the call whose callee ends at i.
func (m *mongoScript) call(i int) {
	t := m.tokens
	name, argument := t[i].Text, t.At(i+2)
	switch {
	case t[i].Is("]") && t.At(i-1).Kind == scan.String:
		name = t[i-1].Text
	case t[i].Is("]"):
	case t[i].Kind != scan.Name:
		return
	case t.At(i - 1).Is("."):
	case name == "use" && argument.Kind == scan.String:
		m.use(argument.Text)
		return
	case name == "load" && argument.Kind == scan.String:
		m.statements = append(m.statements, Statement{Effect: policy.Unknown, Verb: name, Unqualified: true, Include: argument.Text})
		return
	case m.defined[name] || mongoGlobals.Has(name):
		return
	}
	effect, known := MongoCall(name, t, i+1)
	switch {
	case known && m.chains[i].explained:
		m.add(i, policy.Read, "explain")
	case known:
		m.add(i, effect, name)
	case !InertMethod(name):
		m.add(i, policy.Unknown, "function call")
	}
}
