package database

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

// Connection is where a database client is pointed.
type Connection struct {
	Address  engine.Found // a host, a list of hosts or a URL
	Port     int
	Database string
	User     string
}

func defaultPort(url string) int {
	switch scheme := strings.TrimPrefix(url, "jdbc:"); {
	case strings.HasPrefix(scheme, "postgres"):
		return 5432
	case strings.HasPrefix(scheme, "mysql"), strings.HasPrefix(scheme, "maria"):
		return 3306
	case strings.HasPrefix(scheme, "redis"):
		return 6379
	case strings.HasPrefix(scheme, "mongo"):
		return 27017
	}
	return 0
}

// Keywords reads libpq's key=value form, and the like with semicolons.
func Keywords(text string) map[string]string {
	values := map[string]string{}
	for _, pair := range parse.Words(strings.NewReplacer(";", " ", " = ", "=").Replace(text)) {
		key, value, _ := strings.Cut(pair, "=")
		values[strings.ToLower(key)] = value
	}
	return values
}

// DSN reads a connection string in any of the usual forms: a URL, key=value pairs, or Go's user@tcp(host)/name.
func DSN(text engine.Found) Connection {
	switch {
	case parse.IsURL(text.Text):
		return Connection{Address: text}
	case strings.Contains(text.Text, "tcp("):
		_, rest, _ := strings.Cut(text.Text, "tcp(")
		return Connection{Address: text.With("mysql://" + strings.Replace(rest, ")", "", 1))}
	case strings.Contains(text.Text, "="):
		values := Keywords(text.Text)
		return Connection{
			text.With(cmp.Or(values["hostaddr"], values["host"], values["server"])), parse.Number(values["port"]),
			cmp.Or(values["dbname"], values["database"]), values["user"],
		}
	}
	return Connection{Address: text}
}

func (conn Connection) open(c *engine.Call, dialect query.Dialect) *session {
	s := &session{Call: c, dialect: dialect, database: conn.Database}
	hosts := conn.Address.Text
	if scheme, rest, isURL := strings.Cut(hosts, "://"); isURL {
		if at := strings.LastIndexByte(strings.Split(rest, "?")[0], '@'); at >= 0 {
			conn.User, _, _ = strings.Cut(rest[:at], ":")
			rest = rest[at+1:]
		}
		s.database = cmp.Or(s.database, parse.URLQuery(rest, "dbname"), parse.URLPath(rest))
		conn.Port = cmp.Or(parse.Number(parse.URLQuery(rest, "port")), conn.Port, defaultPort(scheme))
		hosts = cmp.Or(parse.URLQuery(rest, "host"), rest[:strings.IndexAny(rest+"/", "/?;")], policy.Loopback)
	}
	for host := range strings.SplitSeq(hosts, ",") {
		s.server = append(s.server, c.Address(conn.Address.With(host), conn.Port)...)
	}
	if instance, isSocket := strings.CutPrefix(hosts, "/cloudsql/"); isSocket {
		s.server = lookup.Resources(c, "gcp", []string{instance})
	}
	if _, project, pooled := strings.Cut(conn.User, "."); pooled && strings.Contains(hosts, "supabase.") {
		s.server = c.Cloud("supabase", conn.Address.With(project)) // the pooler's host is shared by all customers
	}
	if host, _ := policy.SplitAddress(hosts); len(s.server) == 0 && host != policy.Loopback {
		s.server = engine.StandsFor(c, conn.Address)
	}
	return s
}

// Reaches gives the environments behind a connection.
func (conn Connection) Reaches(c *engine.Call) []engine.Target {
	return conn.open(c, query.Generic).targets()
}
