package secrets

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxParsedBytes bounds the parser's depth. A longer command is searched as plain text.
const maxParsedBytes = 64 << 10

// command is one program's words, with what it is given to read and the file that it writes.
type command struct {
	words  []passage
	input  []passage
	output string
}

// inShell searches the source as a shell command, and reports whether it is one.
func (s *search) inShell() bool {
	if len(s.source.text) > maxParsedBytes {
		return false
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(s.source.text), "")
	if err != nil {
		return false
	}
	s.syntax = make([]bool, len(s.source.text))
	for i := range s.syntax {
		s.syntax[i] = !isAlphanumeric(s.source.text[i])
	}
	piped := map[*syntax.Stmt]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if !piped[node] {
				s.inPipeline(s.pipeline(nil, node, piped))
			}
		case *syntax.Assign:
			s.inAssignment(node)
		case *syntax.ParamExp:
			if node.Param != nil && node.Exp != nil && node.Exp.Word != nil && isDefault(node.Exp.Op) {
				s.noteNamed(node.Param.Value, s.word(node.Exp.Word), true)
			}
		case *syntax.Word:
			s.inText(s.word(node))
		case *syntax.Comment:
			s.inText(s.literal(node, 1, 0))
		case *syntax.Lit:
			s.literal(node, 0, 0)
		}
		return true
	})
	return true
}

// pipeline adds the commands of a statement, in the order in which text flows through them.
func (s *search) pipeline(commands []command, stmt *syntax.Stmt, piped map[*syntax.Stmt]bool) []command {
	var own command
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			piped[cmd.X], piped[cmd.Y] = true, true
			return s.pipeline(s.pipeline(commands, cmd.X, piped), cmd.Y, piped)
		}
	case *syntax.Subshell:
		commands = s.group(commands, cmd.Stmts)
	case *syntax.Block:
		commands = s.group(commands, cmd.Stmts)
	case *syntax.CallExpr:
		for _, arg := range cmd.Args {
			own.words = append(own.words, s.word(arg))
		}
	}
	for _, redirect := range stmt.Redirs {
		switch {
		case redirect.Hdoc != nil:
			own.input = append(own.input, withoutLastLine(s.word(redirect.Hdoc), s.word(redirect.Word).text))
		case redirect.Op == syntax.WordHdoc:
			own.input = append(own.input, s.word(redirect.Word))
		case redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut:
			own.output = s.word(redirect.Word).text
		}
	}
	return append(commands, own)
}

// group adds what `(echo a; echo b)` prints. Its commands are searched as statements of their own.
func (s *search) group(commands []command, stmts []*syntax.Stmt) []command {
	for _, stmt := range stmts {
		if call, simple := stmt.Cmd.(*syntax.CallExpr); simple && len(call.Args) > 0 && prints(call.Args[0].Lit()) {
			commands = s.pipeline(commands, stmt, nil)
		}
	}
	return commands
}

// withoutLastLine drops a heredoc's delimiter, which the parser counts as part of its body.
func withoutLastLine(body passage, delimiter string) passage {
	if last := strings.LastIndexByte(body.text, '\n') + 1; strings.TrimSpace(body.text[last:]) == delimiter {
		return body.slice(0, last)
	}
	return body
}

func (s *search) inAssignment(assign *syntax.Assign) {
	if assign.Name == nil {
		return
	}
	var values []*syntax.Word
	if assign.Value != nil {
		values = append(values, assign.Value)
	} else if assign.Array != nil {
		var words []passage
		for _, element := range assign.Array.Elems {
			if element.Value != nil {
				values, words = append(values, element.Value), append(words, s.word(element.Value))
			}
		}
		s.inArguments(words)
	}
	for _, word := range values {
		value := s.word(word)
		s.assign(assign.Name.Value, value)
		s.noteNamed(assign.Name.Value, value, true)
	}
}

// word gives a word without its quotes. What the shell would put in is only named, so that a mask never hides
// a variable or a command that runs inside the word.
func (s *search) word(word *syntax.Word) passage {
	var parts []passage
	s.addParts(&parts, word.Parts, `\"'$ ;&|<>()!#*?`+"`")
	return joinPassages(parts, "")
}

func (s *search) addParts(into *[]passage, parts []syntax.WordPart, escapable string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			*into = append(*into, s.literal(part, 0, 0).unescaped(escapable, false))
		case *syntax.SglQuoted:
			if part.Dollar {
				*into = append(*into, s.literal(part, 2, 1).unescaped(`\"'`, true))
			} else {
				*into = append(*into, s.literal(part, 1, 1))
			}
		case *syntax.DblQuoted:
			s.addParts(into, part.Parts, `\"$`+"`")
		case *syntax.ParamExp:
			switch {
			case part.Exp != nil && part.Exp.Word != nil && isDefault(part.Exp.Op):
				s.addParts(into, part.Exp.Word.Parts, escapable)
			case part.Param == nil:
				*into = append(*into, variable(""))
			case part.Short && part.Param.Value == "$": // SQL's $$quotes$$
				*into = append(*into, s.written(part, 0, 0))
			default:
				*into = append(*into, variable(part.Param.Value))
			}
		case *syntax.CmdSubst:
			s.addOutput(into, part.Stmts)
		case *syntax.ProcSubst:
			s.addOutput(into, part.Stmts)
		default:
			*into = append(*into, variable(""))
		}
	}
}

// addOutput adds what a substitution gives. Of $(echo X | base64 -d) that is as good as X.
func (s *search) addOutput(into *[]passage, stmts []*syntax.Stmt) {
	s.depth++
	defer func() { s.depth-- }()
	if len(stmts) == 1 && s.depth == 1 {
		first := stmts[0].Cmd
		if pipe, piped := first.(*syntax.BinaryCmd); piped && pipe.Op == syntax.Pipe {
			first = pipe.X.Cmd
		}
		if call, simple := first.(*syntax.CallExpr); simple && len(call.Args) > 1 && prints(call.Args[0].Lit()) {
			*into = append(*into, s.word(call.Args[len(call.Args)-1]))
			return
		}
	}
	*into = append(*into, variable(""))
}

func variable(name string) passage {
	var b passageBuilder
	b.addUnwritten("${" + name + "}")
	return b.passage()
}

func isDefault(op syntax.ParExpOperator) bool {
	return op == syntax.DefaultUnset || op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull
}

// literal gives the text of a node, less its opening and closing marks, and lets masks hide it.
func (s *search) literal(node syntax.Node, opening, closing int) passage {
	text := s.written(node, opening, closing)
	for _, written := range text.from {
		s.syntax[written.start] = false
	}
	return text
}

func (s *search) written(node syntax.Node, opening, closing int) passage {
	end := max(min(int(node.End().Offset()), len(s.source.text))-closing, 0)
	return s.source.slice(min(int(node.Pos().Offset())+opening, end), end)
}
