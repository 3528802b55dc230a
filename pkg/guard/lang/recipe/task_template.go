package recipe

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

func (r *taskRun) variable(name string, vars variables) string {
	if value, ok := vars[name]; ok {
		return r.charged(value)
	}
	return r.getenv(name)
}

// template expands the part of Go's template language that Taskfiles commonly use: variables, pipelines and if.
// text/template would cost the hook its start-up time.
func (r *taskRun) template(text string, vars variables) string {
	var out strings.Builder
	var conditions conditionStack
	for text = r.charged(text); text != ""; {
		before, rest, _ := strings.Cut(text, "{{")
		var action string
		action, text, _ = strings.Cut(rest, "}}")
		if trimmed, ok := strings.CutPrefix(action, "- "); ok {
			action, before = trimmed, strings.TrimRight(before, " \t\n")
		}
		if trimmed, ok := strings.CutSuffix(action, " -"); ok {
			action, text = trimmed, strings.TrimLeft(text, " \t\n")
		}
		if conditions.active() {
			out.WriteString(before)
		}
		word, condition := cutWord(strings.TrimSpace(action))
		holds := func() bool { return isTrue(r.action(strings.TrimPrefix(condition, "if "), vars)) }
		switch word {
		case "if", "with", "range":
			conditions.open(holds)
		case "else":
			conditions.otherwise(func() bool { return condition == "" || holds() })
		case "end":
			conditions.close()
		case "", "/*":
		default:
			if conditions.active() {
				out.WriteString(r.action(action, vars))
			}
		}
	}
	return out.String()
}

func isTrue(value string) bool { return value != "" && value != "false" }

func (r *taskRun) action(code string, vars variables) string {
	// An action's strings, names and symbols are scanned well enough as a justfile's are.
	tokens, _ := scanJustLine("(" + code + ")")
	value, _ := r.pipeline(tokens[1:], vars)
	return value
}

// pipeline evaluates tokens up to a closing parenthesis, and gives those after it.
func (r *taskRun) pipeline(tokens justTokens, vars variables) (string, justTokens) {
	if !r.enter() {
		return "", nil
	}
	defer r.leave()
	var function string
	var arguments, piped []string
	for len(tokens) > 0 {
		token := tokens[0]
		tokens = tokens[1:]
		switch {
		case token.quote != 0 || token.text[0] >= '0' && token.text[0] <= '9' || token.text == "true" || token.text == "false":
			arguments = append(arguments, token.text)
		case token.text == "." && len(tokens) > 0 && justNameLength(tokens[0].text) > 0:
			arguments, tokens = append(arguments, r.variable(tokens[0].text, vars)), tokens[1:]
		case token.text == "(":
			var value string
			value, tokens = r.pipeline(tokens, vars)
			arguments = append(arguments, value)
		case token.text == "|" || token.text == ")":
			value := r.charged(r.apply(function, append(arguments, piped...)))
			if token.text == ")" {
				return value, tokens
			}
			function, arguments, piped = "", nil, []string{value}
		default:
			function = token.text
		}
	}
	return "", nil
}

func (r *taskRun) apply(function string, arguments []string) string {
	var a [3]string
	copy(a[:], arguments)
	switch function {
	case "", "index":
		return a[0]
	case "default":
		return cmp.Or(a[1], a[0])
	case "or", "coalesce":
		return cmp.Or(slices.DeleteFunc(arguments, func(value string) bool { return !isTrue(value) })...)
	case "and":
		return strconv.FormatBool(isTrue(a[0]) && isTrue(a[1]) && (len(arguments) < 3 || isTrue(a[2])))
	case "not", "empty":
		return strconv.FormatBool(!isTrue(a[0]))
	case "eq", "ne":
		return strconv.FormatBool(slices.Contains(arguments[min(len(arguments), 1):], a[0]) == (function == "eq"))
	case "ternary":
		if isTrue(a[2]) {
			return a[0]
		}
		return a[1]
	case "env":
		return r.getenv(a[0])
	case "OS":
		return runtime.GOOS
	case "exeExt":
		return ""
	case "replace":
		return r.replaceAll(a[2], a[0], a[1])
	case "joinPath":
		return strings.Join(arguments, "/")
	case "printf":
		for _, argument := range arguments[min(len(arguments), 1):] {
			a[0] = r.charged(strings.Replace(a[0], "%s", argument, 1))
		}
		return a[0]
	}
	return r.stringFunction(function, a[0])
}
