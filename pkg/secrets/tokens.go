package secrets

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// maxDepth is how many levels of quoting are opened. Below it, values are still judged by their form.
const maxDepth = 8

type tokenKind int

const (
	punctuation tokenKind = iota // one byte, a line's end included
	identifier                   // letters, digits, and the dots, dashes and underscores among them
	quoted
)

// token is a piece of text in a language that need not be known: JSON, YAML, SQL, code, a header or a script in a word.
type token struct {
	kind       tokenKind
	start, end int
	// passage is the token itself, or what stands between its quotes.
	passage
}

// tokenized is a passage and its tokens.
type tokenized struct {
	passage
	tokens []token
}

// at gives a token, or an empty one beyond either end.
func (t *tokenized) at(i int) token {
	if i < 0 || i >= len(t.tokens) {
		return token{start: len(t.text), end: len(t.text)}
	}
	return t.tokens[i]
}

// is reports whether token i is one of the marks of punctuation.
func (t *tokenized) is(i int, marks string) bool {
	token := t.at(i)
	return token.kind == punctuation && token.text != "" && strings.Contains(marks, token.text)
}

// isWord reports whether token i is one of some lower-case words, in any letter case.
func (t *tokenized) isWord(i int, words string) bool {
	return t.at(i).kind == identifier && lexicon.In(words, strings.ToLower(t.at(i).text))
}

// isString reports whether a quoted string starts at token i, perhaps with a prefix as in E'x'.
func (t *tokenized) isString(i int) bool {
	return t.at(i).kind == quoted || t.at(i+1).kind == quoted && t.joined(i+1) && isStringPrefix(t.at(i).text)
}

// joined reports whether token i follows the one before it without a space.
func (t *tokenized) joined(i int) bool {
	return i > 0 && i < len(t.tokens) && t.tokens[i-1].end == t.tokens[i].start
}

// inText searches text of any kind, and then each quoted string in it.
func (s *search) inText(p passage) {
	if len(p.text) < len("pw=x") || s.depth > maxDepth {
		return
	}
	s.depth++
	defer func() { s.depth-- }()
	if int(p.from[len(p.from)-1].end-p.from[0].start) != len(p.text) { // an escape or a quote may have hidden a known form
		s.matchPatterns(p)
	}
	s.inAddresses(p)
	text := tokenize(p)
	s.inFields(text)
	s.inStatements(text)
	s.inManifest(p)
	if len(text.tokens) > 1 {
		s.inLooseCommands(text)
	}
	for _, token := range text.tokens {
		if token.kind == quoted {
			s.inText(token.passage)
		}
	}
}

func tokenize(p passage) *tokenized {
	t := &tokenized{passage: p}
	for i := 0; i < len(p.text); {
		next := token{kind: punctuation, start: i, end: i + 1}
		switch c := p.text[i]; {
		case c == ' ' || c == '\t' || c == '\r':
			i++
			continue
		case strings.HasPrefix(p.text[i:], "\\\n"):
			i += 2
			continue
		case c == '\\':
			next.end = min(i+2, len(p.text))
		case isNameByte(c):
			for next.kind = identifier; next.end < len(p.text) && isNameByte(p.text[next.end]); {
				next.end++
			}
		case c == '"' || c == '\'' && !t.isApostrophe(i) || strings.HasPrefix(p.text[i:], "$$"):
			if inside, end, closed := quotedAt(p, i); closed {
				next = token{quoted, i, end, inside}
			}
		}
		if next.kind != quoted {
			next.passage = p.slice(i, next.end)
		}
		t.tokens, i = append(t.tokens, next), next.end
	}
	return t
}

// isApostrophe tells it's from -p'x' and E'x'.
func (t *tokenized) isApostrophe(i int) bool {
	before := t.at(len(t.tokens) - 1)
	return before.kind == identifier && before.end == i && before.text[0] != '-' && !isStringPrefix(before.text)
}

func isStringPrefix(word string) bool { return lexicon.In("E e N b r f u", word) }

// quotedAt reads the string that starts at i. It must end on the same line, so that a stray quote spoils only that line.
func quotedAt(p passage, i int) (inside passage, end int, closed bool) {
	quote := p.text[i : i+1]
	if quote == "$" {
		quote = "$$"
	}
	start := i + len(quote)
	for end = start; end < len(p.text) && p.text[end] != '\n'; end++ {
		switch rest := p.text[end:]; {
		case quote == "'" && quoteInQuotes(rest) > 0:
			end += quoteInQuotes(rest) - 1
		case rest[0] == '\\', quote == "'" && end > start && strings.HasPrefix(rest, "''"):
			end++
		case strings.HasPrefix(rest, quote):
			return p.slice(start, end).unescaped(`\"'/$`, true), end + len(quote), true
		}
	}
	return passage{}, 0, false
}

// inLooseCommands reads text as the commands that it may hold: a script inside a word, a line of a note,
// or a command that the shell's parser rejects.
func (s *search) inLooseCommands(text *tokenized) {
	var pipeline []command
	var current command
	var word []passage
	redirect := ""
	endWord := func() {
		if len(word) == 0 {
			return
		}
		switch joined := joinPassages(word, ""); {
		case redirect == "<<<":
			current.input = append(current.input, joined)
		case strings.HasPrefix(redirect, ">"):
			current.output = joined.text
		default:
			current.words = append(current.words, joined)
		}
		word, redirect = nil, ""
	}
	for i := 0; i <= len(text.tokens); i++ {
		if !text.joined(i) || text.at(i-1).kind == quoted && text.is(i, ",)]}") {
			endWord()
		}
		switch {
		case text.is(i, "<>") && (len(word) == 0 || !text.joined(i+1)):
			endWord()
			redirect += text.at(i).text
		case i == len(text.tokens) || text.is(i, "\n;|&`") || text.is(i, "(") && text.is(i-1, "$"):
			endWord()
			pipeline, current, redirect = append(pipeline, current), command{}, ""
			if !text.is(i, "|") || text.is(i+1, "|") {
				s.inPipeline(pipeline)
				pipeline = pipeline[:0]
			}
		default:
			word = append(word, text.at(i).passage)
		}
	}
}

func isNameByte(c byte) bool {
	return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' || c >= 0x80
}

func isAlphanumeric(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
