package query

import "strings"

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	quotedName
	literal
	number
	symbol
)

type token struct {
	text string
	// key is a word in capitals or a symbol, and "" for anything else.
	key  string
	kind tokenKind
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

type tokens []token

func (t tokens) at(i int) token {
	if i < 0 || i >= len(t) {
		return token{}
	}
	return t[i]
}

func (t tokens) key(i int) string { return t.at(i).key }

func (t tokens) from(i int) tokens { return t[min(i, len(t)):] }

// index finds the first run of keys, or gives -1.
func (t tokens) index(keys ...string) int {
	for i := range t {
		n := 0
		for n < len(keys) && t.key(i+n) == keys[n] {
			n++
		}
		if n == len(keys) {
			return i
		}
	}
	return -1
}

func (t tokens) has(keys ...string) bool { return t.index(keys...) >= 0 }

// pairs gives, for each parenthesis, the index of its partner.
func (t tokens) pairs() []int {
	partner := make([]int, len(t))
	var open []int
	for i := range t {
		partner[i] = i
		if t[i].key == "(" {
			partner[i], open = len(t), append(open, i)
		} else if last := len(open) - 1; t[i].key == ")" && last >= 0 {
			partner[i], partner[open[last]], open = open[last], i, open[:last]
		}
	}
	return partner
}

// maxBracketName is the longest [name] of SQL Server.
const maxBracketName = 130

type lexer struct {
	rest    string
	dialect Dialect
	// backslashes says that a backslash escapes the next byte of a string.
	backslashes bool
	// unclosed says that a string or comment ran to the end, so that it may hide statements.
	unclosed     bool
	inExecutable bool
	startsLine   bool
}

func (l *lexer) take(n int) string {
	n = min(n, len(l.rest))
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

func (l *lexer) skip(prefix string) bool {
	var found bool
	l.rest, found = strings.CutPrefix(l.rest, prefix)
	return found
}

// line takes the rest of the line, and leaves its end.
func (l *lexer) line() string {
	if n := strings.IndexAny(l.rest, "\r\n"); n >= 0 {
		return l.take(n)
	}
	return l.take(len(l.rest))
}

// skipBlanks skips white space and comments, and reports whether any text is left.
func (l *lexer) skipBlanks() bool {
	for l.rest != "" {
		switch c := l.rest[0]; {
		case c <= ' ':
			l.startsLine = l.take(1) == "\n" || l.startsLine
		case c != '-' && c != '#' && c != '/' && c != '*' && c < 0x80:
			return true
		case l.skip("\uFEFF") || l.skip("\u00A0"):
		case l.startsLineComment():
			l.line()
		case l.dialect == MySQL && (l.skip("/*!") || l.skip("/*M!")):
			l.rest, l.inExecutable = strings.TrimLeft(l.rest, "0123456789"), true
		case l.inExecutable && l.skip("*/"):
			l.inExecutable = false
		case l.skip("/*"):
			l.blockComment()
		default:
			return true
		}
	}
	return false
}

func (l *lexer) startsLineComment() bool {
	blankAt := func(i int) bool { return i >= len(l.rest) || l.rest[i] <= ' ' }
	switch {
	case strings.HasPrefix(l.rest, "--"):
		return l.dialect != MySQL || blankAt(2) || l.startsLine
	case l.rest[0] == '#':
		return l.dialect == MySQL || l.dialect == Generic && blankAt(1) && l.startsLine
	}
	return l.dialect == Generic && strings.HasPrefix(l.rest, "//") && l.startsLine
}

func (l *lexer) blockComment() {
	for depth := 1; depth > 0; {
		switch {
		case l.rest == "":
			l.unclosed = true
			return
		case l.skip("*/"):
			depth--
		case l.dialect == Postgres && l.skip("/*"):
			depth++
		default:
			l.take(1)
		}
	}
}

// next takes one token. There must be text left.
func (l *lexer) next() token {
	l.startsLine = false
	switch c := l.rest[0]; {
	case c == '\'' || c == '"' && l.dialect == MySQL:
		return token{kind: literal, text: l.quoted(l.backslashes)}
	case c == '"' || c == '`' && l.dialect != Postgres:
		return token{kind: quotedName, text: l.quoted(false)}
	case c >= '0' && c <= '9' && strings.Trim(l.rest[:wordLength(l.rest)], "0123456789") == "":
		return token{kind: number, text: l.take(wordLength(l.rest))}
	case isWordByte(c):
		return l.word()
	case c == '$' && l.dialect != MySQL:
		if body, ok := l.dollarQuoted(); ok {
			return token{kind: literal, text: body}
		}
	case c == '[' && l.dialect == Generic:
		name, _, closed := strings.Cut(l.rest[1:min(len(l.rest), maxBracketName)], "]")
		if closed && !strings.ContainsAny(name, "'\"[(;\n") {
			l.take(len(name) + 2)
			return token{kind: quotedName, text: name}
		}
	case l.skip("::"):
		return token{kind: symbol, text: "::", key: "::"}
	}
	text := l.take(1)
	return token{kind: symbol, text: text, key: text}
}

func (l *lexer) word() token {
	n := wordLength(l.rest)
	for l.dialect == Postgres && n < len(l.rest) && l.rest[n] == '$' {
		n += 1 + wordLength(l.rest[n+1:])
	}
	text := l.take(n)
	key := strings.ToUpper(text)
	if strings.HasPrefix(l.rest, "'") && (key == "N" || key == "E" && l.dialect == Postgres) {
		return token{kind: literal, text: l.quoted(l.backslashes || key == "E")}
	}
	return token{kind: word, text: text, key: key}
}

// quoted takes text between quotes, where a doubled quote stands for one.
func (l *lexer) quoted(backslashes bool) string {
	quote := l.take(1)
	for i := 0; i < len(l.rest); i++ {
		switch {
		case l.rest[i] == '\\' && backslashes, l.rest[i] == quote[0] && strings.HasPrefix(l.rest[i+1:], quote):
			i++
		case l.rest[i] == quote[0]:
			return strings.ReplaceAll(l.take(i + 1)[:i], quote+quote, quote)
		}
	}
	l.unclosed = true
	return l.take(len(l.rest))
}

func (l *lexer) dollarQuoted() (string, bool) {
	n := 1 + wordLength(l.rest[1:])
	if n >= len(l.rest) || l.rest[n] != '$' || l.rest[1] >= '0' && l.rest[1] <= '9' {
		return "", false
	}
	tag := l.take(n + 1)
	body, rest, closed := strings.Cut(l.rest, tag)
	l.rest, l.unclosed = rest, l.unclosed || !closed
	return body, true
}

func isWordByte(c byte) bool {
	return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c >= 0x80
}

func wordLength(text string) int {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return n
}
