package database

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/policy"
)

// session is a client's connection to a database server.
type session struct {
	*engine.Call
	server   []engine.Target // every environment on that server
	database string
	dialect  query.Dialect
	// reconnect follows psql's \connect. Other clients change only the database.
	reconnect func(args string)
	includes  int
}

// maxIncludes bounds files that include each other.
const maxIncludes = 32

func (s *session) targets() []engine.Target { return engine.Narrow(s.server, s.database) }

// idle reports whether the session reaches no environment, so that its statements need not be read.
func (s *session) idle() bool { return len(s.server) == 0 && len(s.PartOf) == 0 }

// does notes an effect on the session's own database.
func (s *session) does(effect policy.Effect) { s.Reach(effect, s.targets()) }

func (s *session) sql(text string) {
	if !s.idle() || strings.Contains(text, `\c`) || strings.Contains(text, `\!`) {
		s.run(query.SQL(text, s.dialect))
	}
	if s.dialect == query.Postgres {
		s.followLinks(text)
	}
}

// followLinks judges what dblink sends to other servers.
func (s *session) followLinks(text string) {
	for _, link := range query.Links(text) {
		if other := DSN(s.Given(link.Connection)).open(s.Call, s.dialect); len(other.server) > 0 {
			other.does(policy.Read)
			other.run(query.SQL(link.SQL, s.dialect))
		}
	}
}

func (s *session) run(statements []query.Statement) {
	for _, st := range statements {
		switch {
		case st.Use != "" && s.reconnect != nil:
			s.reconnect(st.Use)
		case st.Use != "":
			s.database = st.Use
		case st.Shell != "":
			s.Shell(st.Shell)
		case st.Include != "" && s.includes < maxIncludes && s.dialect != query.Generic:
			s.includes++
			s.sql(s.Input(st.Include).Read())
		default:
			s.statement(st)
		}
	}
}

func (s *session) statement(st query.Statement) {
	named := *s.Call
	if st.Effect > policy.Read && st.Verb != "" {
		named.SetAction(engine.Keywords(s.Call, st.Verb)...)
		if len(st.Objects) > 0 {
			named.Statement = st.Verb + " " + strings.Join(st.Objects, ", ")
		}
	}
	if st.Unqualified || len(st.Databases) == 0 {
		named.Reach(st.Effect, s.targets())
	}
	for _, database := range st.Databases {
		named.Reach(st.Effect, engine.Narrow(s.server, database))
	}
}

// RunSQL follows a script that a platform's own command sends to its database.
func RunSQL(c *engine.Call, server []engine.Target, dialect query.Dialect, script string) {
	(&session{Call: c, server: server, dialect: dialect}).sql(script)
}
