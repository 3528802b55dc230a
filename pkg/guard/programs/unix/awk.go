package unix

import (
	"regexp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

var awkRows = []engine.Program{
	{
		Names:   "awk gawk mawk",
		Grammar: flags.Grammar{Valued: "-F -v -f -i"},
		Model:   awk,
		Local:   true,
		Examples: `
		destroy psql "$(awk -F= '/^DATABASE_URL/ {print $2}' .env.production)" -c 'TRUNCATE carts'`,
	},
}

// awk follows `/a/ {print "b" $n}` and its printf. Of any other program only the strings that it prints are known.
func awk(c *engine.Call) {
	script := c.Operand(0)
	if c.Value("-i") == "inplace" {
		EditInPlace(c, c.From(1), Unfollowed)
		return
	}
	Filter(c, c.From(1), func(text string) (string, bool) {
		before, printing, prints := strings.Cut(script, "print")
		condition, statements, _ := strings.Cut(before, "{")
		condition = strings.TrimSpace(condition)
		printing, formatted := strings.CutPrefix(printing, "f")
		terms, verb := printedTerms(printing), parse.Regexp(`%[-\d.]*[a-z]`)
		expr, compiled := compile(strings.Trim(condition, "/"), true)
		if !compiled || condition != "" && condition[0] != '/' || strings.TrimSpace(statements) != "" || strings.Contains(printing, "print") {
			text = bash.Hole
		}
		if !prints || len(text)*len(printing) > maxEditBytes {
			return "", false
		}
		return byEveryLine(func(line string) (string, bool) {
			values := printedValues(terms, func(term string) string { return awkField(line, term, c.Value("-F")) })
			if formatted {
				return strings.TrimSuffix(fillFormat(verb, values[0], values[1:]), "\n"), line == bash.Hole || expr.MatchString(line)
			}
			return strings.Join(values, " "), line == bash.Hole || expr.MatchString(line)
		})(text)
	})
	if printsOnlyFirstField(script) && strings.Contains(script, "length(") {
		c.Out = bash.Unseen
	} else if printsOnlyFirstField(script) {
		c.Out = engine.WithoutUnseenSecrets(c.Out)
	}
	if _, command, runs := strings.Cut(script, `system("`); runs {
		command, rest, _ := strings.Cut(command, `"`)
		if !strings.HasPrefix(rest, ")") { // more is joined on
			command += bash.Hole
		}
		c.Step(c.Name).Shell(command)
	}
	if strings.Contains(script, "system(") || strings.Contains(script, `> "`) || strings.Contains(script, `| "`) || c.Has("-f") {
		c.Reach(policy.Unknown, nil)
	}
}

// printsOnlyFirstField reports whether a program prints the names in a listing, and of the values at most their length.
func printsOnlyFirstField(script string) bool {
	_, printed, _ := strings.Cut(script, "print")
	printed = strings.NewReplacer("length($2)", "", "length($0)", "").Replace(printed)
	return strings.Contains(printed, "$1") && strings.Count(printed, "$") == strings.Count(printed, "$1")
}

func awkField(line, term, separator string) string {
	fields := strings.Fields(line)
	if separator != "" {
		fields = strings.Split(line, separator)
	}
	switch n := parse.Number(strings.TrimPrefix(term, "$")); {
	case term == "" || term == "$0":
		return line
	case bash.HasHole(line) || term[0] != '$' || n == 0:
		return bash.Hole
	default:
		return append(fields, "")[min(n-1, len(fields))]
	}
}

// printedTerms splits an expression of awk's or jq's into strings, without their escapes, separators and other terms.
func printedTerms(expression string) []string {
	terms := parse.Regexp(`"(?:[^"\\]|\\.)*"|[,;}|>]|[^\s",;}|>()+]+`).FindAllString(expression, maxItems)
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`, `\047`, "'", `\x27`, "'")
	for i, term := range terms {
		if term[0] == '"' {
			terms[i] = `"` + unescape.Replace(term[1:len(term)-1]) + `"`
		}
	}
	return terms
}

// printedValues joins the strings and other terms of an expression in awk or jq, with one value between each two commas.
// Value gives what a term that is no string stands for, and is asked for "" where there is no term at all.
func printedValues(terms []string, value func(term string) string) []string {
	values, empty := []string{""}, true
	for _, term := range terms {
		if strings.Contains(";}|>", term) {
			break
		}
		empty = false
		switch last := &values[len(values)-1]; {
		case term == ",":
			values = append(values, "")
		case term[0] == '"':
			*last += term[1 : len(term)-1]
		default:
			*last += value(term)
		}
	}
	if empty {
		return []string{value("")}
	}
	return values
}

func fillFormat(verb *regexp.Regexp, format string, values []string) string {
	return verb.ReplaceAllStringFunc(format, func(string) string {
		value := append(values, "")[0]
		values = values[min(1, len(values)):]
		return value
	})
}
