package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds how deep statements and expressions nest.
const maxDepth = 400

// Script is a parsed text.
type Script struct {
	*Block
	// Commands lists every command at any depth, in the order in which they start.
	Commands []*Command
	// Rejected is the text from the first statement that does not parse. Block holds those before it.
	Rejected string
}

// Parse reads a script.
func Parse(text string) Script {
	p := &parser{text: typographicMarks(text)}
	block := &Block{Source: text}
	rejectedAt := p.statements(block)
	if p.failed || p.at < len(p.text) {
		return Script{block, p.commands, p.text[rejectedAt:]}
	}
	return Script{Block: block, Commands: p.commands}
}

// typographicMarks gives curly quotes and long dashes as the plain ones that PowerShell takes them for.
func typographicMarks(text string) string {
	if !strings.Contains(text, "\xe2\x80") {
		return text
	}
	return strings.NewReplacer(
		"‘", "'", "’", "'", "‚", "'", "‛", "'", "“", `"`, "”", `"`, "„", `"`,
		"–", "-", "—", "-", "―", "-",
	).Replace(text)
}

type parser struct {
	text      string
	at, depth int
	failed    bool
	commands  []*Command
}

// fail ends the parse: every loop stops at the end of the text.
func (p *parser) fail() { p.failed, p.at = true, len(p.text) }

// enter reports whether one more level may be entered. If so, leave must follow.
func (p *parser) enter() bool {
	if p.depth >= maxDepth {
		p.fail()
		return false
	}
	p.depth++
	return true
}

func (p *parser) leave() { p.depth-- }

// peek gives the byte n places on, or 0 past the end.
func (p *parser) peek(n int) byte {
	if p.at+n >= len(p.text) {
		return 0
	}
	return p.text[p.at+n]
}

func (p *parser) sees(prefix string) bool { return strings.HasPrefix(p.text[p.at:], prefix) }

func (p *parser) accept(prefix string) bool {
	found := p.sees(prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) expect(symbol string) {
	if p.skipLines(); !p.accept(symbol) {
		p.fail()
	}
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }

// blankLength gives the length of the space that starts here, which may be one of Unicode's, or 0.
func (p *parser) blankLength() int {
	r, size := utf8.DecodeRuneInString(p.text[p.at:])
	if r == '\n' || r == '\r' || !unicode.IsSpace(r) {
		return 0
	}
	return size
}

// atWordEnd reports whether a bare word ends here.
func (p *parser) atWordEnd() bool {
	return isOneOf(p.peek(0), "\x00\r\n;|&(){},") || p.blankLength() > 0
}

// takeWhile takes the bytes that pass a test.
func (p *parser) takeWhile(passes func(byte) bool) string {
	start := p.at
	for p.at < len(p.text) && passes(p.text[p.at]) {
		p.at++
	}
	return p.text[start:p.at]
}

func (p *parser) takeName() string {
	start := p.at
	for {
		r, size := utf8.DecodeRuneInString(p.text[p.at:])
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return p.text[start:p.at]
		}
		p.at += size
	}
}

// skipBlanks passes over spaces, comments and escaped line ends.
func (p *parser) skipBlanks() {
	for {
		switch blank := p.blankLength(); {
		case blank > 0:
			p.at += blank
		case p.accept("`\r\n") || p.accept("`\n") || p.accept("`\r") || p.accept("` "):
		case p.accept("<#"):
			end := strings.Index(p.text[p.at:], "#>")
			if end < 0 {
				p.fail()
				return
			}
			p.at += end + len("#>")
		case p.sees("#"):
			p.takeWhile(func(c byte) bool { return c != '\n' && c != '\r' })
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	for p.skipBlanks(); p.accept("\n") || p.accept("\r"); {
		p.skipBlanks()
	}
}

func (p *parser) skipSeparators() {
	for p.skipLines(); p.accept(";"); {
		p.skipLines()
	}
}

// keyword takes one of some words, in any letter case, if it comes next on this line or a later one.
func (p *parser) keyword(words ...string) string {
	start := p.at
	p.skipLines()
	name := p.takeName()
	for _, word := range words {
		if strings.EqualFold(name, word) && (p.atWordEnd() || isOneOf(p.peek(0), `$@['"`)) {
			return word
		}
	}
	if !p.failed {
		p.at = start
	}
	return ""
}
