package query

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// maxOpening is how many tokens LooksLikeSQL considers.
const maxOpening = 200

// englishWords mark a sentence: they are no names, or are reserved.
const englishWords lexicon.Set = "THE AN THIS THAT THESE THOSE YOUR MY OUR ITS THEIR PLEASE EVERYTHING SOMETHING IT"

// LooksLikeSQL reports whether text opens as an SQL statement does, and an English sentence does not.
func LooksLikeSQL(text string) bool {
	var t tokens
	for l := (lexer{rest: text, dialect: Generic, startsLine: true}); len(t) < maxOpening && l.skipBlanks(); {
		next := l.next()
		if englishWords.Has(next.key) {
			return false
		}
		if next.key != "(" || len(t) > 0 {
			t = append(t, next)
		}
	}
	for range maxNesting {
		if opensStatement(t) {
			return true
		}
		// BEGIN and SET say little, so the statement after them decides.
		end := t.index(";")
		if end < 0 || !lexicon.Set("BEGIN START SET USE").Has(t.key(0)) {
			break
		}
		t = t[end+1:]
	}
	return false
}

func opensStatement(t tokens) bool {
	shouted := t.at(0).text == t.key(0)
	titled := !shouted && t.at(0).text != strings.ToLower(t.key(0))
	switch second := t.key(1); t.key(0) {
	case "SELECT":
		return opensSelect(t, shouted, titled)
	case "INSERT", "REPLACE", "UPSERT", "MERGE":
		return (second == "INTO" || lexicon.Set("IGNORE OR OVERWRITE").Has(second)) &&
			(shouted || t.has("VALUES") || t.has("SELECT") || t.has("SET") || t.has("USING"))
	case "UPDATE":
		at := t.index("SET")
		return at > 1 && (t.from(at).has("=") || shouted) && (shouted || at <= afterName(t, 1)+2 || t.has("JOIN"))
	case "DELETE":
		return second == "FROM" && (shouted || endsClause(t, afterName(t, 2)) && (!titled || t.has("WHERE"))) ||
			shouted && t.has("FROM")
	case "TRUNCATE":
		return len(t) > 1 && (shouted || second == "TABLE" || !titled && endsClause(t, afterName(t, 1)))
	case "CREATE", "ALTER", "DROP":
		return opensDefinition(t, shouted, titled)
	case "WITH":
		return t.has("AS", "(") && (t.has("SELECT") || t.has("RETURNING"))
	case "GRANT", "REVOKE":
		return (t.has("TO") || t.has("FROM")) && (shouted ||
			t.has("ON") && lexicon.Set("ALL SELECT INSERT UPDATE DELETE USAGE").Has(second))
	case "EXPLAIN":
		return shouted && len(t) > 1 || t.has("SELECT") && t.has("FROM")
	case "COPY":
		return shouted && (t.has("FROM") || t.has("TO")) || t.has("FROM", "STDIN") || t.has("TO", "STDOUT")
	case "CALL":
		return t.key(afterName(t, 1)) == "(" && !titled
	case "DO":
		return t.at(1).kind == literal
	case "SHOW":
		return shouted && len(t) > 1 || !titled && len(t) <= 4 &&
			lexicon.Set("TABLES DATABASES PROCESSLIST VARIABLES GRANTS").Has(second)
	case "VACUUM", "REINDEX", "PRAGMA":
		return shouted || !titled && len(t) <= 4
	case "ANALYZE", "REFRESH", "RENAME", "LOCK", "OPTIMIZE", "DESCRIBE", "EXEC", "COMMENT", "LOAD":
		return shouted && t.at(1).isName() && (len(t) <= 3 || t.at(1).text == second)
	}
	return false
}

func opensSelect(t tokens, shouted, titled bool) bool {
	from := t.index("FROM")
	switch {
	case len(t) < 2:
		return false
	case shouted || t.key(1) == "*":
		return true
	case from < 0:
		return !titled && (t.at(1).kind != word && len(t) <= 4 || t.key(2) == "(")
	}
	// Columns are parted by commas or operators; three bare words in a row are a phrase.
	bare := 0
	for _, one := range t[1:from] {
		bare++
		if one.kind != word || clauseWords.Has(one.key) && one.key != "ALL" || one.key == "END" {
			bare = 0
		} else if bare > 2 {
			return false
		}
	}
	next := afterName(t, from+1)
	return (!titled || t.has("WHERE") || t.has(",")) &&
		(t.key(from+1) == "(" || endsClause(t, next) || len(t.at(next).text) <= 3 && endsClause(t, next+1))
}

func opensDefinition(t tokens, shouted, titled bool) bool {
	i := 1
	for lexicon.Set("OR REPLACE UNIQUE TEMP TEMPORARY UNLOGGED MATERIALIZED FOREIGN EXTERNAL").Has(t.key(i)) {
		i++
	}
	if !objectKinds.Has(t.key(i)) || len(t) <= i+1 {
		return false
	}
	if shouted || t.key(i+1) == "IF" || t.key(i+1) == "CONCURRENTLY" {
		return true
	}
	next := afterName(t, i+1)
	return !titled && (endsClause(t, next) || lexicon.Set("ADD DROP ALTER RENAME MODIFY OWNER SET").Has(t.key(next)))
}

// afterName gives the index after the name at i, which may be a placeholder such as %s or {}.
func afterName(t tokens, i int) int {
	for lexicon.Set("% $ : { #").Has(t.key(i)) {
		i++
	}
	_, next := objectName(t, i)
	if t.key(next) == "}" {
		next++
	}
	return next
}

func endsClause(t tokens, i int) bool {
	return i >= len(t) || lexicon.Set(`; , ( ) WHERE USING RETURNING LIMIT ORDER GROUP JOIN LEFT RIGHT INNER CROSS UNION AS ON
		CASCADE RESTART RESTRICT WITH`).Has(t.key(i))
}
