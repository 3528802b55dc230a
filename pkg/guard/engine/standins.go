package engine

import (
	"strconv"
	"strings"
)

// standInMark brackets the text that stands for an address which the hook cannot see.
const standInMark = "\uE001"

var secretsHome = Found{Before: "is given ", After: ", where that environment's secret lives"}

// StandIn gives a value that stands for an unseen address of some environments.
func (t *Trace) StandIn(targets []Target) string {
	name := strconv.Itoa(t.Fresh())
	remember(&t.standIns, name, targets)
	return standInMark + name + standInMark
}

// IsStandIn reports whether a word starts with a stand-in.
func IsStandIn(word string) bool { return strings.HasPrefix(word, standInMark) }

// Listed gives the environments that a value stands in for, or that keep their secret in the variable which it comes from.
func (t *Trace) Listed(found Found) []Target {
	if rest, marked := strings.CutPrefix(found.Text, standInMark); marked {
		name, _, _ := strings.Cut(rest, standInMark)
		return t.standIns[name]
	}
	return secretsHome.Targets(t.byValue[found.Text])
}
