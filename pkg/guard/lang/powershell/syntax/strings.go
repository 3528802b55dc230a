package syntax

import (
	"strconv"
	"strings"
)

func startsVariable(c byte) bool { return isLetter(c) || isDigit(c) || c >= 0x80 || isOneOf(c, "{?$^") }

// variable reads the name after a $ or @.
func (p *parser) variable() *Variable {
	start := p.at
	switch {
	case p.accept("{"):
		name := p.takeWhile(func(c byte) bool { return c != '}' })
		p.expect("}")
		return &Variable{Name: name}
	case p.accept("$") || p.accept("^") || p.accept("?"):
	default:
		for p.takeName(); p.sees(":") && !p.sees("::") && startsVariable(p.peek(1)); p.takeName() {
			p.at++
		}
	}
	return &Variable{Name: p.text[start:p.at]}
}

// expandable reads the next escape, variable, piece of code or plain byte of a string.
func (p *parser) expandable(into *pieces) {
	switch {
	case p.accept("$("):
		into.add(&Group{p.enclosed(")")})
	case p.sees("$") && startsVariable(p.peek(1)):
		p.at++
		into.add(p.variable())
	case p.accept("`u{"):
		code, _ := strconv.ParseInt(p.takeName(), 16, 32) // PowerShell rejects a malformed one
		into.text.WriteRune(rune(code))
		p.accept("}")
	case p.sees("`") && p.peek(1) != 0:
		if i := strings.IndexByte("0abefnrtv", p.peek(1)); i >= 0 {
			into.text.WriteByte("\x00\a\b\x1b\f\n\r\t\v"[i])
		} else {
			into.text.WriteByte(p.peek(1))
		}
		p.at += 2
	default:
		into.text.WriteByte(p.peek(0))
		p.at++
	}
}

// quoted reads a string after its opening quote. A quote inside it is written twice.
func (p *parser) quoted(quote string) Node {
	var text pieces
	for p.at < len(p.text) {
		switch {
		case p.accept(quote):
			if !p.accept(quote) {
				return text.node()
			}
			text.text.WriteString(quote)
		case quote == "'":
			text.text.WriteString(p.takeWhile(func(c byte) bool { return c != '\'' }))
		default:
			p.expandable(&text)
		}
	}
	p.fail()
	return nil
}

// hereString reads what follows @' or @", up to the line that starts with the quote and an @.
func (p *parser) hereString(quote string) Node {
	p.takeWhile(func(c byte) bool { return c == ' ' || c == '\t' })
	closes := func() bool { return p.accept("\r\n"+quote+"@") || p.accept("\n"+quote+"@") }
	if closes() {
		return &Text{}
	}
	if !p.accept("\r\n") && !p.accept("\n") {
		p.fail()
	}
	var text pieces
	for p.at < len(p.text) {
		switch {
		case isOneOf(p.peek(0), "\r\n") && closes():
			return text.node()
		case quote == "'":
			text.text.WriteByte(p.peek(0))
			p.at++
		default:
			p.expandable(&text)
		}
	}
	p.fail()
	return nil
}

// typeName reads [Type], or an attribute with its arguments, and gives the name.
func (p *parser) typeName() string {
	p.accept("[")
	start := p.at
	for depth := 1; depth > 0; {
		p.takeWhile(func(c byte) bool { return !isOneOf(c, "[](") })
		switch {
		case p.accept("["):
			depth++
		case p.accept("]"):
			depth--
		case p.accept("("):
			p.callArguments()
		default:
			p.fail()
			return ""
		}
	}
	return strings.TrimSpace(p.text[start : p.at-1])
}

// number reads one with its fraction and its suffix, such as 1.5gb.
func (p *parser) number() Node {
	start := p.at
	if p.accept("0x") {
		p.takeName()
	}
	p.takeWhile(isDigit)
	if p.sees(".") && isDigit(p.peek(1)) {
		p.at++
		p.takeWhile(isDigit)
	}
	end := p.at
	if suffix := strings.ToLower(p.takeName()); !strings.Contains(" kb mb gb tb pb l d u ul y n ", " "+suffix+" ") {
		p.at = end
	}
	return &Text{p.text[start:p.at]}
}
