package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// connection is where a database client is pointed.
type connection struct {
	address  found // a host, a list of hosts or a URL
	port     int
	database string
	user     string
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

// keywords reads libpq's key=value form, and the like with semicolons.
func keywords(text string) map[string]string {
	values := map[string]string{}
	for _, pair := range parse.Words(strings.NewReplacer(";", " ", " = ", "=").Replace(text)) {
		key, value, _ := strings.Cut(pair, "=")
		values[strings.ToLower(key)] = value
	}
	return values
}

// dsn reads a connection string in any of the usual forms: a URL, key=value pairs, or Go's user@tcp(host)/name.
func dsn(text found) connection {
	switch {
	case parse.IsURL(text.Text):
		return connection{address: text}
	case strings.Contains(text.Text, "tcp("):
		_, rest, _ := strings.Cut(text.Text, "tcp(")
		return connection{address: text.With("mysql://" + strings.Replace(rest, ")", "", 1))}
	case strings.Contains(text.Text, "="):
		values := keywords(text.Text)
		return connection{
			text.With(cmp.Or(values["hostaddr"], values["host"], values["server"])), parse.Number(values["port"]),
			cmp.Or(values["dbname"], values["database"]), values["user"],
		}
	}
	return connection{address: text}
}

func (conn connection) open(c *call, dialect query.Dialect) *session {
	s := &session{call: c, dialect: dialect, database: conn.database}
	hosts := conn.address.Text
	if scheme, rest, isURL := strings.Cut(hosts, "://"); isURL {
		if at := strings.LastIndexByte(strings.Split(rest, "?")[0], '@'); at >= 0 {
			conn.user, _, _ = strings.Cut(rest[:at], ":")
			rest = rest[at+1:]
		}
		s.database = cmp.Or(s.database, parse.URLQuery(rest, "dbname"), parse.URLPath(rest))
		conn.port = cmp.Or(parse.Number(parse.URLQuery(rest, "port")), conn.port, defaultPort(scheme))
		hosts = cmp.Or(parse.URLQuery(rest, "host"), rest[:strings.IndexAny(rest+"/", "/?;")], policy.Loopback)
	}
	for host := range strings.SplitSeq(hosts, ",") {
		s.server = append(s.server, c.Address(conn.address.With(host), conn.port)...)
	}
	if instance, isSocket := strings.CutPrefix(hosts, "/cloudsql/"); isSocket {
		s.server = resources(c, "gcp", []string{instance})
	}
	if _, project, pooled := strings.Cut(conn.user, "."); pooled && strings.Contains(hosts, "supabase.") {
		s.server = c.Cloud("supabase", conn.address.With(project)) // the pooler's host is shared by all customers
	}
	if host, _ := policy.SplitAddress(hosts); len(s.server) == 0 && host != policy.Loopback {
		s.server = engine.StandsFor(c, conn.address)
	}
	return s
}

// reaches gives the environments behind a connection.
func (conn connection) reaches(c *call) []target { return conn.open(c, query.Generic).targets() }
