package engine

import (
	"slices"
	"strings"
	"unicode"

	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// Aim is a value that a program takes as its target. Discovery makes its guesses from these.
type Aim struct {
	// Identifier has the provider of a cloud id, or a namespace or database, as its Part.
	policy.Identifier
	Program string
	Effect  policy.Effect
	Mapped  bool
	// Possible marks a word that is a target only if it happens to name something, as any argument of aws may name a bucket.
	Possible bool
	// Argv is the program's whole command, and Via the scripts and tasks that led to it.
	Argv, Via []string
}

// maxAims bounds what is kept of a long script's aims.
const maxAims = 4096

// AimedAt reports a value in a target position with the environments that the map has for it, and gives those.
// Stage, Cloud, Address and the like call it; a model that searches the map itself must too.
func AimedAt(c *Call, id policy.Identifier, found Found, targets []Target) []Target {
	if id.Name == "" {
		return targets
	}
	id.Capability = c.Program.Capability
	if len(c.account.aims) < maxAims {
		c.account.aims = append(c.account.aims, Aim{Identifier: id, Mapped: len(targets) > 0})
	}
	if c.account.presuming && len(targets) == 0 && isNamedLikeLive(id) {
		return found.Targets([]reach.Name{{Identifier: id}})
	}
	return targets
}

// isNamedLikeLive takes only what has the shape of a name, since the name goes into messages.
func isNamedLikeLive(id policy.Identifier) bool {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-:/@", r)
	}
	return len(id.Name) <= maxNameBytes && !strings.ContainsFunc(id.Name, odd) && policy.LooksLive(id.Name)
}

const maxNameBytes = 253

// MayAimAt reports a value that may be a target, or that selects one for a later command. It decides nothing.
func MayAimAt(c *Call, id policy.Identifier) {
	if len(c.account.possibleAims) < maxAims {
		c.account.possibleAims = append(c.account.possibleAims, Aim{Identifier: id, Possible: true})
	}
}

// WithPart gives a database's name to the aims that resolve reports.
func WithPart(c *Call, part string, resolve func()) {
	before := len(c.account.aims)
	resolve()
	for i := before; i < len(c.account.aims); i++ {
		c.account.aims[i].Part = part
	}
}

func (t Target) isPresumed() bool { return t.Environment == "" }

// mayBeUnmappedLive reports whether a target is named like live, and nothing else says where the program is aimed.
func (a *account) mayBeUnmappedLive() bool {
	says := func(aim Aim) bool { return aim.Mapped || aim.Name == policy.Loopback || policy.LooksNotLive(aim.Name) }
	return len(a.targets) == 0 && !a.local &&
		slices.ContainsFunc(a.aims, func(aim Aim) bool { return isNamedLikeLive(aim.Identifier) }) && !slices.ContainsFunc(a.aims, says)
}

func (c *Call) reportAims() {
	for _, aim := range slices.Concat(c.account.aims, c.account.possibleAims) {
		aim.Program, aim.Effect, aim.Argv, aim.Via = c.Program.ID(), c.account.effect, c.Argv, c.process.Via
		if !c.account.presuming && len(c.on.Aims) < maxAims {
			c.on.Aims = append(c.on.Aims, aim)
		}
	}
}
