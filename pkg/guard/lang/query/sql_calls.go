package query

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// clauseWords may be followed by an expression, and by a parenthesis that is no call.
const clauseWords lexicon.Set = `SELECT FROM WHERE AND OR NOT IN ON BY JOIN HAVING WHEN THEN ELSE CASE IS LIKE ILIKE RLIKE
	REGEXP BETWEEN EXISTS ANY ALL SOME DISTINCT UNION INTERSECT EXCEPT MINUS LIMIT OFFSET VALUES USING LATERAL APPLY OVER FILTER
	GROUP WITHIN SETS ROW ARRAY RETURNING RETURN SET TO FOR ZONE ESCAPE SIMILAR OVERLAPS INTERVAL VARIADIC TOP QUALIFY PREWHERE
	PIVOT UNPIVOT XOR DIV MOD AS WITH MATERIALIZED OPERATOR PERFORM QUERY DEFAULT IF ELSIF WHILE PRINT FIRST NEXT BOTH LEADING
	TRAILING PLACING PASSING SYMMETRIC ROWS RANGE GROUPS BINARY ASSERT STRAIGHT_JOIN SQL_NO_CACHE SQL_CALC_FOUND_ROWS
	DISTINCTROW PERCENT TIES TABLE OPTION AGAINST COLUMNS RAISERROR CURSOR`

// raiseByCalls makes a statement as grave as the functions it calls. One that is not known to be pure may do anything.
func (j judge) raiseByCalls(s *Statement, t tokens) {
	var partner []int
	for i := range t {
		if !t[i].isName() || t.key(i+1) != "(" || clauseWords.Has(t[i].key) && t.key(i-1) != "." {
			continue
		}
		start := i
		for t.key(start-1) == "." && t.at(start-2).isName() && i-start < 6 {
			start -= 2
		}
		effect := functionEffect(t[start].text, t[i].text, start < i, j.dialect)
		if effect == policy.Unknown {
			if partner == nil {
				partner = t.pairs()
			}
			if !isCall(t, partner, start, i+1) {
				continue
			}
			s.raise(effect, "function call")
			if strings.HasPrefix(t[i].key, "DBLINK") || strings.HasPrefix(t[i].key, "OPENQUERY") {
				s.raise(j.quotedStatements(t[i:min(partner[i+1], i+maxBracketName)]), "function call")
			}
		} else if effect > policy.Read {
			s.raise(effect, "SELECT "+strings.ToLower(t[i].text))
		}
	}
}

// isCall tells a call whose name starts at start from an alias with columns, a type with a size, or a CTE.
func isCall(t tokens, partner []int, start, open int) bool {
	if end := partner[open]; t.key(end+1) == "AS" {
		if next := t.key(end + 2); next == "MATERIALIZED" || next == "NOT" ||
			next == "(" && lexicon.Set("SELECT VALUES WITH INSERT UPDATE DELETE TABLE (").Has(t.key(end+3)) {
			return false
		}
	}
	switch before := t.at(start - 1); {
	case before.key == ")":
		return lexicon.Set("ON TOP OPERATOR").Has(t.key(partner[start-1]-1)) && t.key(partner[start-1]-2) != ")"
	case before.kind == word:
		return clauseWords.Has(before.key) && before.key != "AS" && before.key != "TABLE"
	default:
		return before.key != "::" && before.kind != quotedName
	}
}

func functionEffect(schema, name string, qualified bool, dialect Dialect) policy.Effect {
	lower := strings.ToLower(name)
	effect, listed := functions.Of(lower)
	switch {
	case effect != policy.Read && listed:
		return effect
	case qualified && !lexicon.Set("pg_catalog sys safe net auth extensions").Has(strings.ToLower(schema)):
		return policy.Unknown
	case listed:
		return effect
	}
	effect, listed = functionFamilies.OfPrefix(lower)
	if listed {
		return effect
	}
	if dialect != Postgres && otherEnginesFunctions.Has(lower) || dialect == Generic && isClickHouseFunction(name) {
		return policy.Read
	}
	return policy.Unknown
}

// isClickHouseFunction knows the families of ClickHouse, whose functions are many, are written in camel case and change nothing.
func isClickHouseFunction(name string) bool {
	const families lexicon.Set = `to array uniq quantile count sum avg min max arg any group top format parse JSON date add
		subtract dict has is if multi split replace extract starts ends position length lower upper trim map tuple bit from
		current simple cut domain`
	first := strings.IndexFunc(name[min(len(name), 1):], func(r rune) bool { return r < 'a' }) + 1
	return first > 0 && name[first] != '_' && families.Has(name[:first]) || strings.HasPrefix(name, "JSON")
}
