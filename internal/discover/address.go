package discover

import (
	"net"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// address is the part of a URL that is no secret.
type address struct {
	scheme, user, host, name string
	port                     int
	hasPassword              bool
	// replicas are the hosts after the first, each with its port.
	replicas []string
}

// parseAddress does not use net/url, which refuses or misreads the unescaped passwords that people paste into .env files.
func parseAddress(text string) address {
	var a address
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		scheme, rest = "", text
	}
	a.scheme, _, _ = strings.Cut(strings.TrimPrefix(strings.ToLower(scheme), "jdbc:"), "+")
	if query := queryStart().FindStringIndex(rest); query != nil {
		rest = rest[:query[1]-1]
	}
	if end := webPath().FindStringIndex(rest); a.isWeb() && end != nil {
		rest = rest[:end[1]-1]
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		a.user, _, a.hasPassword = strings.Cut(rest[:at], ":")
		rest = rest[at+1:]
	}
	authority, name, _ := strings.Cut(rest, "/")
	authority, _, _ = strings.Cut(authority, ";")
	members := strings.Split(authority, ",")
	a.host, a.port = policy.SplitAddress(members[0])
	a.replicas = members[1:]
	a.name, _, _ = strings.Cut(strings.ReplaceAll(name, ";", "?"), "?")
	return a
}

// queryStart finds a query that follows a host and path, where an @ no longer ends the credentials.
var queryStart = lazyPattern(`^(?:.*@)?(?:[\w.:-]+,)*[\w.-]+\.[\w-]+(?::\d+)?/[\w.-]*[?;]\w+=`)

// webPath finds where the path of a web address starts, since a path may hold an @ too.
var webPath = lazyPattern(`^(?:[^/]*@)?[\w.-]+(?::\d+)?[/?#]`)

func (a address) isWeb() bool {
	return slices.Contains([]string{"http", "https", "ws", "wss"}, a.scheme)
}

func (a address) baseURL() string {
	scheme := "https"
	if a.scheme == "http" || a.scheme == "" && isLoopback(a.host) {
		scheme = "http"
	}
	if a.port != 0 {
		return scheme + "://" + net.JoinHostPort(a.host, strconv.Itoa(a.port))
	}
	return scheme + "://" + a.host
}

// databaseType gives the type that a URL scheme, an adapter or a word of a variable's name stands for, or "".
func databaseType(word string) string {
	switch word {
	case "postgres", "postgresql", "postgis", "pg", "pgsql", "psql", "ecto", "cockroachdb":
		return "postgres"
	case "mysql", "mysql2", "mariadb", "trilogy":
		return "mysql"
	case "redis", "rediss", "valkey":
		return "redis"
	case "mongo", "mongodb", "mongosh":
		return "mongodb"
	case "mssql", "sqlserver":
		return "sqlserver"
	case "clickhouse", "libsql", "cassandra", "neo4j", "oracle", "elasticsearch", "opensearch":
		return word
	}
	return ""
}

func databaseOnPort(port int) string {
	return map[int]string{5432: "postgres", 3306: "mysql", 6379: "redis", 27017: "mongodb", 1433: "sqlserver"}[port]
}

var userName = lazyPattern(`^[a-z][a-z_-]{0,23}\d?(-user)?$`)

// plainUser drops a user name that could be a token, as some providers' are.
func plainUser(user string) string { return userName().FindString(user) }

var supabaseName = lazyPattern(`^(?:db\.)?([a-z0-9]+)\.supabase\.(?:co|in)$`)

// supabaseRef gives the Supabase project that a host, or a pooler's user, belongs to.
func supabaseRef(host, user string) string {
	if match := supabaseName().FindStringSubmatch(host); match != nil && isReachable(host) {
		return match[1]
	}
	if _, ref, found := strings.Cut(user, "."); found && strings.HasSuffix(host, ".pooler.supabase.com") {
		return supabaseRef(ref+".supabase.co", "")
	}
	return ""
}

func withoutCredentials(remote string) string {
	scheme, rest, isURL := strings.Cut(remote, "://")
	if at := strings.LastIndexByte(rest, '@'); isURL && at >= 0 && (scheme != "ssh" || strings.Contains(rest[:at], ":")) {
		return scheme + "://" + rest[at+1:]
	}
	return remote
}
