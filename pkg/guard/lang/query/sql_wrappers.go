package query

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

func (j judge) explain(t tokens) Statement {
	runs := false
	for i := 1; i < len(t); i++ {
		key := t[i].key
		if key == "ANALYZE" || key == "ANALYSE" {
			runs = !lexicon.Set("FALSE OFF").Has(t.key(i+1)) && t.at(i+1).text != "0"
		} else if _, isVerb := verbs.Of(key); isVerb && key != "(" || key == "EXECUTE" || strings.ContainsRune(key, Hole) {
			if runs {
				return j.deeper().statement(t[i:])
			}
			break
		}
	}
	return plain(policy.Read, t.key(0))
}

// prepare only remembers a statement: EXECUTE has its effect.
func (j judge) prepare(t tokens) Statement {
	if t.key(1) == "TRANSACTION" {
		return plain(policy.Write, "PREPARE TRANSACTION")
	}
	body := plain(policy.Unknown, "EXECUTE")
	if at := t.index("AS"); at >= 0 {
		body = j.deeper().statement(t.from(at + 1))
	} else if t.at(3).kind == literal {
		body.Effect = j.text(t[3].text)
	}
	j.prepared[t.key(1)] = body
	// The EXECUTE may come in another call of the same session, so the change counts here too.
	return plain(body.Effect, "PREPARE")
}

func (j judge) execute(t tokens) Statement {
	if body, ok := j.prepared[t.key(1)]; ok {
		j.raiseByCalls(&body, t.from(2))
		return body
	}
	s := plain(max(policy.Unknown, j.quotedStatements(t)), "EXECUTE")
	name := t.from(strings.Count(t.key(0), "EXEC"))
	for name.key(1) == "." {
		name = name.from(2)
	}
	if lexicon.Set(
		"SP_HELP SP_WHO SP_COLUMNS SP_TABLES SP_DATABASES SP_SPACEUSED SP_LOCK SP_PKEYS SP_FKEYS SP_DEPENDS",
	).HasPrefixOf(
		name.key(0),
	) {
		s.Effect = policy.Read
	}
	j.raiseByClauses(&s, t)
	return s
}

// copy judges COPY, or with onClient \copy, where the file or program is not the server's.
func (j judge) copy(t tokens, onClient bool) Statement {
	s, rest := plain(policy.Read, "COPY"), t
	if t.key(1) == "(" {
		end := t.pairs()[1]
		inner := j.deeper().statement(t[2:end])
		s.raise(inner.Effect, inner.Verb)
		rest = t.from(end)
	}
	switch {
	case !onClient && (rest.has("TO", "PROGRAM") || rest.has("FROM", "PROGRAM")):
		s.raise(policy.Unknown, "COPY PROGRAM")
	case rest.has("FROM") || !rest.has("TO"):
		s.raise(policy.Write, "COPY FROM")
	case !onClient && j.dialect == Postgres && !rest.has("TO", "STDOUT"):
		s.raise(policy.Write, "COPY TO")
	}
	return s
}
