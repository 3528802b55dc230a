package query

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// maxTargets bounds the databases listed for one statement. Past it the statement counts as unqualified.
const maxTargets = 64

const maxObjects = 8

// Words after which an object is named, and words that may stand between them and the name.
const (
	namingWords lexicon.Set = `FROM JOIN STRAIGHT_JOIN USING REFERENCES INTO UPDATE TABLE TABLES TRUNCATE VIEW SEQUENCE TRIGGER
		FUNCTION PROCEDURE EVENT CALL COPY DESCRIBE INSERT REPLACE MERGE DELETE DICTIONARY`
	fillerWords lexicon.Set = `IF NOT EXISTS ONLY IGNORE LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK OVERWRITE LATERAL OR`
)

// targets is where the objects that a statement names are.
type targets struct {
	databases   []string
	unqualified bool
	objects     []string
}

func (g *targets) none() bool { return len(g.databases) == 0 && !g.unqualified }

func (g *targets) add(databases ...string) {
	for _, name := range databases {
		if len(g.databases) >= maxTargets || strings.ContainsRune(name, Hole) {
			g.unqualified = true
		} else if !slices.Contains(g.databases, name) {
			g.databases = append(g.databases, name)
		}
	}
}

// addObject adds the place of an object whose name has these parts.
func (g *targets) addObject(parts []string, dialect Dialect) {
	if len(g.objects) < maxObjects {
		g.objects = append(g.objects, strings.Join(parts, "."))
	}
	qualifiers := parts[:len(parts)-1]
	// Outside MySQL a single qualifier may be a schema of the current database, and in PostgreSQL it always is.
	g.unqualified = g.unqualified || len(qualifiers) == 0 || len(qualifiers) == 1 && dialect != MySQL
	if dialect == Postgres {
		qualifiers = qualifiers[:max(len(qualifiers)-1, 0)]
	}
	g.add(qualifiers...)
}

// appendWithTargets appends s with the databases it acts on, and then a read of those that a change only takes data from.
func appendWithTargets(statements []Statement, s Statement, t tokens, dialect Dialect) []Statement {
	changed, read := findTargets(t, dialect)
	if s.Effect == policy.Read || s.Effect == policy.Unknown || changed.none() {
		changed.add(read.databases...)
		changed.unqualified = changed.unqualified || read.unqualified
		read = targets{}
	}
	s.Databases, s.Unqualified = changed.databases, changed.unqualified || changed.none()
	if s.Effect > policy.Read {
		s.Objects = changed.objects
	}
	statements = append(statements, s)
	if len(read.databases) > 0 && !slices.Equal(read.databases, s.Databases) || read.unqualified && !s.Unqualified {
		statements = append(statements, Statement{Effect: policy.Read, Verb: "SELECT", Databases: read.databases,
			Unqualified: read.unqualified})
	}
	return statements
}

func findTargets(t tokens, dialect Dialect) (changed, read targets) {
	head, kind := t.key(0), objectKind(t)
	// In UPDATE a JOIN b SET and DELETE a FROM a JOIN b, any of the tables may be the one changed.
	joinsChange := head == "UPDATE" || head == "DELETE" && t.key(1) != "FROM"
	for i := 0; i < len(t); i++ {
		key, before := t[i].key, t.key(i-1)
		joinsChange = joinsChange && key != "SET" && key != "WHERE"
		switch {
		case t[i].kind != word || before == ".":
		case head == "SHOW" && (key == "FROM" || key == "IN") && !lexicon.Set("COLUMNS FIELDS INDEX INDEXES KEYS").Has(before):
			read.add(t.at(i + 1).text)
		case head == "SHOW" && key == "TABLES", key == "UPDATE" && lexicon.Set("KEY FOR ON DO").Has(before), before == "ON":
		case key == kind && (key == "DATABASE" || key == "KEYSPACE" || key == "SCHEMA" && dialect != Postgres),
			key == "DATABASE" && before == "ON":
			if parts, _ := objectName(t, i+1); parts != nil {
				changed.add(parts...)
				changed.objects = parts
				changed.unqualified = changed.unqualified || key == "SCHEMA" && dialect == Generic
			}
		case key == "ON" && (head == "GRANT" || head == "REVOKE" || kind == "INDEX" || kind == "TRIGGER") && i > 0,
			key == "TO" && (head == "RENAME" || before == "RENAME"), key == "DESC" && i == 0:
			i = changed.addList(t, i, dialect)
		case key == "REFERENCES", key == "LIKE" && head == "CREATE",
			lexicon.Set("FROM JOIN STRAIGHT_JOIN USING").Has(key) && !joinsChange && (before != "DELETE" && !fillerWords.Has(before)):
			i = read.addList(t, i, dialect)
		case namingWords.Has(key) && (head != "DELETE" || i > 0 || !t.has("FROM")):
			i = changed.addList(t, i, dialect)
		}
	}
	return changed, read
}

// addList adds the objects named after the word at i, parted by commas, and gives the index of the last token it used.
func (g *targets) addList(t tokens, i int, dialect Dialect) int {
	for {
		parts, next := objectName(t, i+1)
		if parts == nil {
			return max(i, next-1)
		}
		g.addObject(parts, dialect)
		i = next
		if t.key(i) == "AS" {
			i++
		}
		if t.at(i).isName() && t.key(i+1) == "," {
			i++
		}
		if t.key(i) != "," {
			return next - 1
		}
	}
}

// objectName reads a name with its qualifiers at i, and gives the index after it.
func objectName(t tokens, i int) (parts []string, next int) {
	for fillerWords.Has(t.key(i)) {
		i++
	}
	if key := t.key(i); !t.at(i).isName() || t.key(i+1) != "." &&
		(namingWords.Has(key) || key == "SELECT" || key == "SET" || key == "DATABASE") {
		return nil, i
	}
	for {
		// BigQuery quotes a whole path, and SQL Server lets the schema be left out.
		parts = append(parts, strings.Split(t.at(i).text, ".")...)
		if t.key(i+1) != "." {
			return parts, i + 1
		}
		for i++; t.key(i) == "."; {
			i++
		}
	}
}
