package syntax

import (
	"slices"
	"strings"
)

// commas says whether a comma makes a list, or ends the expression as it does among a method's arguments.
type commas bool

const (
	withCommas    commas = true
	withoutCommas commas = false
)

// The strengths with which operators bind, weakest first.
const (
	logical = iota + 1
	comparing
	coalescing
	adding
	multiplying
	formatting
	ranging
)

// maxOperators bounds one run of operators or members, whose tree is as deep as the run is long.
const maxOperators = 1000

func (p *parser) expression(mode commas) Node {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	node := p.operation(mode, logical)
	if p.sees("??=") || !p.accept("?") {
		return node
	}
	p.skipLines()
	choice := &Choice{Condition: node, Then: p.expression(mode)}
	p.expect(":")
	p.skipLines()
	choice.Else = p.expression(mode)
	return choice
}

// operator gives the binary operator that comes next, and its strength, or 0.
func (p *parser) operator() (operator string, strength int) {
	switch {
	case p.sees("-") && isLetter(p.peek(1)):
		start := p.at
		p.at++
		operator = "-" + strings.ToLower(p.takeWhile(isLetter))
		p.at = start
		if slices.Contains([]string{"-and", "-or", "-xor"}, operator) {
			return operator, logical
		} else if operator == "-f" {
			return operator, formatting
		}
		return operator, comparing
	case p.sees("??") && !p.sees("??="):
		return "??", coalescing
	case p.sees(".."):
		return "..", ranging
	case p.peek(1) == '=' || p.sees("*>"):
	case p.sees("+") || p.sees("-"):
		return p.text[p.at : p.at+1], adding
	case isOneOf(p.peek(0), "*/%"):
		return p.text[p.at : p.at+1], multiplying
	}
	return "", 0
}

func (p *parser) operation(mode commas, weakest int) Node {
	left := p.list(mode)
	for range maxOperators {
		operator, strength := p.operator()
		if strength < weakest {
			return left
		}
		p.at += len(operator)
		p.skipLines()
		left = &Operation{operator, left, p.operation(mode, strength+1)}
	}
	p.fail()
	return nil
}

func (p *parser) list(mode commas) Node {
	items := []Node{p.unary()}
	for p.skipBlanks(); mode == withCommas && p.accept(","); p.skipBlanks() {
		p.skipLines()
		items = append(items, p.unary())
	}
	if len(items) == 1 {
		return items[0]
	}
	return &List{items}
}

func (p *parser) unary() Node {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	if p.sees("[") {
		cast := &Cast{Type: p.typeName()}
		if p.sees("::") || p.sees(".") {
			return p.members(cast)
		}
		if p.skipBlanks(); isOneOf(p.peek(0), `$'"(@[{!`) || isDigit(p.peek(0)) || p.sees("-") && isDigit(p.peek(1)) {
			cast.Value = p.unary()
		}
		return cast
	}
	operator, strength := p.operator()
	if p.sees("!") || p.sees(",") {
		operator, strength = p.text[p.at:p.at+1], logical
	}
	if strength == 0 {
		node := p.members(p.primary())
		if p.skipBlanks(); p.accept("++") || p.accept("--") {
			return &Assignment{Target: node, Operator: "++"}
		}
		return node
	}
	p.at += len(operator)
	p.skipLines()
	return &Operation{Operator: operator, Right: p.unary()}
}

func (p *parser) primary() Node {
	switch {
	case p.accept("(") || p.accept("$(") || p.accept("@("):
		return &Group{p.enclosed(")")}
	case p.sees("{"):
		return p.block()
	case p.accept("@{"):
		return p.table()
	case p.accept("@'") || p.accept(`@"`):
		return p.hereString(p.text[p.at-1 : p.at])
	case p.accept("'") || p.accept(`"`):
		return p.quoted(p.text[p.at-1 : p.at])
	case p.accept("$"):
		return p.variable()
	case isDigit(p.peek(0)) || p.sees(".") && isDigit(p.peek(1)):
		return p.number()
	}
	p.fail()
	return nil
}

func (p *parser) table() Node {
	table := &Table{}
	for p.skipSeparators(); p.at < len(p.text) && !p.sees("}"); p.skipSeparators() {
		table.Keys = append(table.Keys, p.nameOrValue(p.unary))
		p.expect("=")
		p.skipLines()
		table.Values = append(table.Values, p.statement())
	}
	p.expect("}")
	return table
}

// nameOrValue reads a key or a member's name, which needs no quotes.
func (p *parser) nameOrValue(value func() Node) Node {
	if name := p.takeName(); name != "" {
		return &Text{name}
	}
	return value()
}

// members reads the properties, calls and indexes that follow a value with no space between.
func (p *parser) members(node Node) Node {
	for range maxOperators {
		switch {
		case p.accept("[") || p.accept("?["):
			p.skipLines()
			node = &Index{node, p.expression(withCommas)}
			p.expect("]")
		case p.sees(".") && !p.sees("..") && p.startsMember(1) && p.accept("."), p.accept("?."), p.accept("::"):
			p.skipLines()
			member := &Member{Of: node, Name: p.nameOrValue(p.primary)}
			if p.sees("{") { // as in .ForEach{ }
				member.IsCall, member.Arguments = true, []Node{p.block()}
			} else if p.accept("(") {
				member.IsCall, member.Arguments = true, p.callArguments()
			}
			node = member
		default:
			return node
		}
	}
	p.fail()
	return nil
}

func (p *parser) startsMember(n int) bool {
	return isLetter(p.peek(n)) || isDigit(p.peek(n)) || isOneOf(p.peek(n), "$'\"(\r\n")
}

// callArguments reads those of a method or an attribute, after the opening parenthesis.
func (p *parser) callArguments() []Node {
	var arguments []Node
	for p.skipLines(); p.at < len(p.text) && !p.sees(")"); p.skipLines() {
		if isLetter(p.peek(0)) { // an attribute's Name = value
			p.takeName()
			p.skipLines()
			p.accept("=")
		} else {
			arguments = append(arguments, p.expression(withoutCommas))
			p.skipLines()
		}
		p.accept(",")
	}
	p.expect(")")
	return arguments
}
