package syntax

import "strings"

// statements reads up to a closing bracket or the end, and gives where the last one that it tried starts.
func (p *parser) statements(block *Block) (start int) {
	p.skipSeparators()
	p.parameterBlock(block)
	for p.skipSeparators(); p.at < len(p.text) && !p.sees(")") && !p.sees("}"); p.skipSeparators() {
		start = p.at
		node := p.statement()
		if p.at == start {
			p.fail()
		}
		if !p.failed {
			block.Statements = append(block.Statements, Statement{node, strings.TrimSpace(p.text[start:p.at])})
			start = p.at
		}
	}
	return start
}

// enclosed reads statements up to closer. What opens them has been read.
func (p *parser) enclosed(closer string) *Block {
	block, start := &Block{}, p.at
	p.statements(block)
	block.Source = p.text[start:p.at]
	p.expect(closer)
	return block
}

func (p *parser) block() *Block {
	p.expect("{")
	return p.enclosed("}")
}

// parameterBlock reads param( ), with the attributes before it.
func (p *parser) parameterBlock(block *Block) {
	start := p.at
	for p.sees("[") {
		p.typeName()
		p.skipLines()
	}
	if p.keyword("param") != "" {
		block.Parameters = p.parameters()
	} else if !p.failed {
		p.at = start
	}
}

func (p *parser) parameters() []Parameter {
	var parameters []Parameter
	p.expect("(")
	for p.skipLines(); p.sees("[") || p.sees("$"); p.skipLines() {
		var parameter Parameter
		for ; p.sees("["); p.skipLines() {
			parameter.IsSwitch = strings.EqualFold(p.typeName(), "switch") || parameter.IsSwitch
		}
		p.expect("$")
		parameter.Name = p.variable().Name
		if p.skipLines(); p.accept("=") {
			p.skipLines()
			parameter.Default = p.expression(withoutCommas)
		}
		parameters = append(parameters, parameter)
		p.skipLines()
		p.accept(",")
	}
	p.expect(")")
	return parameters
}

func (p *parser) statement() Node {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	if p.sees(":") && isLetter(p.peek(1)) { // a loop's label
		p.at++
		p.takeName()
	}
	start := p.at
	word := p.keyword("if", "switch", "foreach", "for", "while", "do", "try", "trap", "function", "filter", "class", "enum", "using",
		"return", "exit", "throw", "break", "continue", "begin", "process", "end", "clean", "dynamicparam", "data")
	switch word {
	case "":
	case "if":
		return p.ifStatement()
	case "switch":
		return p.switchStatement()
	case "foreach":
		return p.forEach()
	case "for", "while":
		return &Loop{Head: p.loopHead(), Body: p.block()}
	case "do":
		body := p.block()
		p.keyword("while", "until")
		return &Loop{Head: p.loopHead(), Body: body}
	case "try":
		return p.tryStatement()
	case "trap":
		return &Try{Catches: []*Block{p.handler()}}
	case "function", "filter":
		return p.function()
	case "class", "enum":
		return p.class()
	case "using":
		p.takeWhile(func(c byte) bool { return !isOneOf(c, "\r\n;") })
		return nil
	case "return", "exit", "throw", "break", "continue":
		return p.jump(word)
	default: // the named blocks of a function, which are also names that a program may have
		if p.skipBlanks(); word == "data" {
			p.takeName()
		}
		if p.skipLines(); p.sees("{") {
			return &Group{p.block()}
		}
		p.at = start
	}
	return p.chain()
}

func (p *parser) condition() Node {
	p.expect("(")
	return &Group{p.enclosed(")")}
}

func (p *parser) ifStatement() Node {
	statement := &If{}
	for more := true; more; more = p.keyword("elseif") != "" {
		statement.Clauses = append(statement.Clauses, Clause{p.condition(), p.block()})
	}
	if p.keyword("else") != "" {
		statement.Clauses = append(statement.Clauses, Clause{Body: p.block()})
	}
	return statement
}

func (p *parser) switchStatement() Node {
	statement := &Switch{IsExact: true}
	for p.skipLines(); p.accept("-"); p.skipLines() {
		statement.IsExact = false
		if option := p.takeName(); option != "" && strings.HasPrefix("file", strings.ToLower(option)) {
			p.skipBlanks()
			p.argument()
		}
	}
	if p.sees("(") {
		statement.Value = p.condition()
	}
	p.expect("{")
	for p.skipSeparators(); p.at < len(p.text) && !p.sees("}"); p.skipSeparators() {
		var clause Clause
		if p.keyword("default") == "" {
			clause.Condition = p.argument()
		}
		clause.Body = p.block()
		statement.Clauses = append(statement.Clauses, clause)
	}
	p.expect("}")
	return statement
}

func (p *parser) forEach() Node {
	p.expect("(")
	p.expect("$")
	name := p.variable().Name
	if p.keyword("in") == "" {
		p.fail()
	}
	return &ForEach{Variable: name, In: &Group{p.enclosed(")")}, Body: p.block()}
}

func (p *parser) loopHead() []Node {
	p.expect("(")
	var head []Node
	for _, statement := range p.enclosed(")").Statements {
		head = append(head, statement.Node)
	}
	return head
}

func (p *parser) tryStatement() Node {
	statement := &Try{Body: p.block()}
	for p.keyword("catch") != "" {
		statement.Catches = append(statement.Catches, p.handler())
	}
	if p.keyword("finally") != "" {
		statement.Finally = p.block()
	}
	return statement
}

// handler reads the types of exception that a block handles, and the block.
func (p *parser) handler() *Block {
	for p.skipLines(); p.sees("[") || p.accept(","); p.skipLines() {
		if p.sees("[") {
			p.typeName()
		}
	}
	return p.block()
}

func (p *parser) function() Node {
	p.skipLines()
	name := p.takeWhile(func(c byte) bool { return c > ' ' && c != '(' && c != '{' })
	return &Function{name, p.functionBody()}
}

func (p *parser) functionBody() *Block {
	var parameters []Parameter
	if p.skipLines(); p.sees("(") {
		parameters = p.parameters()
	}
	if p.skipLines(); p.accept(":") { // a constructor's call of its base
		p.keyword("base")
		p.expect("(")
		p.callArguments()
	}
	body := p.block()
	body.Parameters = append(parameters, body.Parameters...)
	return body
}

// class gives the methods of a class as blocks that may run, since which of them are called is not followed.
func (p *parser) class() Node {
	methods := &Try{}
	p.takeWhile(func(c byte) bool { return c != '{' })
	p.expect("{")
	for p.skipSeparators(); p.at < len(p.text) && !p.sees("}"); p.skipSeparators() {
		switch {
		case p.sees("["):
			p.typeName()
		case p.sees("("):
			methods.Catches = append(methods.Catches, p.functionBody())
		case p.accept("="):
			p.skipLines()
			p.expression(withCommas)
		case p.accept("$") || p.takeName() != "":
		default:
			p.fail()
		}
	}
	p.expect("}")
	return methods
}

func (p *parser) jump(keyword string) Node {
	jump := &Jump{Keyword: keyword}
	switch p.skipBlanks(); {
	case p.atStageEnd():
	case keyword == "break" || keyword == "continue":
		p.argument() // a label
	default:
		jump.Value = p.chain()
	}
	return jump
}
