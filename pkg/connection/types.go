package connection

import (
	"slices"
	"strings"
)

// databases holds each type's usual port, and the words that stand for it as a URL's scheme, an adapter or a part of a name.
var databases = [...]struct {
	name  string
	port  int
	words string
}{
	{"postgres", 5432, "postgresql postgis pg pgsql psql npgsql ecto cockroachdb"},
	{"mysql", 3306, "mysql2 mariadb trilogy"},
	{"redis", 6379, "rediss valkey"},
	{"mongodb", 27017, "mongo mongosh"},
	{"sqlserver", 1433, "mssql sqlsrv"},
	{"oracle", 1521, ""},
	{"cassandra", 9042, ""},
	{"neo4j", 7687, ""},
	// These have several usual ports, or are reached over HTTPS.
	{"clickhouse", 0, ""},
	{"libsql", 0, ""},
	{"elasticsearch", 0, ""},
	{"opensearch", 0, ""},
}

// DatabaseType gives the type of database that a word in lower case stands for, as relaybay.toml spells it, or "".
func DatabaseType(word string) string {
	for _, db := range databases {
		if word == db.name || word != "" && strings.Contains(db.words, word) && slices.Contains(strings.Fields(db.words), word) {
			return db.name
		}
	}
	return ""
}

// UsualPort gives the port that a database's clients take when none is given, or 0. The word is one that DatabaseType knows.
func UsualPort(word string) int {
	name := DatabaseType(word)
	for _, db := range databases {
		if db.name == name {
			return db.port
		}
	}
	return 0
}

// DatabaseOnPort gives the type of database whose usual port this is, or "".
func DatabaseOnPort(port int) string {
	for _, db := range databases {
		if port != 0 && db.port == port {
			return db.name
		}
	}
	return ""
}
