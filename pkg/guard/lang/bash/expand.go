package bash

import (
	"iter"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// Words are expanded here and not by the parser's own expand package. That one imports os/user,
// for which `go install` links the C library, and loading it takes longer than all the rest of a call.

// quoting says where a piece of a word stands, and so what may still happen to it.
type quoting int8

const (
	bare       quoting = iota // may be a pattern
	splittable                // may be a pattern, and is split into fields
	quoted
	inHeredoc // as quoted, but \" stays as it is
	betweenItems
)

// piece is a run of an expanded word. Two items of a list have a piece between them, which holds what would join them.
type piece struct {
	text string
	quoting
}

// ofResult gives the quoting of what an expansion in this place gives.
func (q quoting) ofResult() quoting { return max(q, splittable) }

// expand adds the pieces of a word, with a hole for each part that would explode or fail.
func (w *words) expand(to []piece, word *syntax.Word, in quoting) []piece {
	if word == nil {
		return to
	}
	for i, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && in < quoted {
				to, text = w.tilde(to, text, len(word.Parts) == 1)
			}
			to = unescaped(to, text, in)
		case *syntax.SglQuoted:
			to = append(to, piece{singleQuoted(part, in), quoted})
		case *syntax.DblQuoted:
			if to = w.expand(to, &syntax.Word{Parts: part.Parts}, quoted); len(part.Parts) == 0 {
				to = append(to, piece{"", quoted})
			}
		case *syntax.ParamExp:
			to = w.parameter(to, part, in.ofResult())
		case *syntax.CmdSubst:
			to = append(to, piece{strings.TrimRight(strings.ReplaceAll(w.substitute(part), "\x00", ""), "\n"), in.ofResult()})
		case *syntax.ProcSubst:
			to = append(to, piece{w.pipeFile(part), quoted})
		case *syntax.ArithmExp:
			text := Hole
			if n, ok := w.calculateWithin(part, part.X); ok {
				text = strconv.Itoa(n)
			}
			to = append(to, piece{text, in})
		case *syntax.ExtGlob:
			to = append(to, piece{part.Op.String() + part.Pattern.Value + ")", in})
		default:
			to = append(to, piece{Hole, in})
		}
	}
	return to
}

func singleQuoted(part *syntax.SglQuoted, in quoting) string {
	if part.Dollar {
		text, _, _ := strings.Cut(Unescape(part.Value), "\x00")
		return text
	}
	if in >= quoted { // as in "${name:-'text'}"
		return "'" + part.Value + "'"
	}
	return part.Value
}

// unescaped adds literal text, in which a backslash quotes the next character, or between quotes only a few.
func unescaped(to []piece, text string, in quoting) []piece {
	for from := 0; ; {
		at := strings.IndexByte(text[from:], '\\') + from
		if at < from || at == len(text)-1 {
			return append(to, piece{text, in})
		}
		next, size := utf8.DecodeRuneInString(text[at+1:])
		if from = at + 1; in < quoted || strings.ContainsRune("\\$`", next) || next == '"' && in == quoted {
			to = append(to, piece{text[:at], in}, piece{text[from : from+size], quoted})
			text, from = text[from+size:], 0
		}
	}
}

// tilde adds the home folder that a word starts with, and gives the rest.
func (w *words) tilde(to []piece, text string, isWholeWord bool) (pieces []piece, rest string) {
	first, _, hasSlash := strings.Cut(text, "/")
	if user, isHome := strings.CutPrefix(first, "~"); isHome && (hasSlash || isWholeWord) {
		if home := w.homeOf(user); home != "" {
			return append(to, piece{home, quoted}), text[len(first):]
		}
	}
	return to, text
}

func (w *words) homeOf(user string) string {
	if home := w.get("HOME").String(); user == "" || user == path.Base(home) {
		return home
	}
	for line := range strings.Lines(w.Machine.Open("/etc/passwd").Read()) {
		if fields := strings.Split(line, ":"); len(fields) == 7 && fields[0] == user {
			return fields[5]
		}
	}
	return ""
}

// joined gives the text of pieces, with quote applied to those that are quoted.
func joined(pieces []piece, quote func(string) string) string {
	if len(pieces) == 1 && quote == nil {
		return pieces[0].text
	}
	var text strings.Builder
	for _, p := range pieces {
		if p.quoting >= quoted && quote != nil {
			p.text = quote(p.text)
		}
		text.WriteString(p.text)
	}
	return text.String()
}

// literal expands a word that stays one, as the value of an assignment does.
func (w *words) literal(word *syntax.Word) string { return joined(w.expand(nil, word, bare), nil) }

func (w *words) heredoc(word *syntax.Word) string { return joined(w.expand(nil, word, inHeredoc), nil) }

// glob expands a word into a pattern, in which what was quoted stands for itself.
func (w *words) glob(word *syntax.Word) string {
	return joined(w.expand(nil, word, bare), func(text string) string { return pattern.QuoteMeta(text, 0) })
}

// regexp does the same for the right side of =~.
func (w *words) regexp(word *syntax.Word) string {
	return joined(w.expand(nil, word, bare), regexp.QuoteMeta)
}

const blanks = " \t\n"

func isBlank(r rune) bool { return strings.ContainsRune(blanks, r) }

// splitFields yields the fields of an expanded word. A run of blanks parts two fields, while each other separator ends one.
func splitFields(pieces []piece, separators string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var field strings.Builder
		started, afterBlank := false, false
		end := func() bool {
			defer field.Reset()
			started = false
			return yield(field.String())
		}
		for _, p := range pieces {
			if p.quoting == betweenItems {
				if afterBlank = false; started && !end() {
					return
				}
				continue
			}
			for p.quoting == splittable {
				at := strings.IndexAny(p.text, separators)
				if at < 0 {
					break
				}
				separator, size := utf8.DecodeRuneInString(p.text[at:])
				field.WriteString(p.text[:at])
				ends := started || at > 0 || !isBlank(separator) && !afterBlank
				if ends && !end() {
					return
				}
				p.text, afterBlank = p.text[at+size:], isBlank(separator) && (ends || afterBlank)
			}
			field.WriteString(p.text)
			started = started || p.text != "" || p.quoting >= quoted
		}
		if started {
			end()
		}
	}
}

// readFields splits a line as `read` does. With a limit above zero, the last field takes the rest of the line.
func readFields(line, separators string, limit int) (fields []string) {
	isPadding := func(r rune) bool { return isBlank(r) && strings.ContainsRune(separators, r) }
	for line = strings.TrimFunc(line, isPadding); line != ""; {
		at := strings.IndexAny(line, separators)
		if at < 0 {
			return append(fields, line)
		}
		rest := strings.TrimLeftFunc(line[at:], isPadding)
		if next, size := utf8.DecodeRuneInString(rest); strings.ContainsRune(separators, next) {
			rest = strings.TrimLeftFunc(rest[size:], isPadding)
		}
		if len(fields) == limit-1 && rest != "" {
			return append(fields, line)
		}
		fields, line = append(fields, line[:at]), rest
	}
	return fields
}
