package query

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// psqlCommands sorts psql's backslash commands. Those that start with d or l only describe things.
var psqlCommands = lexicon.Effects{
	Read: `a bind bind_named C cd close_prepared conninfo copyright crosstabview echo elif else encoding endif endpipeline
		errverbose f flush flushrequest g gdesc getenv getresults gset gx G h H help html if o out p parse pset print prompt q
		qecho quit r reset restrict s sendpipeline set setenv sf sf+ startpipeline sv sv+ syncpipeline t T timing unrestrict
		unset w warn watch write x z ? \ . ;`,
	Write:   "password lo_import",
	Destroy: "lo_unlink",
}

// dotCommands sorts the commands of SQLite's shell.
var dotCommands = lexicon.Effects{
	Read: `backup bail changes databases dbinfo dump echo eqp exit expert explain fullschema header headers help indexes indices
		lint mode nullvalue once output print quit save schema separator show stats table tables timeout timer version width`,
	Write:   "import",
	Destroy: "restore",
}

// clientCommand takes a command that the client, and not the server, carries out.
func (s *script) clientCommand() bool {
	switch c := s.rest[0]; {
	case s.judge.depth > 0:
		return false
	case c == '\\' && s.dialect == MySQL:
		s.mysqlShortCommand(s.take(2))
	case c == '\\':
		s.psqlCommand()
	case s.dialect == Generic && s.startsLine && strings.EqualFold(s.rest[:wordLength(s.rest)], "go"):
		s.line()
		s.finish()
	case len(s.pending) > 0 || s.dialect == Postgres:
		return false
	case s.dialect == Generic && (c == '.' || c == ':' || c == '!'):
		s.prefixedCommand()
	default:
		return s.namedCommand()
	}
	return true
}

func (s *script) add(statement Statement) { s.statements = append(s.statements, statement) }

func (s *script) use(verb, arguments string) {
	s.add(Statement{Effect: policy.Read, Verb: verb, Use: strings.TrimRight(strings.TrimSpace(arguments), ";")})
}

func (s *script) include(verb, file string) {
	s.add(Statement{Effect: policy.Unknown, Verb: verb, Unqualified: true, Include: strings.Trim(file, " \t;'\"")})
}

func (s *script) shell(verb, command string) {
	s.add(Statement{Verb: verb, Shell: strings.TrimSpace(command)})
}

func (s *script) psqlCommand() {
	s.take(1)
	name := s.take(max(wordLength(s.rest), 1))
	verb := `\` + name
	switch name {
	case "!":
		s.shell(verb, s.line())
	case "copy", "COPY":
		s.clientCopy(s.line())
	case ";":
		s.finish()
	case `\`:
	case "c", "connect":
		s.use(verb, s.psqlArguments())
	case "i", "include", "ir", "include_relative":
		s.include(verb, s.psqlArguments())
	case "gexec":
		s.add(plain(max(policy.Unknown, s.judge.quotedStatements(s.pending)), verb))
		s.finish()
	default:
		s.otherPsqlCommand(name, s.psqlArguments())
	}
}

func (s *script) otherPsqlCommand(name, arguments string) {
	if lexicon.Set("g gx G gset gdesc watch crosstabview").Has(name) {
		s.finish()
	}
	if command, pipes := strings.CutPrefix(strings.TrimSpace(arguments), "|"); pipes {
		s.shell(`\o`, command)
	} else if parts := strings.Split(arguments, "`"); len(parts) > 2 {
		s.shell(`\set`, parts[1])
	}
	effect, known := psqlCommands.Of(name)
	switch {
	case known:
		s.add(plain(effect, `\`+name))
	case strings.HasPrefix(name, "d") || strings.HasPrefix(name, "l"):
		s.add(plain(policy.Read, `\`+name[:1]))
	default:
		s.add(plain(policy.Unknown, "backslash command"))
	}
}

// psqlArguments takes the text up to the end of the line or the next backslash outside quotes.
func (s *script) psqlArguments() string {
	var quote byte
	for i := range len(s.rest) {
		switch c := s.rest[i]; {
		case c == '\n' || c == '\\' && quote == 0:
			return s.take(i)
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"' || c == '`'):
			quote = c
		}
	}
	return s.take(len(s.rest))
}

// clientCopy judges \copy, whose files and programs are the client's own.
func (s *script) clientCopy(arguments string) {
	t := tokens{{kind: word, text: "COPY", key: "COPY"}}
	for l := (lexer{rest: arguments, dialect: s.dialect}); l.skipBlanks(); {
		t = append(t, l.next())
	}
	s.statements = appendWithTargets(s.statements, s.judge.copy(t, true), t, s.dialect)
	if at := t.index("PROGRAM"); at >= 0 && t.at(at+1).kind == literal {
		s.shell(`\copy`, t[at+1].text)
	}
	if t.has("FROM", "STDIN") {
		s.skipCopyData()
	}
}

func (s *script) mysqlShortCommand(command string) {
	switch command {
	case `\g`, `\G`, `\q`:
		s.finish()
	case `\u`, `\r`:
		s.use("USE", s.untilSemicolon())
	case `\.`:
		s.include("SOURCE", s.untilSemicolon())
	case `\!`:
		s.shell("SYSTEM", s.line())
	case `\d`:
		s.setDelimiter()
	case `\s`:
		s.add(plain(policy.Read, "STATUS"))
	case `\n`, `\t`:
		// Most often a line break that the shell was meant to turn into one.
	default:
		s.pending = append(s.pending, token{kind: symbol, text: command, key: command})
	}
}

// namedCommand takes the commands of mysql and cqlsh, which need no semicolon.
func (s *script) namedCommand() bool {
	name := strings.ToUpper(s.rest[:wordLength(s.rest)])
	if !lexicon.Set("USE CONNECT SOURCE SYSTEM DELIMITER STATUS EXIT QUIT HELP WARNINGS NOWARNING PAGER NOPAGER TEE NOTEE").Has(name) ||
		name == "SYSTEM" && s.dialect != MySQL {
		return false
	}
	s.take(len(name))
	switch name {
	case "USE", "CONNECT":
		s.useStatement()
	case "SOURCE":
		s.include(name, s.untilSemicolon())
	case "SYSTEM":
		s.shell(name, s.line())
	case "DELIMITER":
		s.setDelimiter()
	default:
		s.untilSemicolon()
		s.add(plain(policy.Read, name))
	}
	return true
}

// useStatement takes only the name, since SQL Server lets another statement follow it on the line.
func (s *script) useStatement() {
	s.rest = strings.TrimLeft(s.rest, " \t")
	end := strings.IndexAny(s.rest, " \t\r\n;")
	if end < 0 {
		end = len(s.rest)
	}
	switch name := strings.Trim(s.take(end), "`\"'[]"); strings.ToUpper(name) {
	case "DATABASE", "CATALOG":
		s.use("USE", strings.Trim(s.untilSemicolon(), " `\""))
	case "SCHEMA", "ROLE", "WAREHOUSE", "SECONDARY":
		s.untilSemicolon()
		s.add(plain(policy.Read, "USE"))
	default:
		s.use("USE", name)
	}
}

func (s *script) untilSemicolon() string {
	if n := strings.IndexAny(s.rest, ";\r\n"); n >= 0 {
		return s.take(n)
	}
	return s.take(len(s.rest))
}

func (s *script) setDelimiter() {
	s.delimiter, _, _ = strings.Cut(strings.TrimSpace(s.line()), " ")
	if len(s.delimiter) > maxBracketName {
		s.delimiter = ""
	}
}

// prefixedCommand takes a command of sqlite3 (.tables), sqlcmd (:r) or snowsql (!source).
func (s *script) prefixedCommand() {
	name, arguments, _ := strings.Cut(s.line()[1:], " ")
	name = strings.ToLower(name)
	switch name {
	case "read", "r", "source", "load":
		s.include("SOURCE", cmp.Or(arguments, string(Hole)))
	case "shell", "system", "!":
		s.shell("SYSTEM", arguments)
	case "set", "setvar", "define", "on":
	default:
		effect, _ := dotCommands.Of(name)
		s.add(plain(effect, "client command"))
	}
}
