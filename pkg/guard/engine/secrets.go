package engine

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/guard/reveal"
	"relaybay/pkg/policy"
)

// A read reveals if a live secret is in what the whole call prints. Secrets get there as any text does, through pipes,
// variables and files. One that can be read here, in a file or a variable, travels as itself. One that cannot travels
// as a mark: a private-use character, which is otherwise no text at all.

// secret is a live secret, or all that one program prints.
type secret struct {
	// text is what shows it, where that is known.
	text    string
	touches []Touch
}

const (
	firstMark  = '\U000F0000'
	maxSecrets = 4096
	// markLead is the first byte of every mark.
	markLead = "\xf3"
)

func isMark(r rune) bool { return firstMark <= r && r < firstMark+maxSecrets }

// cutMarks parts a text from the marks in it.
func cutMarks(text string) (plain, marks string) {
	if !strings.Contains(text, markLead) {
		return text, ""
	}
	plain = strings.Map(func(r rune) rune {
		if !isMark(r) {
			return r
		}
		if !strings.ContainsRune(marks, r) {
			marks += string(r)
		}
		return -1
	}, text)
	if body := strings.TrimRight(text, "\n"); marks != "" && strings.HasSuffix(body, "\n"+marks) { // their own line goes with them
		plain = strings.TrimSuffix(plain, "\n")
	}
	return plain, marks
}

// withMarks adds marks to a text. They join a hole at its end, and otherwise get a line, so as to spoil no word that is known.
func withMarks(text, marks string) string {
	if marks == "" {
		return text
	}
	body := strings.TrimRight(text, "\n")
	if body != "" && !strings.HasSuffix(body, bash.Hole) {
		marks = "\n" + marks
	}
	return body + marks + text[len(body):]
}

// keep gives the mark of a secret. Past the limit, the last stands for the rest.
func (t *Trace) keep(s secret) string {
	if len(s.touches) == 0 {
		return ""
	}
	at := slices.IndexFunc(t.secrets, func(known secret) bool { return known.text == s.text && slices.Equal(known.touches, s.touches) })
	if at < 0 {
		if at = min(len(t.secrets), maxSecrets-1); at == len(t.secrets) {
			t.secrets = append(t.secrets, s)
		}
	}
	return string(firstMark + rune(at))
}

// keepOf is keep for a secret that this machine holds, where no program is on the way to it.
func (t *Trace) keepOf(names []reach.Name, text, rule, route string) string {
	s := secret{text: text}
	for _, name := range names {
		s.touches = append(s.touches, Touch{
			Project: name.Project, Environment: name.Environment, Capability: cmp.Or(name.Capability, policy.Default),
			Effect: policy.Read, Rule: rule, Route: route,
		})
	}
	return t.keep(s)
}

// SecretOf gives the mark for an unseen secret of some environments or, with none, of the machine that the program runs on.
// It is empty unless one of them is live.
func SecretOf(c *Call, targets []Target) string {
	if len(targets)+len(c.PartOf) == 0 {
		return ""
	}
	return c.on.keep(secret{touches: c.on.onLive(Capture(c, func() { c.touch(policy.Read, targets) }))})
}

func (t *Trace) onLive(touches []Touch) []Touch {
	return slices.DeleteFunc(slices.Clone(touches), func(touch Touch) bool {
		return !t.snap.IsLive(reach.Name{Project: touch.Project, Environment: touch.Environment})
	})
}

// SecretsIn gives the marks of all the live secrets that a text shows.
func SecretsIn(c *Call, text string) string {
	plain, marks := cutMarks(text)
	return marks + c.on.marksOfValuesIn(plain)
}

func (t *Trace) marksOfValuesIn(text string) (marks string) {
	if strings.Trim(text, bash.Hole+"\n") == "" {
		return ""
	}
	t.searchSources()
	for i, s := range t.secrets {
		if s.text != "" && strings.Contains(text, s.text) {
			marks += string(firstMark + rune(i))
		}
	}
	return marks
}

// MayHoldSecrets reports whether the call has met a live secret so far. Without one, no stream is worth reading for them.
func MayHoldSecrets(c *Call) bool {
	c.on.searchSources()
	return len(c.on.secrets) > 0
}

// PrintsSecrets reports that the program's output also holds the secrets that some marks stand for.
func PrintsSecrets(c *Call, marks func() string) {
	out := c.Out
	c.Out = bash.Lazy(func() string {
		text, more := out.Read(), marks()
		if more == "" {
			return text
		}
		return withMarks(text, marksMissing(more, SecretsIn(c, text)))
	})
}

func marksMissing(marks, present string) string {
	return strings.Map(func(mark rune) rune {
		if strings.ContainsRune(present, mark) {
			return -1
		}
		return mark
	}, marks)
}

// WithoutUnseenSecrets gives a stream of which the program has kept only a harmless part, though which cannot be seen.
func WithoutUnseenSecrets(stream bash.Stream) bash.Stream {
	return bash.Lazy(func() string {
		plain, _ := cutMarks(stream.Read())
		return plain
	})
}

// FilterSecrets applies a filter to a text, and gives a hole where that cannot be followed. The secrets in the text
// stay in the result, unless the filter is seen to drop them.
func FilterSecrets(c *Call, text string, filter func(string) (string, bool)) string {
	plain, marks := cutMarks(text)
	changed, followed := filter(plain)
	if !followed {
		changed = bash.Hole
	}
	if marks != "" && reveal.HidesValues(filter) {
		marks = ""
	}
	if !followed || bash.HasHole(changed) && !bash.HasHole(plain) {
		marks += c.on.marksOfValuesIn(plain)
	}
	return withMarks(changed, marks)
}

// ReportRevealed reports the live secrets in what the call has printed, and in what it has written to the terminal on the way.
func ReportRevealed(c *Call) {
	if !MayHoldSecrets(c) {
		return
	}
	for _, stream := range append(c.on.onTerminal, c.Out) {
		for _, mark := range SecretsIn(c, stream.Read()) {
			if at := int(mark - firstMark); at < len(c.on.secrets) {
				for _, touch := range c.on.secrets[at].touches {
					touch.Reveals = true
					c.on.add(touch)
				}
			}
		}
	}
}
