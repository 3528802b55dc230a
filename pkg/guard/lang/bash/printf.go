package bash

import (
	"fmt"
	"strconv"
	"strings"
)

// Unescape replaces the backslash escapes of $'...' and `echo -e`.
func Unescape(text string) string {
	var out strings.Builder
	for {
		before, rest, escapes := strings.Cut(text, `\`)
		if !escapes {
			return out.String() + text
		}
		var meant string
		meant, text = cutEscape(rest)
		out.WriteString(before)
		out.WriteString(meant)
	}
}

// cutEscape reads what follows a backslash.
func cutEscape(text string) (meant, rest string) {
	if text == "" {
		return `\`, ""
	}
	if i := strings.IndexByte(`abeEfnrtv\'"?`, text[0]); i >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[i : i+1], text[1:]
	}
	code, digits, base, most := text, "01234567", 8, 3
	if i := strings.IndexByte("xuU", text[0]); i >= 0 {
		code, digits, base, most = text[1:], "0123456789abcdefABCDEF", 16, 2<<i
	}
	start := code[:min(most, len(code))]
	length := len(start) - len(strings.TrimLeft(start, digits))
	n, err := strconv.ParseUint(code[:length], base, 32)
	switch {
	case err != nil:
		return `\`, text
	case most > 3:
		return string(rune(n)), code[length:]
	}
	return string([]byte{byte(n)}), code[length:]
}

// Printf gives what printf prints, which uses its format again while values are left. It is a hole for a format that is not followed.
func Printf(format string, values []string) string {
	var out strings.Builder
	for out.Len() < maxValueBytes {
		left, isFollowed := printOnce(&out, format, values)
		if !isFollowed {
			return Hole
		}
		if len(left) == 0 || len(left) == len(values) {
			break
		}
		values = left
	}
	return out.String()
}

func printOnce(out *strings.Builder, format string, values []string) (left []string, isFollowed bool) {
	for out.Len() < maxValueBytes {
		before, rest, converts := strings.Cut(format, "%")
		if out.WriteString(Unescape(before)); !converts {
			break
		}
		format = strings.TrimLeft(rest, "+- 0123456789")
		if format == "" {
			return nil, false
		}
		padding, verb, value := "%"+rest[:len(rest)-len(format)], format[:1], ""
		if format = format[1:]; verb != "%" && len(values) > 0 {
			value, values = values[0], values[1:]
		}
		n, _ := strconv.ParseInt(value, 0, 64)
		switch verb {
		case "%":
			out.WriteString("%")
		case "s":
			fmt.Fprintf(out, padding+"s", value)
		case "b":
			fmt.Fprintf(out, padding+"s", Unescape(value))
		case "c":
			out.WriteString(value[:min(len(value), 1)])
		case "d", "i", "u":
			fmt.Fprintf(out, padding+"d", n)
		case "o", "x":
			fmt.Fprintf(out, padding+verb, uint64(n))
		default:
			return nil, false
		}
	}
	return values, true
}
