package secrets

import "strings"

// passage is text as a program would get it, with quotes and escapes resolved. It knows where each of its bytes
// stands in the text being masked, so a secret that is found three quotings deep is hidden in place.
type passage struct {
	text string
	from []span
}

// span is a stretch of the text being masked. It is empty for a byte that is not written there, which no mask can hide.
type span struct{ start, end int32 }

func wholePassage(text string) passage {
	from := make([]span, len(text))
	for i := range from {
		from[i] = span{int32(i), int32(i + 1)}
	}
	return passage{text, from}
}

func (p passage) slice(start, end int) passage { return passage{p.text[start:end], p.from[start:end]} }

func (p passage) after(start int) passage { return p.slice(start, len(p.text)) }

func (p passage) cut(separators string) (before, after passage, found bool) {
	at := strings.IndexAny(p.text, separators)
	if at < 0 {
		return p, passage{}, false
	}
	return p.slice(0, at), p.after(at + 1), true
}

func (p passage) trim(cutset string) passage {
	p = p.after(len(p.text) - len(strings.TrimLeft(p.text, cutset)))
	return p.slice(0, len(strings.TrimRight(p.text, cutset)))
}

// split gives the parts between separators, without empty ones.
func (p passage) split(separators string) []passage {
	var parts []passage
	for more := true; more; {
		var part passage
		if part, p, more = p.cut(separators); part.text != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// passageBuilder joins passages.
type passageBuilder struct {
	text []byte
	from []span
}

func (b *passageBuilder) add(p passage) {
	b.text, b.from = append(b.text, p.text...), append(b.from, p.from...)
}

// addEscaped adds the byte that an escape sequence stands for.
func (b *passageBuilder) addEscaped(meaning byte, written passage) {
	b.text = append(b.text, meaning)
	b.from = append(b.from, span{written.from[0].start, written.from[len(written.from)-1].end})
}

// addUnwritten adds text that only stands in for something, such as a command's output.
func (b *passageBuilder) addUnwritten(text string) {
	b.text, b.from = append(b.text, text...), append(b.from, make([]span, len(text))...)
}

func (b *passageBuilder) passage() passage { return passage{string(b.text), b.from} }

func joinPassages(parts []passage, separator string) passage {
	if len(parts) == 1 {
		return parts[0]
	}
	var joined passageBuilder
	for i, part := range parts {
		if i > 0 {
			joined.addUnwritten(separator)
		}
		joined.add(part)
	}
	return joined.passage()
}

// unescaped resolves a backslash before one of special. With controls it also reads \n, \r, \t and \u0041, as JSON and code do.
func (p passage) unescaped(special string, controls bool) passage {
	if !strings.Contains(p.text, `\`) && !strings.Contains(p.text, `'"'"'`) {
		return p
	}
	var b passageBuilder
	for i := 0; i < len(p.text); {
		meaning, length := escapeAt(p.text[i:], special, controls)
		switch {
		case length == 0:
			b.add(p.slice(i, i+1))
		case p.text[i+1] != '\n': // a line's continuation stands for nothing
			b.addEscaped(meaning, p.slice(i, i+length))
		}
		i += max(length, 1)
	}
	return b.passage()
}

// escapeAt reads the escape sequence that text starts with. Its length is 0 where there is none.
func escapeAt(text, special string, controls bool) (meaning byte, length int) {
	if length := quoteInQuotes(text); controls && length > 0 {
		return '\'', length
	}
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	if control := strings.IndexByte("nrt", text[1]); controls && control >= 0 {
		return "\n\r\t"[control], 2
	}
	if controls && len(text) >= 6 && strings.HasPrefix(text, `\u00`) && isHex(text[4:6]) {
		return hexValue(text[4])<<4 | hexValue(text[5]), 6
	}
	if text[1] == '\n' || strings.IndexByte(special, text[1]) >= 0 {
		return text[1], 2
	}
	return 0, 0
}

// quoteInQuotes gives the length of the shell's way to write ' between single quotes, if text starts with it.
func quoteInQuotes(text string) int {
	for _, spelling := range []string{`'\''`, `'"'"'`} {
		if strings.HasPrefix(text, spelling) {
			return len(spelling)
		}
	}
	return 0
}

func hexValue(digit byte) byte { return byte(strings.IndexByte("0123456789abcdef", digit|0x20)) }
