package query

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// Link is a use of PostgreSQL's dblink: a connection string, and the SQL that is sent there, if any.
type Link struct{ Connection, SQL string }

// Links gives what a script has the server send to other servers.
func Links(text string) []Link {
	var l links
	l.read(text, 0)
	return l.found
}

type links struct {
	found []Link
	// open holds connections by name. The unnamed one is under "".
	open map[string]string
}

func (l *links) read(text string, depth int) {
	if depth > maxNesting || !strings.Contains(strings.ToLower(text), "dblink") {
		return
	}
	inDo := false
	for lex := (lexer{rest: text, dialect: Postgres}); lex.skipBlanks(); {
		t := lex.next()
		inDo = t.key == "DO" || inDo && t.key != ";"
		if inDo && t.kind == literal {
			l.read(t.text, depth+1)
		} else if strings.HasPrefix(t.key, "DBLINK") && lex.skipBlanks() && lex.skip("(") {
			l.call(t.key, textArguments(&lex))
		}
	}
}

// textArguments reads a call to its closing parenthesis, and gives its arguments without a last TRUE or FALSE.
func textArguments(lex *lexer) (args []string) {
	var arg tokens
	for open := 1; open > 0 && lex.skipBlanks(); {
		t := lex.next()
		switch t.key {
		case "(":
			open++
		case ")":
			open--
		}
		if t.key == "," && open == 1 {
			args, arg = append(args, spelled(arg)), nil
		} else if open > 0 {
			arg = append(arg, t)
		}
	}
	if len(args) > 0 && len(arg) == 1 && lexicon.In("TRUE FALSE", arg.key(0)) {
		return args
	}
	return append(args, spelled(arg))
}

// spelled joins the strings of an expression, with a hole for whatever else goes into it.
func spelled(t tokens) string {
	var text strings.Builder
	for i, one := range t {
		switch {
		case one.kind == literal:
			text.WriteString(one.text)
		case one.kind != symbol && t.key(i-1) != ":" && !lexicon.In("FORMAT CONCAT", one.key):
			text.WriteRune(Hole)
		}
	}
	return text.String()
}

func (l *links) call(function string, args []string) {
	name, last := args[0], args[len(args)-1]
	if len(args) == 1 || function == "DBLINK_OPEN" && len(args) == 2 {
		name = ""
	}
	switch connection, isOpen := l.open[name]; {
	case strings.HasPrefix(function, "DBLINK_CONNECT"):
		if l.open == nil {
			l.open = map[string]string{}
		}
		l.open[name] = last
		l.found = append(l.found, Link{Connection: last})
	case !lexicon.In("DBLINK DBLINK_EXEC DBLINK_OPEN DBLINK_SEND_QUERY", function):
	case isOpen:
		l.found = append(l.found, Link{connection, last})
	default:
		l.found = append(l.found, Link{name, last})
	}
}
