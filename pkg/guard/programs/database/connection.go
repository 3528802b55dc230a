package database

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Connection is where a database client is pointed.
type Connection struct {
	Address  engine.Found // a host, a list of hosts or a URL
	Port     int
	Database string
	User     string
}

// DSN reads a connection string in any of the usual forms: a URL, key=value pairs, or Go's user@tcp(host)/name.
func DSN(text engine.Found) Connection {
	if parse.IsURL(text.Text) || strings.Contains(text.Text, "tcp(") || !strings.Contains(text.Text, "=") {
		return Connection{Address: text}
	}
	pairs := connection.ParsePairs(text.Text)
	return Connection{text.With(strings.Join(pairs.Hosts, ",")), pairs.Port, pairs.Database, pairs.User}
}

func (conn Connection) open(c *engine.Call, dialect query.Dialect) *session {
	s := &session{Call: c, dialect: dialect, database: conn.Database}
	if files := connection.Files(conn.Address.Text); files != nil {
		c.StaysHere()
		for _, file := range files { // Prisma reads a path from its schema's folder
			s.server = slices.Concat(s.server, engine.ListedFile(c, file), engine.ListedFile(c, toolconfig.Absolute(c.Path("prisma"), file)))
		}
		return s
	}
	if conn.Address.Text == "" && strings.ContainsAny(conn.Database, "/.") { // a setting's "database" is a path for SQLite
		s.server = engine.ListedFile(c, conn.Database)
		return s
	}
	server := connection.Address{Hosts: strings.Split(conn.Address.Text, ","), User: conn.User}
	if text := conn.Address.Text; strings.Contains(text, "://") || strings.Contains(text, "tcp(") {
		server = connection.Parse(text)
		server.User, s.database = cmp.Or(server.User, conn.User), cmp.Or(s.database, server.Database)
		conn.Port = cmp.Or(server.Port, conn.Port, connection.UsualPort(server.Scheme))
	}
	if len(server.Hosts) == 0 {
		server.Hosts = []string{policy.Loopback}
	}
	first := server.Hosts[0]
	engine.WithPart(c, s.database, func() {
		for _, host := range server.Hosts {
			s.server = append(s.server, c.Address(conn.Address.With(host), conn.Port)...)
		}
	})
	if instance, isSocket := strings.CutPrefix(first, "/cloudsql/"); isSocket {
		s.server = lookup.Resources(c, "gcp", []string{instance})
	}
	if project := server.SupabaseProject(); project != "" && strings.Contains(first, ".pooler.") { // a host that all customers share
		s.server = c.Cloud("supabase", conn.Address.With(project))
	}
	if host, _ := policy.SplitAddress(first); len(s.server) == 0 && host != policy.Loopback {
		s.server = engine.StandsFor(c, conn.Address)
	}
	return s
}

// Reaches gives the environments behind a connection.
func (conn Connection) Reaches(c *engine.Call) []engine.Target {
	if conn.Address.Text == "" && conn.Database == "" {
		return nil
	}
	return conn.open(c, query.Generic).targets()
}
