package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// search is one pass of a scanner over one text.
type search struct {
	Scanner
	source passage
	finds  []find
	// syntax marks the operators, quotes and spaces of a parsed command, which no mask hides.
	syntax []bool
	// assigned holds the values given to each variable, and secretVariables those that are used where a secret goes.
	assigned        map[string][]passage
	secretVariables []string
	depth           int
}

// find is a value that a detector takes for a secret.
type find struct {
	value    passage
	by       *detector
	evidence evidence
}

func (s *Scanner) start(text string) *search {
	return &search{Scanner: s.settings(), source: wholePassage(text)}
}

func (s *Scanner) searchText(text string) *search {
	found := s.start(text)
	found.inText(found.source)
	return found.finish()
}

func (s *Scanner) searchCommand(command string) *search {
	found := s.start(command)
	if !found.inShell() {
		found.inText(found.source)
	}
	return found.finish()
}

func (s *Scanner) searchArguments(argv []string) []Text {
	found := s.start(strings.Join(argv, "\n"))
	words, start := make([]passage, len(argv)), 0
	for i, arg := range argv {
		words[i] = found.source.slice(start, start+len(arg))
		start += len(arg) + 1
		found.inText(words[i])
	}
	found.inPipeline([]command{{words: words}})
	hidden := found.finish().hidden()
	masked := make([]Text, len(words))
	for i, word := range words {
		masked[i] = hide(word, hidden)
	}
	return masked
}

// finish adds what needs no structure, and what flows through a variable to a secret's place.
func (s *search) finish() *search {
	s.matchPatterns(s.source)
	s.inLiterals(s.source)
	for done := 0; len(s.secretVariables) > done; done++ { //nolint:intrange // a value may name yet another variable, so the list grows
		for _, value := range s.assigned[s.secretVariables[done]] {
			s.note(value, namedSecret, byHint)
		}
	}
	return s
}

// note records a value that stands where a detector looks, unless it is plainly no secret.
func (s *search) note(value passage, by *detector, how evidence) {
	if name := variableIn(value.text); name != "" && how <= byHint && !slices.Contains(s.secretVariables, name) {
		s.secretVariables = append(s.secretVariables, name)
	}
	found := find{value, by, how}
	if !found.masked() || slices.Contains(s.disabled, by.id) || s.excused(value.text) {
		return
	}
	if how <= byPlace || !s.isRegistered(value.text) {
		s.finds = append(s.finds, found)
	}
}

func (s *search) assign(name string, value passage) {
	if s.assigned == nil {
		s.assigned = map[string][]passage{}
	}
	s.assigned[name] = append(s.assigned[name], value)
}

func (s *search) excused(value string) bool {
	return slices.ContainsFunc(s.excuses, func(excuse *regexp.Regexp) bool { return excuse.MatchString(value) })
}

func (s *search) isRegistered(name string) bool { return s.registered != nil && s.registered(name) }

func (f find) masked() bool {
	switch value := f.value.text; f.evidence {
	case byShape, byGuess:
		return value != "" && value != Masked
	case byPlace:
		return !isReference(value) && !isKeyword(value)
	case byHint:
		return !isReference(value) && !isKeyword(value) && !isProse(value) && !isPath(value)
	default:
		return !isReference(value) && (LooksLikePassword(value) || len(value) >= 32 && isHex(strings.ReplaceAll(value, "-", "")))
	}
}

func (f find) refused() bool {
	switch value := f.value.text; {
	case f.evidence == byShape:
		return true
	case f.evidence == byGuess, isPlaceholder(value), isVariableName(value) && strings.Contains(value, "_"):
		return false
	case f.by == urlPassword: // a path is no way to name a URL's password, so one that looks like a path is the password
		return true
	case f.evidence == byLook:
		return f.by == signedURL || LooksLikePassword(value) && !isHex(value)
	default:
		return !isLocation(value) && (f.evidence == byPlace || looksMadeUp(value))
	}
}

// hidden marks the bytes of the source that a mask replaces.
func (s *search) hidden() []bool {
	hidden := make([]bool, len(s.source.text))
	for _, found := range s.finds {
		for _, written := range found.value.from {
			for i := written.start; i < written.end; i++ {
				hidden[i] = s.syntax == nil || !s.syntax[i]
			}
		}
	}
	return hidden
}

func (s *search) masked() Text {
	if len(s.finds) == 0 {
		return Text{s.source.text}
	}
	return hide(s.source, s.hidden())
}

// hide puts one mask in place of each hidden stretch of a part of the source.
func hide(part passage, hidden []bool) Text {
	var out strings.Builder
	for i, written := range part.from {
		if !hidden[written.start] {
			out.WriteByte(part.text[i])
		} else if i == 0 || !hidden[written.start-1] {
			out.WriteString(Masked)
		}
	}
	return Text{out.String()}
}
