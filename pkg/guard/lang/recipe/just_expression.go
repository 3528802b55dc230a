package recipe

import (
	"cmp"
	"path"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// justExpression evaluates tokens as it parses them.
type justExpression struct {
	*justfile
	tokens justTokens
	locals map[string]string
}

func (j *justfile) evaluate(tokens justTokens, locals map[string]string) string {
	return (&justExpression{justfile: j, tokens: tokens, locals: locals}).sum()
}

func (j *justfile) variable(name string, locals map[string]string) string {
	if value, ok := locals[name]; ok {
		return j.charged(value)
	}
	if _, known := j.values[name]; !known {
		j.values[name] = "" // ends a variable that refers to itself
		j.values[name] = j.evaluate(j.assignments[name], nil)
	}
	return j.charged(j.values[name])
}

func (e *justExpression) accept(text string) bool {
	if !e.tokens.is(0, text) {
		return false
	}
	e.tokens = e.tokens[1:]
	return true
}

func (e *justExpression) sum() string {
	if !e.enter() {
		e.tokens = nil
		return ""
	}
	defer e.leave()
	value := ""
	if !e.tokens.is(0, "/") {
		value = e.value()
	}
	switch {
	case e.accept("+"):
		return value + e.sum()
	case e.accept("/"):
		return value + "/" + e.sum()
	case e.accept("||"):
		return cmp.Or(value, e.sum())
	case e.accept("&&"):
		if right := e.sum(); value != "" {
			return right
		}
	}
	return value
}

func (e *justExpression) value() string {
	if len(e.tokens) == 0 {
		return ""
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	_, isLocal := e.locals[token.text]
	switch {
	case token.quote == '`':
		return e.outputOf(token.text)
	case token.quote != 0:
		return token.text
	case token.text == "x" && !isLocal && len(e.tokens) > 0 && e.tokens[0].quote != 0:
		return toolconfig.Interpolate(e.value(), e.getenv)
	case token.text == "if":
		return e.conditional()
	case token.text == "(" || token.text == "{":
		value := e.sum()
		_ = e.accept(")") || e.accept("}")
		return value
	case e.accept("("):
		var arguments []string
		for len(e.tokens) > 0 && !e.accept(")") {
			arguments = append(arguments, e.sum())
			e.accept(",")
		}
		return e.charged(e.function(token.text, arguments))
	}
	return e.variable(token.text, e.locals)
}

func (e *justExpression) conditional() string {
	left := e.sum()
	var holds bool
	switch {
	case e.accept("=="):
		holds = left == e.sum()
	case e.accept("!="):
		holds = left != e.sum()
	case e.accept("=~"):
		holds, _ = regexp.MatchString(e.sum(), left)
	}
	if !e.enter() {
		return ""
	}
	defer e.leave()
	then := e.value()
	e.accept("else")
	if otherwise := e.value(); !holds {
		return otherwise
	}
	return then
}

func (e *justExpression) function(name string, arguments []string) string {
	var a [3]string
	copy(a[:], arguments)
	name = strings.Replace(strings.TrimSuffix(name, "_native"), "_directory", "_dir", 1)
	switch name {
	case "env", "env_var", "env_var_or_default":
		return cmp.Or(e.getenv(a[0]), e.dotenv[a[0]], a[1])
	case "justfile_dir", "source_dir":
		return hostpath.Dir(e.path)
	case "justfile", "source_file":
		return e.path
	case "invocation_dir":
		return e.calledFrom
	case "home_dir":
		return e.getenv("HOME")
	case "just_executable":
		return "just"
	case "os":
		return strings.Replace(runtime.GOOS, "darwin", "macos", 1)
	case "shell":
		return e.outputOf(a[0])
	case "join":
		return path.Join(arguments...)
	case "absolute_path", "canonicalize":
		return toolconfig.Absolute(e.dir(), a[0])
	case "path_exists":
		return strconv.FormatBool(len(e.fs.Glob(toolconfig.QuoteGlob(toolconfig.Absolute(e.dir(), a[0])))) > 0)
	case "replace":
		return e.replaceAll(a[0], a[1], a[2])
	case "require", "which":
		return a[0]
	case "error", "assert":
		return ""
	}
	return e.stringFunction(name, a[0])
}

// stringFunction applies the functions of one string that just and Task share. The result of any other is unknown,
// and so is given as the output of a command that cannot be seen into.
func (p *plan) stringFunction(name, text string) string {
	switch name {
	case "quote", "shellQuote", "q", "squote":
		if strings.Contains(text, commandMark) {
			return `"` + text + `"`
		}
		return shellword.Quote(text)
	case "lowercase", "lower":
		return strings.ToLower(text)
	case "uppercase", "upper":
		return strings.ToUpper(text)
	case "trim":
		return strings.TrimSpace(text)
	case "file_name", "base":
		return path.Base(text)
	case "parent_dir", "dir":
		return path.Dir(text)
	case "clean", "toSlash", "fromSlash", "toString":
		return text
	}
	return p.outputOf("unknown-value")
}
