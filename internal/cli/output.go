package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"relaybay/pkg/policy"
)

// style is a terminal's code for a colour or weight.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	blue   style = "34"
)

// styled is a value that printf and table show in a style, on a terminal.
type styled struct {
	style style
	value any
}

func (s style) on(value any) styled { return styled{s, value} }

func kindStyle(kind policy.Kind) styled {
	return map[policy.Kind]style{policy.Local: green, policy.Test: blue, policy.Live: red}[kind].on(kind)
}

func verdictStyle(verdict string) styled {
	return map[string]style{"pass": green, "warn": yellow, "ask": yellow, "deny": red}[verdict].on(verdict)
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// asText spells out control characters, so that stored text cannot drive the terminal or fake a line.
func asText(text string) string {
	return escapeControls(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

func escapeControls(text string, spell func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if isControl(r) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// render gives a value as safe text, and the columns that it takes.
func (a *app) render(value any) (text string, width int) {
	look, ok := value.(styled)
	if !ok {
		look = plain.on(value)
	}
	text = asText(fmt.Sprint(look.value))
	width = utf8.RuneCountInString(text)
	if a.colour && look.style != plain && text != "" {
		text = "\x1b[" + string(look.style) + "m" + text + "\x1b[0m"
	}
	return text, width
}

func (a *app) sprintf(format string, args ...any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, int64, bool:
			safe[i] = arg
		default:
			safe[i], _ = a.render(arg)
		}
	}
	return fmt.Sprintf(format, safe...)
}

// printf prints to standard output. Its arguments are shown as text; use %v for a styled one.
func (a *app) printf(format string, args ...any) {
	_, _ = fmt.Fprint(a.out, a.sprintf(format, args...))
}

// warnf prints one line to standard error.
func (a *app) warnf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.errOut, "relaybay: "+a.sprintf(format, args...))
}

// printJSON prints a value, indented. Pass an empty list, not a nil one.
func (a *app) printJSON(value any) error { return a.encode(value, "  ") }

func (a *app) encode(value any, indent string) error {
	var buffer strings.Builder
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return a.printEncoded(buffer.String())
}

// printEncoded prints JSON or TOML. Their encoders escape only the ASCII controls; both read \u for the rest.
func (a *app) printEncoded(text string) error {
	_, err := fmt.Fprint(a.out, escapeControls(text, func(r rune) string {
		if r == '\n' {
			return "\n"
		}
		return fmt.Sprintf(`\u%04x`, r)
	}))
	return err
}

// table prints rows in aligned columns, under a header of tab-separated names if one is given.
func (a *app) table(header string, rows [][]any) {
	if header != "" {
		var names []any
		for name := range strings.SplitSeq(header, "\t") {
			names = append(names, dim.on(name))
		}
		rows = append([][]any{names}, rows...)
	}
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			_, width := a.render(cell)
			widths[i] = max(widths[i], width)
		}
	}
	var out strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			text, width := a.render(cell)
			line += text + strings.Repeat(" ", max(widths[i]-width, 0)+2)
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, _ = fmt.Fprint(a.out, out.String())
}

// fields prints labelled values, given in pairs, and leaves out the empty ones.
func (a *app) fields(labelsAndValues ...any) {
	var rows [][]any
	for i := 0; i+1 < len(labelsAndValues); i += 2 {
		if _, width := a.render(labelsAndValues[i+1]); width > 0 {
			rows = append(rows, []any{"", dim.on(labelsAndValues[i]), labelsAndValues[i+1]})
		}
	}
	a.table("", rows)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
