package config

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"relaybay/pkg/policy"
	"relaybay/pkg/textfile"
)

// FileName is the name of a project's file.
const FileName = "relaybay.toml"

// MaxFile is the size of the largest relaybay.toml or policy.toml that is read.
const MaxFile = 4 << 20

// document is the shape of relaybay.toml.
type document struct {
	Project      heading              `toml:"project"`
	Policy       policy.Policy        `toml:"policy"`
	Environments []policy.Environment `toml:"environment"`
}

type heading struct {
	Slug string `toml:"slug"`
	Name string `toml:"name"`
}

func documentOf(p *policy.Project) *document {
	return &document{heading{p.Slug, p.Name}, p.Policy, p.Environments}
}

// ReadProject reads and checks a relaybay.toml. The global policy says what counts as a secret.
// Root and Origin are left for the caller to fill.
func ReadProject(path string, global policy.Policy) (*policy.Project, error) {
	text, err := textfile.Read(path, MaxFile)
	if err != nil {
		return nil, err
	}
	return ParseProject(path, text, global)
}

// ParseProject is ReadProject for text at hand. The error is Problems, with files and lines.
func ParseProject(file, text string, global policy.Policy) (*policy.Project, error) {
	if strings.TrimSpace(text) == "" {
		return nil, Problems{{File: file, Message: "the file is empty; `relaybay init` or `relaybay export` writes one"}}
	}
	var doc document
	var project policy.Project
	err := parse(file, text, &doc, func() error {
		project = policy.Project{Slug: doc.Project.Slug, Name: doc.Project.Name, Policy: doc.Policy, Environments: doc.Environments}
		return CheckProject(&project, global)
	})
	if err != nil {
		return nil, err
	}
	return &project, nil
}

// ParsePolicy reads and checks the text of policy.toml. The error is Problems, with files and lines.
func ParsePolicy(file, text string) (policy.Policy, error) {
	var p policy.Policy
	if err := parse(file, text, &p, func() error { return CheckPolicy(&p) }); err != nil {
		return policy.Policy{}, err
	}
	return p, nil
}

// maxNesting bounds brackets before the TOML parser, which recurses on them, sees the text.
const maxNesting = 1000

func parse(file, text string, into any, check func() error) error {
	if nesting(text) > maxNesting {
		return Problems{{File: file, Message: "brackets are nested far deeper than any setting; is this the right file?"}}
	}
	text = strings.ReplaceAll(text, "\r", "\n") // textfile has already made CRLF into LF
	var data map[string]any
	if _, err := toml.Decode(text, &data); err != nil {
		return Problems{syntaxProblem(file, text, err)}
	}
	err := Bind(data, into)
	if err == nil {
		err = check()
	}
	problems, ok := errors.AsType[Problems](err)
	if !ok {
		return err
	}
	problems = locate(problems, file, text)
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}

func nesting(text string) int {
	depth, deepest := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

// syntaxProblem rewords the parser's error without the text that it quotes, which might be a secret.
func syntaxProblem(file, text string, err error) Problem {
	syntax, _ := errors.AsType[toml.ParseError](err)
	lines := strings.Split(text, "\n")
	message, line := syntax.Message, lines[min(max(syntax.Position.Line, 1), len(lines))-1]
	switch {
	case strings.HasPrefix(line, "```"):
		message = "this line is a Markdown fence; remove it"
	case strings.HasPrefix(line, "<<<<<<<"):
		message = "this line marks a merge conflict; resolve it"
	case strings.HasPrefix(message, "expected") && strings.Contains(line, "\u00a0"):
		message = "this line holds a no-break space, as text from a web page does; replace it with a plain space"
	case strings.Contains(message, "already"):
		message = "this key or table is defined twice; keep one"
	case strings.HasPrefix(message, "expected value"):
		message = `expected a value; text needs straight quotes, as in kind = "live"`
	case strings.Contains(message, "escape"), strings.Contains(message, "hexadecimal digits after"):
		message = `a backslash in "double quotes" starts an escape; write paths and patterns in 'single quotes'`
	case !strings.HasPrefix(message, "expected") && !strings.HasPrefix(message, "unexpected") && !strings.HasPrefix(message, "strings"):
		message = "this is not a value that TOML knows; text needs quotes"
	default:
		message = regexp.MustCompile(`,? but (got|found).*|".*"`).ReplaceAllString(message, "")
	}
	return Problem{File: file, Line: syntax.Position.Line, Message: "not valid TOML: " + message}
}
