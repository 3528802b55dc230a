package guard

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/programs"
)

// otherRules are the ids of the rules that belong to no row of the catalog.
var otherRules = []string{"program", "shell", "mcp", "webfetch", "secret"}

// BuiltInRules gives the first word of each built-in rule's id. The words after it are the verb's.
func BuiltInRules() []string {
	ids := slices.Clone(otherRules)
	for _, family := range programs.Catalog().Families {
		for row := range family.Rows() {
			ids = append(ids, row.ID())
		}
	}
	return ids
}

// IsBuiltInRule reports whether a call can get a rule id, such as kubectl.delete, or one that starts with it.
// Where a model reads the verbs itself they cannot be listed, and any is taken.
func IsBuiltInRule(id string) bool {
	for _, family := range programs.Catalog().Families {
		for row := range family.Rows() {
			if rest, own := strings.CutPrefix(id+".", row.ID()+"."); own {
				verb, _, _ := strings.Cut(rest, ".")
				return verb == "" || row.Verbs.MayHold(verb)
			}
		}
	}
	first, _, _ := strings.Cut(id, ".")
	return slices.Contains(otherRules, first)
}
