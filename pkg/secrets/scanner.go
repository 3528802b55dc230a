// Package secrets refuses keys, tokens and passwords in what is stored, and masks them in what is journalled.
//
// It goes by structure. A command is parsed into words (shell.go), and the words are read as a program's arguments
// (arguments.go, programs.go, input.go). Each word, and any other text, is then split into tokens (tokens.go) and searched
// for names with values (fields.go), statements and calls (statements.go) and addresses (addresses.go), through every
// level of quoting. Whatever its place, a value is also judged by its form (patterns.go, random.go).
package secrets

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"relaybay/pkg/policy"
)

// Info describes a built-in detector.
type Info struct {
	ID          string `json:"id"`
	Description string `json:"description"`
}

// BuiltIn lists the built-in detectors.
func BuiltIn() []Info {
	var infos []Info
	for _, d := range builtIn() {
		infos = append(infos, Info{ID: d.id, Description: d.finds})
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
	// blind says that one of the owner's detectors did not load, so that nobody knows what it would have found.
	blind      bool
	registered func(name string) bool
}

// Load gives a scanner with the owner's changes to the built-in detectors. Settings that it cannot use
// make it mask more and never less; New says what is wrong with them.
func Load(settings policy.Secrets) *Scanner {
	scanner, _ := New(settings)
	return scanner
}

// New is Load, and also reports the settings that could not be used. The scanner works even then.
func New(settings policy.Secrets) (*Scanner, error) {
	s := &Scanner{disabled: settings.Disable}
	var faults []error
	for _, own := range settings.Detectors {
		compiled, err := compileOwn("secret detector "+own.ID, own.Pattern)
		if err != nil {
			faults, s.blind = append(faults, err), s.blind || !slices.Contains(s.disabled, own.ID)
			continue
		}
		added := &detector{id: own.ID, pattern: own.Pattern}
		added.compiled.Store(compiled)
		s.added = append(s.added, added)
	}
	for i, pattern := range settings.Excuse {
		if compiled, err := compileOwn(fmt.Sprintf("secret excuse %d", i+1), pattern); err != nil {
			faults = append(faults, err)
		} else {
			s.excuses = append(s.excuses, compiled)
		}
	}
	for _, id := range settings.Disable {
		if !slices.ContainsFunc(slices.Concat(builtIn(), s.added), func(d *detector) bool { return d.id == id }) {
			faults = append(faults, fmt.Errorf("cannot disable secret detector %q: there is none of that id; docs/secrets.md lists them", id))
		}
	}
	return s, errors.Join(faults...)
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

// Sparing gives a scanner that leaves the names on a map readable, however random they look.
// A name in a place that only a secret can have is still masked.
func (s *Scanner) Sparing(registered func(name string) bool) *Scanner {
	sparing := s.settings()
	sparing.registered = registered
	return &sparing
}

func (s *Scanner) settings() Scanner {
	if s == nil {
		return Scanner{}
	}
	return *s
}

// Check gives a *Refusal if value holds a secret, and otherwise nil.
func (s *Scanner) Check(field, value string) error {
	for _, found := range s.searchText(value).finds {
		if found.refused() {
			return &Refusal{Field: field, Detector: found.by.id}
		}
	}
	return nil
}

// Find gives the values in a text that Check would refuse it for.
func (s *Scanner) Find(text string) (values []string) {
	for _, found := range s.searchText(text).finds {
		if found.refused() && !slices.Contains(values, found.value.text) {
			values = append(values, found.value.text)
		}
	}
	return values
}

// Redact masks only what Check would refuse, for text that was accepted before a detector could find it.
func (s *Scanner) Redact(text string) string { return s.Redacted(text).String() }

// Redacted is Redact for text that another process has masked, knowing better which names to leave readable.
func (s *Scanner) Redacted(text string) Text {
	found := s.searchText(text)
	found.finds = slices.DeleteFunc(found.finds, func(f find) bool { return !f.refused() })
	return found.masked()
}

// Mask is Text as a plain string, for a message or a page.
func (s *Scanner) Mask(text string) string { return s.Text(text).String() }

// Text masks whatever may be a secret in prose, JSON or anything else that is not known to be a command.
// It is more eager than Check, since a needless mask costs little.
func (s *Scanner) Text(text string) Text { return s.searchText(text).masked() }

// Message masks a sentence of relaybay's own around text that is masked already. Only the forms of values are looked at.
func (s *Scanner) Message(sentence string) Text { return s.start(sentence).finish().masked() }

// Command masks a shell command. No mask crosses a word or hides an operator.
func (s *Scanner) Command(command string) Text { return s.searchCommand(command).masked() }

// Arguments masks a program's arguments, the program first, and gives one text for each.
func (s *Scanner) Arguments(argv []string) []Text { return s.searchArguments(argv) }
