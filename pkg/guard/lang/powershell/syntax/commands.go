package syntax

import "strings"

// chain reads an assignment, or pipelines joined by && and ||.
func (p *parser) chain() Node {
	chain := &Chain{}
	for {
		chain.Pipelines = append(chain.Pipelines, p.pipeline())
		if p.skipBlanks(); !p.accept("&&") && !p.accept("||") {
			break
		}
		p.skipLines()
	}
	p.accept("&") // it runs in the background
	if len(chain.Pipelines) == 1 {
		return chain.Pipelines[0]
	}
	return chain
}

func (p *parser) pipeline() Node {
	pipeline := &Pipeline{}
	for more := true; more; more = p.pipe() {
		var stage Stage
		if len(pipeline.Stages) > 0 || !p.startsExpression() {
			p.command(&stage)
		} else {
			stage.Node = p.expression(withCommas)
			if operator := p.assignmentOperator(); operator != "" {
				p.skipLines()
				return &Assignment{Target: stage.Node, Operator: operator, Value: p.statement()}
			}
			for p.redirection(&stage) {
				p.skipBlanks()
			}
		}
		pipeline.Stages = append(pipeline.Stages, stage)
	}
	return pipeline
}

// pipe takes a |, which may also start the next line.
func (p *parser) pipe() bool {
	start := p.at
	if p.skipLines(); !p.sees("||") && p.accept("|") {
		p.skipLines()
		return true
	}
	if !p.failed {
		p.at = start
	}
	return false
}

func (p *parser) assignmentOperator() string {
	p.skipBlanks()
	for _, operator := range [...]string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.accept(operator) {
			return operator
		}
	}
	return ""
}

// startsExpression tells `1 + 2` and `$x.Name` from `7z a` and `./run.ps1`.
func (p *parser) startsExpression() bool {
	if !isDigit(p.peek(0)) {
		return isOneOf(p.peek(0), `$'"(@[{-+!,`)
	}
	start := p.at
	defer func() { p.at = start }()
	p.number()
	return p.atWordEnd() || isOneOf(p.peek(0), "+-*/%]>#") || p.sees("..")
}

func (p *parser) atStageEnd() bool { return isOneOf(p.peek(0), "\x00\r\n;|&)}") }

func (p *parser) command(stage *Stage) {
	command := &Command{}
	p.commands, stage.Node = append(p.commands, command), command
	if command.IsDotted = p.sees(".") && isOneOf(p.peek(1), " \t$'\"({"); command.IsDotted || p.sees("&") {
		p.at++
	}
	afterDashes := false
	for p.skipBlanks(); !p.atStageEnd(); p.skipBlanks() {
		start := p.at
		switch {
		case len(command.Words) > 0 && p.redirection(stage):
		case p.sees("--%") && isOneOf(p.peek(3), " \t"):
			p.at += len("--%")
			p.skipBlanks()
			text := p.verbatim()
			command.Words = append(command.Words, Word{Source: "--%"}, Word{Value: &Verbatim{text}, Source: text})
		default:
			word := p.word(afterDashes)
			word.Source = p.text[start:p.at]
			afterDashes = afterDashes || word.Source == "--"
			command.Words = append(command.Words, word)
		}
		if p.at == start {
			p.fail()
		}
	}
	if len(command.Words) == 0 {
		p.fail()
	}
}

// verbatim takes the rest of the line, up to a pipe or && outside quotes.
func (p *parser) verbatim() string {
	start := p.at
	for quoted := false; !isOneOf(p.peek(0), "\x00\r\n") && (quoted || !p.sees("|") && !p.sees("&&")); p.at++ {
		quoted = quoted != p.sees(`"`)
	}
	return p.text[start:p.at]
}

func (p *parser) redirection(stage *Stage) bool {
	stream := p.peek(0)
	if isOneOf(stream, "123456*") && p.peek(1) == '>' {
		p.at++
	}
	if !p.accept(">") {
		return false
	}
	if !p.accept("&1") && !p.accept("&2") {
		appends := p.accept(">")
		p.skipBlanks()
		stage.Redirections = append(stage.Redirections, Redirection{p.argument(), isOneOf(stream, ">1*"), appends})
	}
	return true
}

// word reads an argument. After -- a -Name is only text.
func (p *parser) word(afterDashes bool) Word {
	start := p.at
	if p.sees("-") && (isLetter(p.peek(1)) || p.peek(1) == '?') {
		for p.at++; !p.atWordEnd() && !isOneOf(p.peek(0), `:.['"`); {
			p.at++
		}
		name := p.text[start+1 : p.at]
		switch {
		case afterDashes && (p.accept(":") || !isOneOf(p.peek(0), `'"`)):
			return Word{Value: &Text{p.text[start:p.at]}}
		case p.accept(":"):
			p.skipBlanks()
			return Word{Name: name, Value: p.arguments()}
		case !p.sees(`"`) && !p.sees("'"):
			return Word{Name: name}
		}
		p.at = start // a quote makes the whole of it text
	}
	return Word{Value: p.arguments()}
}

// arguments reads one argument, or several that commas make a list.
func (p *parser) arguments() Node {
	list := &List{}
	for {
		list.Items = append(list.Items, p.argument())
		end := p.at
		if p.skipBlanks(); !p.accept(",") {
			if !p.failed {
				p.at = end
			}
			break
		}
		p.skipLines()
	}
	if len(list.Items) == 1 {
		return list.Items[0]
	}
	return list
}

func (p *parser) argument() Node {
	start := p.at
	switch {
	case p.sees("$(") || isOneOf(p.peek(0), `'"({`) || p.sees("@") && isOneOf(p.peek(1), `({'"`):
		return p.members(p.primary())
	case (p.sees("$") || p.sees("@")) && startsVariable(p.peek(1)):
		p.at++
		variable := p.variable()
		variable.IsSplatted = p.text[start] == '@'
		if p.atWordEnd() || p.sees(".") || p.sees("[") || p.sees("::") {
			return p.members(variable)
		}
		p.at = start // as in $HOME\notes, it only starts a word
	}
	return p.bareWord()
}

// bareWord reads a word without quotes around it. Quotes, variables and code may stand inside.
func (p *parser) bareWord() Node {
	var word pieces
	for !p.atWordEnd() && !p.sees("`\n") && !p.sees("`\r") {
		if p.sees("'") || p.sees(`"`) {
			word.add(p.primary())
		} else {
			p.expandable(&word)
		}
	}
	return word.node()
}

// pieces gathers a string that may have expressions in it.
type pieces struct {
	parts []Node
	text  strings.Builder
}

func (s *pieces) add(node Node) {
	s.parts = append(s.parts, &Text{s.text.String()}, node)
	s.text.Reset()
}

func (s *pieces) node() Node {
	if len(s.parts) > 0 {
		return &Interpolated{append(s.parts, &Text{s.text.String()})}
	}
	return &Text{s.text.String()}
}
