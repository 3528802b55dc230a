// Package scan splits Python, JavaScript, Ruby and PHP into tokens, so that code can be told from strings and comments.
// It is no parser: it accepts any text, in one pass.
package scan

import "strings"

// Language is a language that can be scanned.
type Language int

// The languages. JavaScript includes TypeScript.
const (
	Python Language = iota
	JavaScript
	Ruby
	PHP
)

// Kind is the kind of a token.
type Kind uint8

// The kinds. End is the kind of what lies outside the text.
const (
	End Kind = iota
	Name
	String
	Number
	Symbol
)

// A string with code inside it comes as TemplateOpen, its pieces parted by "+", and TemplateClose.
const (
	TemplateOpen  = "«"
	TemplateClose = "»"
)

// Token is a name, a string without its quotes, a number or a symbol.
// Every way to reach a member (->, ::, ?. and &.) is given as ".", and PHP's concatenation as "+".
type Token struct {
	Text string
	// Match is the index of the other bracket of a pair. A bracket that is never closed reaches past the last token.
	Match int
	// Indent is the number of blanks that start the token's line.
	Indent int32
	Kind   Kind
	// StartsLine says that no token stands before this one on its line.
	StartsLine bool
}

// Is reports whether the token is this name or symbol.
func (t Token) Is(text string) bool { return t.Kind != String && t.Text == text }

// Opens reports whether the token is an opening bracket.
func (t Token) Opens() bool {
	return t.Kind == Symbol && (t.Text == "(" || t.Text == "[" || t.Text == "{" || t.Text == TemplateOpen)
}

// Closes reports whether the token is a closing bracket.
func (t Token) Closes() bool {
	return t.Kind == Symbol && (t.Text == ")" || t.Text == "]" || t.Text == "}" || t.Text == TemplateClose)
}

// Tokens is a scanned text.
type Tokens []Token

// At gives the token at i, or one of kind End.
func (t Tokens) At(i int) Token {
	if i < 0 || i >= len(t) {
		return Token{}
	}
	return t[i]
}

// Skip gives the index after the token at i and, if that is an opening bracket, after all it holds.
func (t Tokens) Skip(i int) int {
	if t.At(i).Opens() {
		return t[i].Match + 1
	}
	return i + 1
}

func (t Tokens) pairBrackets() {
	var open []int
	for i := range t {
		switch {
		case t[i].Opens():
			t[i].Match, open = len(t), append(open, i)
		case t[i].Closes() && len(open) > 0:
			opener := open[len(open)-1]
			t[i].Match, t[opener].Match, open = opener, i, open[:len(open)-1]
		default:
			t[i].Match = i
		}
	}
}

func isNameByte(c byte) bool {
	return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c >= 0x80
}

func nameLength(text string) int {
	n := 0
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	return n
}

func lineLength(text string) int {
	if n := strings.IndexByte(text, '\n'); n >= 0 {
		return n
	}
	return len(text)
}
