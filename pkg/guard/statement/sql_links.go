package statement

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
	if depth > maxNesting || !strings.Contains(text, "dblink") && !strings.Contains(text, "DBLINK") {
		return
	}
	var function string
	var args []string
	inDo, parentheses := false, 0
	for lex := (lexer{rest: text, dialect: Postgres}); lex.skipBlanks(); {
		switch t := lex.next(); {
		case function == "":
			inDo = t.key == "DO" || inDo && t.key != ";"
			if inDo && t.kind == literal {
				l.read(t.text, depth+1)
			} else if strings.HasPrefix(t.key, "DBLINK") && lex.skipBlanks() && lex.skip("(") {
				function, args, parentheses = t.key, []string{""}, 1
			}
		case t.key == "(":
			parentheses++
		case t.key == ")":
			if parentheses--; parentheses == 0 {
				l.call(function, args)
				function = ""
			}
		case t.key == "," && parentheses == 1:
			args = append(args, "")
		case t.kind == literal && args[len(args)-1] == "":
			args[len(args)-1] = t.text
		case t.key == "TRUE" || t.key == "FALSE":
			args = args[:max(len(args)-1, 1)]
		case args[len(args)-1] == "": // an expression
			args[len(args)-1] = string(Hole)
		}
	}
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
