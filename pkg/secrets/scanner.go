// Package secrets refuses keys, tokens and passwords in what is stored, and masks them in what is journalled.
package secrets

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// Masked stands in for a secret.
const Masked = "[masked]"

// Info describes a built-in detector.
type Info struct {
	ID          string `json:"id"`
	Description string `json:"description"`
}

// BuiltIn lists the built-in detectors.
func BuiltIn() []Info {
	infos := make([]Info, len(builtIn))
	for i := range builtIn {
		infos[i] = Info{ID: builtIn[i].id, Description: builtIn[i].finds}
	}
	return infos
}

// Refusal says that a field holds a secret. It never holds the value.
type Refusal struct {
	Field    string
	Detector string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%s looks like it holds a secret (detector %s), and relaybay stores none: "+
		"remove it and store a reference instead, such as a variable's name, a file's path or a vault path", r.Field, r.Detector)
}

// Scanner finds secrets. The zero value and nil use the built-in detectors. It is safe for concurrent use.
type Scanner struct {
	added    []*detector
	disabled []string
	excuses  []*regexp.Regexp
}

// New gives a scanner with the owner's changes to the built-in detectors.
func New(settings policy.Secrets) (*Scanner, error) {
	s := &Scanner{disabled: settings.Disable}
	for _, own := range settings.Detectors {
		compiled, err := compileOwn("secret detector "+own.ID, own.Pattern)
		if err != nil {
			return nil, err
		}
		added := &detector{id: own.ID, pattern: own.Pattern}
		added.compiled.Store(compiled)
		s.added = append(s.added, added)
	}
	for i, pattern := range settings.Excuse {
		compiled, err := compileOwn(fmt.Sprintf("secret excuse %d", i+1), pattern)
		if err != nil {
			return nil, err
		}
		s.excuses = append(s.excuses, compiled)
	}
	for _, id := range settings.Disable {
		named := func(d *detector) bool { return d.id == id }
		if !slices.ContainsFunc(builtIn, named) && !slices.ContainsFunc(s.added, named) {
			return nil, fmt.Errorf("cannot disable secret detector %q: there is none of that id; docs/secrets.md lists them", id)
		}
	}
	return s, nil
}

func compileOwn(what, pattern string) (*regexp.Regexp, error) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s is not a regular expression (RE2 syntax): %w", what, err)
	}
	if compiled.MatchString("") {
		return nil, fmt.Errorf("%s matches empty text, and so would match everything: make its pattern narrower", what)
	}
	return compiled, nil
}

// Check gives a *Refusal if value holds a secret, and otherwise nil.
func (s *Scanner) Check(field, value string) error {
	for _, found := range s.find(value) {
		if found.by.refuses(value[found.start:found.end]) {
			return &Refusal{Field: field, Detector: found.by.id}
		}
	}
	return nil
}

// Mask replaces whatever may be a secret. It is more eager than Check, since a needless mask costs little.
func (s *Scanner) Mask(text string) string {
	finds := s.find(text)
	if len(finds) == 0 {
		return text
	}
	slices.SortFunc(finds, func(a, b find) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, found := range finds {
		if i == 0 || found.start > done {
			out.WriteString(text[done:found.start])
			out.WriteString(Masked)
		}
		done = max(done, found.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// find is a stretch of text that a detector takes for a secret.
type find struct {
	start, end int
	by         *detector
}

func (s *Scanner) find(text string) []find {
	if s == nil {
		s = &Scanner{}
	}
	lower := strings.ToLower(text)
	var finds []find
	for _, detectors := range [][]*detector{builtIn, s.added} {
		for _, d := range detectors {
			if !d.mayMatch(text, lower) || slices.Contains(s.disabled, d.id) {
				continue
			}
			for _, match := range d.regexp().FindAllStringSubmatchIndex(text, -1) {
				start, end := secretSpan(match)
				if value := text[start:end]; d.masks(value) && !s.excused(value) {
					finds = append(finds, find{start, end, d})
				}
			}
		}
	}
	return finds
}

// secretSpan gives the first group that took part in a match, or else the whole match.
func secretSpan(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

func (s *Scanner) excused(value string) bool {
	return slices.ContainsFunc(s.excuses, func(excuse *regexp.Regexp) bool { return excuse.MatchString(value) })
}
