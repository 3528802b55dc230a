package scan

import (
	"slices"
	"strings"
	"sync"

	"relaybay/pkg/guard/lexicon"
)

const (
	// maxNesting bounds code inside strings inside code. Deeper code is taken as text.
	maxNesting = 16
	// maxRegexp bounds how far the end of a /regular expression/ is looked for.
	maxRegexp = 512
)

// Text gives the tokens of text, without its comments.
func Text(text string, language Language) Tokens {
	room := rooms.Get().(*Tokens)
	defer rooms.Put(room)
	s := scanner{rest: text, language: language, newLine: true, tokens: (*room)[:0]}
	if strings.HasPrefix(text, "#!") {
		s.rest = text[lineLength(text):]
	}
	s.code(false)
	s.tokens.pairBrackets()
	*room = s.tokens
	return slices.Clone(s.tokens)
}

// rooms holds lists to scan into, so that each of a program's modules costs just the memory of its tokens.
var rooms = sync.Pool{New: func() any { return new(Tokens) }}

type scanner struct {
	rest     string
	language Language
	tokens   Tokens
	newLine  bool
	indent   int32
	nesting  int
	// afterHeredoc is where the next line starts, once heredocs opened on this one have been read.
	afterHeredoc *string
}

func (s *scanner) emit(kind Kind, text string) {
	s.tokens = append(s.tokens, Token{Kind: kind, Text: text, StartsLine: s.newLine, Indent: s.indent})
	s.newLine = false
}

func (s *scanner) take(n int) string {
	n = min(n, len(s.rest))
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

func (s *scanner) skip(prefix string) bool {
	var found bool
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// code scans to the end of the text or, inside a string, past the brace that closes the code.
func (s *scanner) code(inString bool) {
	for depth := 0; s.rest != ""; {
		switch c := s.rest[0]; {
		case c == '\n':
			s.take(1)
			s.newLine, s.indent = true, 0
			if s.afterHeredoc != nil {
				// Code that a string holds may already have been read past that place.
				s.rest, s.afterHeredoc = s.rest[max(len(s.rest)-len(*s.afterHeredoc), 0):], nil
			}
		case c <= ' ':
			s.take(1)
			if s.newLine {
				s.indent++
			}
		case c == '(' || c == ')' || c == '[' || c == ']' || c == ',' || c == ';': // these start nothing longer
			s.emit(Symbol, s.take(1))
		case c >= '0' && c <= '9':
			s.emit(Number, s.take(nameLength(s.rest)))
		case isNameByte(c):
			s.name()
		case s.skip("\\\n") || s.comment() || s.literal():
		case c == '$' || c == '@' && s.language == Ruby || c == '\\' && s.language == PHP:
			s.name()
		case c == '}' && depth == 0 && inString:
			s.take(1)
			return
		default:
			depth += strings.Count(s.rest[:1], "{") - strings.Count(s.rest[:1], "}")
			s.symbol()
		}
	}
}

func (s *scanner) comment() bool {
	slashes := s.language == JavaScript || s.language == PHP
	switch {
	case s.rest[0] == '#' && s.language != JavaScript, slashes && strings.HasPrefix(s.rest, "//"):
		s.take(lineLength(s.rest))
	case slashes && s.skip("/*"):
		_, s.rest, _ = strings.Cut(s.rest, "*/")
	case s.language == Ruby && s.newLine && s.skip("=begin"):
		_, s.rest, _ = strings.Cut(s.rest, "\n=end")
	default:
		return s.language == PHP && (s.skip("<?php") || s.skip("?>"))
	}
	return true
}

func (s *scanner) name() {
	n := 1
	for n < len(s.rest) && (isNameByte(s.rest[n]) || s.rest[n] == '$' || s.rest[n] == '\\' && s.language == PHP) {
		n++
	}
	after := s.rest[n:]
	if s.language == Ruby && (strings.HasPrefix(after, "?") || strings.HasPrefix(after, "!") && !strings.HasPrefix(after, "!=")) {
		n++
	}
	name := s.take(n)
	if s.language == Python && n <= 2 {
		if prefix := strings.ToLower(name); lexicon.Set("f r b u t rb br fr rf").Has(prefix) && s.quote(prefix) {
			return
		}
	}
	s.emit(Name, strings.TrimPrefix(name, `\`))
}

func (s *scanner) symbol() {
	switch {
	case s.skip("..."):
		s.emit(Symbol, "*")
	case s.language != Python && (s.skip("::") || s.skip("?.") || s.skip("&.")), s.language == PHP && (s.skip("->") || s.skip("?->")):
		s.emit(Symbol, ".")
	case s.language == PHP && s.skip("."):
		s.emit(Symbol, "+")
	case len(s.rest) >= 2 && s.rest[1] > ' ' && !isNameByte(s.rest[1]) && lexicon.Set("== != <= >= => || && ?? += -= := **").Has(s.rest[:2]):
		s.emit(Symbol, s.take(2))
		s.skip("=")
	default:
		s.emit(Symbol, s.take(1))
	}
}

// expectsValue reports whether a / or % here would start a literal and not be an operator.
func (s *scanner) expectsValue() bool {
	last := s.tokens.At(len(s.tokens) - 1)
	return last.Kind == End || last.Kind == Symbol && !last.Closes() && !last.Is("<") ||
		last.Kind == Name && lexicon.Set("return when if unless in puts system exec sh").Has(last.Text)
}

// regexp scans a regular expression as a number would be: a value that shows nothing.
func (s *scanner) regexp() bool {
	inClass := false
	for i := 1; i < min(len(s.rest), maxRegexp) && s.rest[i] != '\n'; i++ {
		switch c := s.rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			s.take(i + 1 + nameLength(s.rest[i+1:]))
			s.emit(Number, "0")
			return true
		}
	}
	return false
}
