// Package query says what SQL, Redis, MongoDB and GraphQL statements do. Only what is shown to be a read is a read.
package query

import "relaybay/pkg/policy"

// Hole stands for text that is not known, such as an unresolved shell variable. In the place of a value or a name it is
// harmless; at the start of a statement it makes the effect Unknown.
const Hole = '\uE000'

// maxNesting bounds statements inside statements, such as EXPLAIN or DO. Past it the effect is Unknown.
const maxNesting = 8

// Dialect decides how SQL is split into tokens, and what a qualified name means.
type Dialect int

// The dialects. Generic covers SQL Server, SQLite, ClickHouse, Snowflake, BigQuery and CQL.
const (
	Postgres Dialect = iota
	MySQL
	Generic
)

// Statement is one statement, or one command of the client.
type Statement struct {
	Effect policy.Effect
	// Verb holds keywords only, such as "DROP TABLE", so that it is safe to show.
	Verb string
	// Objects names the first few tables and the like that a change acts on.
	Objects []string
	// Databases names the databases that it acts on by name. A change lists only those it changes;
	// what it reads from others follows as a statement of its own.
	Databases []string
	// Unqualified says that it also acts on the current database.
	Unqualified bool
	// Use holds the arguments of USE or \connect.
	Use string
	// Include is a file that the client runs. The effect is Unknown, for a caller that cannot read the file.
	Include string
	// Shell is a command that the client runs on its own machine. The effect is NoEffect.
	Shell string
}

// Gravest gives the gravest effect, or NoEffect if there are no statements.
func Gravest(statements []Statement) policy.Effect {
	gravest := policy.NoEffect
	for i := range statements {
		gravest = max(gravest, statements[i].Effect)
	}
	return gravest
}

// plain gives a statement that acts on the current database.
func plain(effect policy.Effect, verb string) Statement {
	return Statement{Effect: effect, Verb: verb, Unqualified: true}
}

// raise makes s as grave as effect, and then names it by verb.
func (s *Statement) raise(effect policy.Effect, verb string) {
	if effect > s.Effect {
		s.Effect, s.Verb = effect, verb
	}
}

// EffectOfSQL gives the gravest effect of a script in no particular dialect. Sending it is at least a read.
func EffectOfSQL(text string) policy.Effect { return max(Gravest(SQL(text, Generic)), policy.Read) }
