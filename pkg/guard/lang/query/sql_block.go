package query

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// text gives the effect of SQL that a statement holds as a string.
func (j judge) text(sql string) policy.Effect {
	if j.depth >= maxNesting {
		return policy.Unknown
	}
	return Gravest(readScript(sql, j.deeper(), j.dialect == MySQL).statements)
}

// quotedStatements gives the gravest effect among the strings from which a statement builds SQL to run.
func (j judge) quotedStatements(t tokens) policy.Effect {
	gravest := policy.NoEffect
	j.procedural = false
	for _, one := range t {
		if one.kind == literal {
			gravest = max(gravest, j.text(one.text))
		}
	}
	return gravest
}

// do judges a PL/pgSQL block by its body, and MySQL's DO by its calls.
func (j judge) do(t tokens) Statement {
	s := plain(policy.Read, "DO")
	if j.dialect == MySQL {
		j.raiseByCalls(&s, t.from(1))
		return s
	}
	if at := t.index("LANGUAGE"); at >= 0 && !strings.EqualFold(t.at(at+1).text, "plpgsql") || len(t) < 2 {
		return plain(policy.Unknown, "DO")
	}
	j.procedural = true
	for i, one := range t.from(1) {
		if one.kind == literal && t.key(i) != "LANGUAGE" {
			s.raise(j.text(one.text), "DO")
		} else if one.key != "LANGUAGE" && t.key(i) != "LANGUAGE" {
			s.raise(policy.Unknown, "DO")
		}
	}
	return s
}

// procedure judges what stands between two semicolons of a PL/pgSQL block: the heads of control structures, and then a statement.
func (j judge) procedure(t tokens) Statement {
	s := plain(policy.Read, "DO")
	expression := func(t tokens) {
		j.raiseByClauses(&s, t)
		if t.has("EXECUTE") {
			s.raise(max(policy.Unknown, j.quotedStatements(t)), "EXECUTE")
		}
		j.raiseByCalls(&s, t)
	}
	for len(t) > 0 {
		switch head := t.key(0); {
		case head == "<" && t.key(4) == ">":
			t = t.from(5)
		case lexicon.Set("BEGIN DECLARE ELSE LOOP EXCEPTION").Has(head):
			t = t.from(1)
		case lexicon.Set("IF ELSIF ELSEIF WHEN CASE FOR FOREACH WHILE").Has(head):
			end := 1
			for end < len(t) && t[end].key != "THEN" && t[end].key != "LOOP" {
				end++
			}
			expression(t[1:end])
			t = t.from(end + 1)
		default:
			_, isVerb := verbs.Of(head)
			if isVerb && verbEffect(head) > policy.Read || lexicon.Set("COPY DO EXPLAIN").Has(head) {
				j.procedural = false
				inner := j.deeper().statement(t)
				s.raise(inner.Effect, inner.Verb)
			} else if strings.ContainsRune(head, Hole) {
				s.raise(policy.Unknown, "DO")
			} else {
				expression(t)
			}
			return s
		}
	}
	return s
}
