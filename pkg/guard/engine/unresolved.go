package engine

import (
	"slices"

	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// maxMentionTexts bounds the texts that are kept for a later scan.
const maxMentionTexts = 256

// Unresolved gives what a target that cannot be worked out may be, for a model that has no value to resolve.
func Unresolved(c *Call, kind policy.NameKind, provider string) []Target {
	return c.unresolved("has a target that cannot be told, and may be ", kind, provider)
}

// unresolved gives every environment in reach: those that the call names or has reached or, with none,
// those of this folder's project that such a program can be aimed at.
func (c *Call) unresolved(how string, kind policy.NameKind, provider string) []Target {
	if c.isMeantForOtherStage() {
		return nil
	}
	names := c.on.mentions()
	if len(names) == 0 && !c.Away {
		names = c.Map().Configured(c.Program.Capability, kind, provider)
	}
	return Found{Before: how}.Targets(names)
}

// Mention adds a text, such as a script, to those in which an unresolved target may be named.
func Mention(c *Call, text string) { c.on.mentionText(text) }

func (t *Trace) mentionText(text string) {
	if !slices.Contains(t.unscanned, text) && len(t.unscanned) < maxMentionTexts {
		t.unscanned = append(t.unscanned, text)
	}
}

// mentions gives the environments that have been reached or named so far. Each text is scanned once.
func (t *Trace) mentions() []reach.Name {
	for _, text := range t.unscanned {
		for _, name := range t.index(t.dir).Scan(text) {
			t.mention(name)
		}
	}
	t.unscanned = nil
	return t.mentioned
}

func (t *Trace) mention(name reach.Name) {
	if !slices.Contains(t.mentioned, name) {
		t.mentioned = append(t.mentioned, name)
	}
}

// Lost reports text that could not be followed. Whatever it names may be reached, to no known effect.
func Lost(c *Call, text, cause string) { c.on.Lost(c.Process(), text, cause) }
