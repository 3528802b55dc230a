package engine

import (
	"slices"
	"strings"
	"unicode"

	"relaybay/pkg/guard/lexicon"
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
	if i := slices.IndexFunc(c.account.presumed, func(p policy.Identifier) bool { return p.Name == id.Name }); i >= 0 && len(targets) == 0 {
		if !policy.LooksLive(id.Name) {
			found.After += ", in its " + c.account.presumed[i].Part
		}
		return found.Targets([]reach.Name{{Identifier: id}})
	}
	return targets
}

// isNamedLikeLive goes by the name, or by the namespace or database where that lies on a server of its own.
// It takes only what has the shape of a name, since that goes into messages.
func isNamedLikeLive(id policy.Identifier) bool {
	isName := func(text string) bool {
		odd := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-:/@", r)
		}
		return len(text) <= maxNameBytes && !strings.ContainsFunc(text, odd)
	}
	isServer := id.Kind == policy.NameHost && strings.Contains(id.Name, ".") ||
		id.Kind == policy.NameContext && !IsLocalCluster(id.Name)
	return isName(id.Name) && (policy.LooksLive(id.Name) || isServer && isName(id.Part) && policy.LooksLive(id.Part))
}

// IsLocalCluster reports whether a context is named as tools name a cluster on this machine.
func IsLocalCluster(context string) bool {
	return lexicon.Set("kind- k3d- minikube docker-desktop rancher-desktop orbstack colima microk8s").HasPrefixOf(context)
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

// UsesEveryAim reports that a program connects to each of its servers, so that a local cache says nothing of its database.
func UsesEveryAim(c *Call) { c.account.usesEveryAim = true }

func (t Target) isPresumed() bool { return t.Environment == "" }

// unmappedLive gives the targets that are named like live, unless something else says where the program is aimed.
func (a *account) unmappedLive() (ids []policy.Identifier) {
	for _, aim := range a.aims {
		if a.usesEveryAim && !aim.Mapped && aim.Kind == policy.NameHost && isNamedLikeLive(aim.Identifier) {
			ids = append(ids, aim.Identifier)
		}
	}
	if len(ids)+len(a.targets) > 0 || a.local {
		return ids
	}
	for _, aim := range a.aims {
		if aim.Mapped || aim.Name == policy.Loopback || policy.LooksNotLive(aim.Name) {
			return nil
		}
		if isNamedLikeLive(aim.Identifier) {
			ids = append(ids, aim.Identifier)
		}
	}
	return ids
}

func (c *Call) reportAims() {
	for _, aim := range slices.Concat(c.account.aims, c.account.possibleAims) {
		aim.Program, aim.Effect, aim.Argv, aim.Via = c.Program.ID(), c.account.effect, c.Argv, c.process.Via
		if c.account.presumed == nil && len(c.on.Aims) < maxAims {
			c.on.Aims = append(c.on.Aims, aim)
		}
	}
}
