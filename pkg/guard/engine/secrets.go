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
// as one of bash's marks, which is its place in Trace.secrets.

// secret is a live secret, or all that one program prints.
type secret struct {
	// text is what shows it, where that is known.
	text    string
	touches []Touch
}

// keep gives the mark of a secret. Past the limit, the last stands for the rest.
func (t *Trace) keep(s secret) string {
	if len(s.touches) == 0 {
		return ""
	}
	at := slices.IndexFunc(t.secrets, func(known secret) bool { return known.text == s.text && slices.Equal(known.touches, s.touches) })
	if at < 0 {
		if at = min(len(t.secrets), bash.MaxMarks-1); at == len(t.secrets) {
			t.secrets = append(t.secrets, s)
		}
	}
	return string(bash.FirstMark + rune(at))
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
	plain, marks := bash.CutMarks(text)
	return marks + c.on.marksOfValuesIn(plain)
}

func (t *Trace) marksOfValuesIn(text string) (marks string) {
	if strings.Trim(text, bash.Hole+"\n") == "" {
		return ""
	}
	t.searchSources()
	for i, s := range t.secrets {
		if s.text != "" && strings.Contains(text, s.text) {
			marks += string(bash.FirstMark + rune(i))
		}
	}
	return marks
}

// MayHoldSecrets reports whether the call has met a live secret, or used a source that may have one.
// Until it has, no stream is worth reading for them.
func MayHoldSecrets(c *Call) bool { return len(c.on.secrets) > 0 || c.on.sources.areUnsearched() }

// PrintsSecrets reports that the program's output also holds the secrets that some marks stand for.
func PrintsSecrets(c *Call, marks func() string) {
	out := c.Out
	c.Out = bash.Lazy(func() string {
		text, more := out.Read(), marks()
		if more == "" {
			return text
		}
		return bash.WithMarks(text, marksMissing(more, SecretsIn(c, text)))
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
		plain, _ := bash.CutMarks(stream.Read())
		return plain
	})
}

// FilterSecrets applies a filter to a text, and gives a hole where that cannot be followed. The secrets in the text
// stay in the result, unless the filter is seen to drop them.
func FilterSecrets(c *Call, text string, filter func(string) (string, bool)) string {
	plain, marks := bash.CutMarks(text)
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
	return bash.WithMarks(changed, marks)
}

// ReportRevealed reports the live secrets in what the call has printed, and in what it has written to the terminal on the way.
func ReportRevealed(c *Call) {
	if !MayHoldSecrets(c) {
		return
	}
	for _, stream := range append(c.on.onTerminal, c.Out) {
		for _, mark := range SecretsIn(c, stream.Read()) {
			if at := int(mark - bash.FirstMark); at < len(c.on.secrets) {
				for _, touch := range c.on.secrets[at].touches {
					touch.Reveals = true
					c.on.add(touch)
				}
			}
		}
	}
}
