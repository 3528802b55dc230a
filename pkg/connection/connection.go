// Package connection reads connection strings, for the guard and for discovery alike. It never returns a password.
package connection

import (
	"cmp"
	"strconv"
	"strings"
)

// Address is what a connection string says of where it leads.
type Address struct {
	// Scheme is in lower case, without "jdbc:" before it or a driver after it. It is empty for key=value pairs and a bare host.
	Scheme string
	// Hosts are as written, each with its port if it has one. A replica set has several, and a local socket may have none.
	Hosts []string
	// Port is one that is given apart from the hosts, or 0.
	Port           int
	Database, User string
	HasPassword    bool
}

// Parse reads a URL, the key=value pairs of libpq, ADO.NET, ODBC or PDO, Go's user@tcp(host)/name, or a bare host.
func Parse(text string) Address {
	text = strings.TrimSpace(text)
	if scheme, rest, found := cutScheme(text); found {
		return parseURL(scheme, rest)
	}
	if login, rest, found := strings.Cut(text, "tcp("); found && (login == "" || strings.HasSuffix(login, "@")) {
		return parseURL("mysql", login+strings.Replace(rest, ")", "", 1))
	}
	if IsPairs(text) {
		return ParsePairs(text)
	}
	return parseURL("", text)
}

// Scheme gives Parse(text).Scheme, without taking the rest of a URL apart.
func Scheme(text string) string {
	if scheme, _, found := cutScheme(strings.TrimSpace(text)); found {
		return scheme
	}
	return Parse(text).Scheme
}

func cutScheme(text string) (scheme, rest string, found bool) {
	scheme, rest, found = strings.Cut(text, "://")
	if !found || strings.ContainsAny(scheme, "= @") {
		return "", "", false
	}
	scheme, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(scheme), "jdbc:"), "r2dbc:"), "+")
	return scheme, rest, true
}

// IsWeb reports whether the address is that of a web site or an API.
func (a Address) IsWeb() bool {
	return a.Scheme == "http" || a.Scheme == "https" || a.Scheme == "ws" || a.Scheme == "wss"
}

// SupabaseProject gives the project that an address at Supabase belongs to, or "". At the pooler, whose host every
// customer shares, only the user's name tells.
func (a Address) SupabaseProject() string {
	if len(a.Hosts) == 0 {
		return ""
	}
	host, _, _ := strings.Cut(strings.ToLower(a.Hosts[0]), ":")
	if _, project, found := strings.Cut(a.User, "."); found && strings.HasSuffix(host, ".pooler.supabase.com") {
		return project
	}
	project, domain, _ := strings.Cut(strings.TrimPrefix(host, "db."), ".")
	if domain == "supabase.co" || domain == "supabase.in" {
		return project
	}
	return ""
}

// parseURL does not use net/url, which refuses several hosts and misreads the unescaped passwords that people paste.
func parseURL(scheme, rest string) Address {
	a := Address{Scheme: scheme}
	if start := hostStart(rest, a.IsWeb()); start > 0 {
		a.User, _, a.HasPassword = strings.Cut(rest[:start-1], ":")
		rest = rest[start:]
	}
	place, options := rest, ""
	if end := strings.IndexAny(rest, "?;#"); end >= 0 {
		place, options = rest[:end], rest[end+1:]
	}
	hosts, path, _ := strings.Cut(place, "/")
	a.setHosts(hosts)
	a.Database = strings.TrimRight(path, "/")
	if options != "" && !a.IsWeb() {
		a.override(Pairs(strings.ReplaceAll(options, "&", ";")))
	}
	return a
}

// hostStart gives the index after the @ that ends the credentials, or 0. A password may hold any character, and a query
// or a web address's path may hold an @ too.
func hostStart(rest string, isWeb bool) int {
	if end := strings.IndexAny(rest, "/?#"); isWeb && end >= 0 {
		if start := strings.LastIndexByte(rest[:end], '@') + 1; isHostList(rest[start:end]) {
			return start
		}
	}
	for end := len(rest); end >= 0; {
		start := strings.LastIndexByte(rest[:end], '@') + 1
		if opensQuery(rest[start:end], start == 0) {
			return start
		}
		end = start - 1
	}
	return strings.LastIndexByte(rest, '@') + 1
}

// opensQuery reports whether text is hosts, a path and the start of a query. After an @ it may as well be the rest of a
// password, so there it needs a path and a likely host.
func opensQuery(text string, isFirst bool) bool {
	end := strings.IndexAny(text, "?;")
	if end < 0 || !strings.Contains(text[end:], "=") {
		return false
	}
	hosts, _, hasPath := strings.Cut(text[:end], "/")
	return isHostList(hosts) && (isFirst || hasPath && (strings.ContainsAny(hosts, ".:") || hosts == "localhost"))
}

func isHostList(text string) bool {
	for host := range strings.SplitSeq(text, ",") {
		if _, after, isIPv6 := strings.Cut(host, "]"); isIPv6 {
			host = after
		}
		if _, port, found := strings.Cut(host, ":"); found && !isNumber(port) {
			return false
		}
	}
	return true
}

func isNumber(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func (a *Address) setHosts(list string) {
	a.Hosts = nil
	for host := range strings.SplitSeq(list, ",") {
		host, _, _ = strings.Cut(strings.TrimSpace(host), `\`) // SQL Server's instance
		if isNumber(host) && len(a.Hosts) > 0 {
			a.Port, _ = strconv.Atoi(host) // and its port
		} else if host != "" {
			a.Hosts = append(a.Hosts, host)
		}
	}
}

// override takes what pairs say, which wins over the rest of a URL as it does in libpq.
func (a *Address) override(pairs map[string]string) {
	first := func(keys ...string) (value string) {
		for _, key := range keys {
			value = cmp.Or(value, pairs[key])
		}
		return value
	}
	if hosts := first("hostaddr", "host", "server", "data source", "address", "addr", "servername"); hosts != "" {
		a.setHosts(strings.TrimPrefix(hosts, "tcp:"))
	}
	if port, err := strconv.Atoi(pairs["port"]); err == nil {
		a.Port = port
	}
	a.Database = cmp.Or(first("dbname", "database", "initial catalog", "databasename"), a.Database)
	a.User = cmp.Or(first("user", "username", "user id", "uid"), a.User)
	a.HasPassword = a.HasPassword || first("password", "pwd") != ""
}
