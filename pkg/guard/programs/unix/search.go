package unix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reveal"
)

// Search is a search through files that prints the matching lines. It is followed only for the secrets among them.
type Search struct {
	// Pattern is in extended syntax.
	Pattern string
	// Paths holds files and folders, with "-" for standard input.
	Paths []string
	// Include and Exclude hold patterns for the names of the files in folders.
	Include, Exclude []string
	// Context is how many lines around a match are printed.
	Context int
	// SkipsHidden and SkipsIgnored leave out a folder's files that start with a dot, or that its .gitignore lists.
	SkipsHidden, SkipsIgnored    bool
	Inverted, OnlyMatch, Descend bool
}

// Secrets gives a function that finds the marks of the live secrets that the search would print.
func (s Search) Secrets(c *engine.Call) func() string {
	var inputs []bash.Stream
	unseen := ""
	for _, name := range s.Paths {
		if s.Descend && name != "-" && c.IsFolder(name) {
			for _, file := range slices.DeleteFunc(engine.CredentialFiles(c, name), func(file string) bool { return s.skips(c, file) || s.misses(c, file) }) {
				inputs = append(inputs, c.Input(file))
			}
			continue
		}
		inputs = append(inputs, c.Input(name))
		if c.Away && name != "-" && !slices.ContainsFunc(lexicon.Words(name), lexicon.Set("log logs src passwd sshd pg").Has) &&
			!s.Inverted && reveal.SeeksSecrets(s.Pattern) {
			unseen = engine.SecretOf(c, nil) // whatever the files are, the lines that it asks for hold one
		}
	}
	return func() string {
		marks := unseen
		for i := 0; i < len(inputs) && engine.MayHoldSecrets(c); i++ {
			marks += s.secretsIn(c, inputs[i].Read())
		}
		return marks
	}
}

func (s Search) skips(c *engine.Call, file string) bool {
	matches := func(pattern string) bool {
		if start, list, hasList := strings.Cut(strings.TrimSuffix(pattern, "}"), "{"); hasList { // *.{ts,tsx}
			return slices.ContainsFunc(strings.Split(list, ","), func(end string) bool { return nameMatches(start+end, file) })
		}
		return nameMatches(pattern, file)
	}
	if len(s.Include) > 0 {
		return !slices.ContainsFunc(s.Include, matches) || slices.ContainsFunc(s.Exclude, matches)
	}
	if s.SkipsHidden && strings.HasPrefix(path.Base(file), ".") || slices.ContainsFunc(s.Exclude, matches) {
		return true
	}
	ignored := false
	if _, top := c.Map().Project(); s.SkipsIgnored && top != "" {
		rules, _ := c.ReadFile(top + "/.gitignore")
		for rule := range strings.FieldsSeq(rules) {
			if pattern, negated := strings.CutPrefix(rule, "!"); matches(pattern) {
				ignored = !negated
			}
		}
	}
	return ignored
}

// misses spares a file the search for credentials when no line of it would be printed, as in nearly every search.
func (s Search) misses(c *engine.Call, file string) bool {
	text, _ := c.ReadFile(file)
	expr := engine.Memo(c, "search\x00"+s.Pattern, func() *regexp.Regexp {
		expr, _ := regexp.Compile("(?m)" + s.Pattern) // one that cannot be followed may match anything
		return expr
	})
	return expr != nil && !s.Inverted && !bash.HasHole(s.Pattern) && !expr.MatchString(text)
}

func nameMatches(pattern, file string) bool {
	matched, _ := path.Match(path.Base(pattern), path.Base(file)) // a faulty pattern matches nothing
	return matched
}

func (s Search) secretsIn(c *engine.Call, text string) string {
	if engine.SecretsIn(c, text) == "" {
		return ""
	}
	expr, err := regexp.Compile(s.Pattern)
	if err != nil || bash.HasHole(s.Pattern) {
		return engine.SecretsIn(c, text)
	}
	var shown strings.Builder
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		switch {
		case bash.HasHole(line) || bash.HasStandIn(line):
			if s.showsUnseenValues(expr) {
				shown.WriteString(line + "\n")
			}
		case s.OnlyMatch:
			shown.WriteString(strings.Join(expr.FindAllString(line, -1), "\n") + "\n")
		case expr.MatchString(line) != s.Inverted:
			shown.WriteString(strings.Join(lines[max(i-s.Context, 0):min(i+s.Context+1, len(lines))], "\n") + "\n")
		}
	}
	return engine.SecretsIn(c, shown.String())
}

// showsUnseenValues reports whether the search may print a secret from lines that cannot be seen.
func (s Search) showsUnseenValues(expr *regexp.Regexp) bool {
	if s.OnlyMatch {
		return !reveal.HidesValues(func(line string) (string, bool) { return expr.FindString(line), true }) &&
			strings.ContainsAny(s.Pattern, "*+") && !reveal.SeeksSettings(strings.TrimPrefix(s.Pattern, "(?i)"))
	}
	return s.Inverted || s.Context > 0 || !reveal.SeeksSettings(strings.TrimPrefix(s.Pattern, "(?i)"))
}
