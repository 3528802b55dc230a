package pipeline

import (
	"regexp"
	"strconv"
	"strings"
)

// The expressions of CI services differ only in their words, so one evaluator reads them all. Every value is text:
// "true", "false", "" for null, or something with Unknown in it.

const maxExpressionDepth = 64

// lookup gives the value of a name such as github.ref or $CI_COMMIT_TAG.
type lookup func(name string) string

type evaluator struct {
	rest   string
	lookup lookup
	depth  int
	// isGitLab says that letter case counts and that only empty text is false.
	isGitLab bool
}

func (e *evaluator) evaluate() string {
	value := e.or()
	if strings.TrimSpace(e.rest) != "" {
		return Unknown
	}
	return value
}

// no is what a comparison that fails gives.
func (e *evaluator) no() string {
	if e.isGitLab {
		return ""
	}
	return "false"
}

func (e *evaluator) truth(holds bool) string {
	if holds {
		return "true"
	}
	return e.no()
}

func (e *evaluator) isFalse(value string) bool { return value == "" || value == e.no() }

// asTruth gives a value as true or false, or as Unknown.
func (e *evaluator) asTruth(value string) string {
	if !isKnown(value) {
		return Unknown
	}
	return e.truth(!e.isFalse(value))
}

// combine gives the "and" or the "or" of some values.
func (e *evaluator) combine(operator string, values []string) string {
	deciding, result := e.truth(operator == "or"), e.truth(operator != "or")
	for _, value := range values {
		if value = e.asTruth(value); value == deciding {
			return deciding
		} else if value == Unknown {
			result = Unknown
		}
	}
	return result
}

func (e *evaluator) accept(symbol string) bool {
	var found bool
	e.rest, found = strings.CutPrefix(strings.TrimLeft(e.rest, " \t\r\n"), symbol)
	return found
}

func (e *evaluator) or() string {
	value := e.and()
	for e.accept("||") {
		if right := e.and(); e.isFalse(value) || value == Unknown && right == "true" {
			value = right
		}
	}
	return value
}

func (e *evaluator) and() string {
	value := e.comparison()
	for e.accept("&&") {
		if right := e.comparison(); !e.isFalse(value) && (value != Unknown || e.isFalse(right)) {
			value = right
		}
	}
	return value
}

func (e *evaluator) comparison() string {
	left := e.operand()
	for _, operator := range [...]string{"==", "!=", "=~", "!~", "<=", ">=", "<", ">"} {
		if e.accept(operator) {
			return e.compare(left, operator, e.operand())
		}
	}
	return left
}

func (e *evaluator) compare(left, operator, right string) string {
	negated := operator[0] == '!'
	switch {
	case operator[0] == '<' || operator[0] == '>':
		return Unknown
	case operator[len(operator)-1] == '~':
		if !isKnown(left + right) {
			return Unknown
		}
		return e.truth(matchesSlashed(right, left) != negated)
	case !isKnown(left + right):
		if startsDiffer(left, right) {
			return e.truth(negated)
		}
		return Unknown
	}
	return e.truth((left == right || !e.isGitLab && strings.EqualFold(left, right)) != negated)
}

// startsDiffer reports whether two texts differ before either becomes unknown, as refs/tags/… and refs/heads/main do.
func startsDiffer(a, b string) bool {
	a, _, _ = strings.Cut(strings.ToLower(a), Unknown)
	b, _, _ = strings.Cut(strings.ToLower(b), Unknown)
	return !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a)
}

// matchesSlashed matches GitLab's /pattern/flags. One that does not compile is taken to match.
func matchesSlashed(pattern, text string) bool {
	end := strings.LastIndexByte(pattern, '/')
	if end < 1 {
		return strings.Contains(pattern, text)
	}
	source := pattern[1:end]
	if strings.Contains(pattern[end:], "i") {
		source = "(?i)" + source
	}
	compiled, err := regexp.Compile(source)
	return err != nil || compiled.MatchString(text)
}

func (e *evaluator) operand() string {
	e.depth++
	defer func() { e.depth-- }()
	switch {
	case e.depth > maxExpressionDepth:
		e.rest = ""
		return Unknown
	case e.accept("!"):
		if value := e.operand(); value != Unknown {
			return e.truth(e.isFalse(value))
		}
		return Unknown
	case e.accept("("):
		value := e.or()
		e.accept(")")
		return value
	case e.accept("'"):
		return e.quoted("'")
	case e.accept(`"`):
		return e.quoted(`"`)
	case e.accept("/"):
		return e.pattern()
	}
	name := e.name()
	switch {
	case e.accept("("):
		return e.call(strings.ToLower(name))
	case name == "null":
		return ""
	case name == "":
		return Unknown
	case name == "true" || name == "false" || name[0] >= '0' && name[0] <= '9':
		return name
	}
	return e.lookup(name)
}

// name reads a name with its members, and gives inputs['stage'] as inputs.stage.
func (e *evaluator) name() string {
	var name strings.Builder
	for {
		end := strings.IndexAny(e.rest+" ", " \t\r\n()[]!=<>&|,'\"")
		name.WriteString(e.rest[:end])
		e.rest = e.rest[end:]
		if !strings.HasPrefix(e.rest, "[") {
			return name.String()
		}
		e.rest = e.rest[1:]
		name.WriteString("." + e.or())
		e.accept("]")
	}
}

func (e *evaluator) quoted(quote string) string {
	var text strings.Builder
	for {
		part, rest, _ := strings.Cut(e.rest, quote)
		text.WriteString(part)
		var doubled bool
		if e.rest, doubled = strings.CutPrefix(rest, quote); !doubled {
			return text.String()
		}
		text.WriteString(quote)
	}
}

func (e *evaluator) pattern() string {
	end := 0
	for ; end < len(e.rest) && e.rest[end] != '/'; end++ {
		if e.rest[end] == '\\' {
			end++
		}
	}
	rest := strings.TrimLeft(e.rest[min(end+1, len(e.rest)):], "ism")
	pattern := "/" + e.rest[:len(e.rest)-len(rest)]
	e.rest = rest
	return pattern
}

func (e *evaluator) call(function string) string {
	var args []string
	for more := !e.accept(")"); more; more = e.accept(",") {
		args = append(args, e.or())
	}
	if len(args) > 0 {
		e.accept(")")
	}
	if function == "and" || function == "or" {
		return e.combine(function, args)
	}
	args = append(args, "", "")
	text, part := strings.ToLower(args[0]), strings.ToLower(args[1])
	switch function {
	case "eq":
		return e.compare(args[0], "==", args[1])
	case "ne":
		return e.compare(args[0], "!=", args[1])
	case "not":
		return e.compare(e.asTruth(args[0]), "==", e.no())
	case "success", "succeeded", "always":
		return "true"
	case "failure", "failed", "cancelled": // what a change does is judged by the run that goes well
		return "false"
	case "fromjson", "tojson":
		return args[0]
	case "format":
		for i, arg := range args[1:] {
			if len(args[0])+len(arg) > maxFormatted {
				return Unknown
			}
			args[0] = strings.Replace(args[0], "{"+strconv.Itoa(i)+"}", arg, maxRepeats)
		}
		return args[0]
	case "startswith":
		if startsDiffer(text, part) {
			return "false"
		}
		return e.found(strings.HasPrefix(text, part), text+part)
	case "endswith":
		return e.found(strings.HasSuffix(text, part), text+part)
	case "contains":
		if strings.HasPrefix(text, `["`) { // a list, whose items count whole
			part = `"` + part + `"`
		}
		return e.found(strings.Contains(text, part), text+part)
	}
	return Unknown
}

// Bounds on format(), whose calls inside each other would otherwise grow without end.
const (
	maxFormatted = 4 << 10
	maxRepeats   = 8
)

// found gives the result of a search, which proves nothing by failing in text that is partly unknown.
func (e *evaluator) found(holds bool, searched string) string {
	if !holds && !isKnown(searched) {
		return Unknown
	}
	return e.truth(holds)
}
