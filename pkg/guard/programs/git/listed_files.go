package git

import (
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// changeListedFiles follows the commands that rewrite a checkout which is itself an environment,
// or that take the untracked files in it, such as a database.
func changeListedFiles(c *engine.Call, verb string) {
	takesIgnored := verb == "clean" && c.Has("-x -X") || verb == "stash" && c.Has("-a --all")
	switch {
	case c.Has("-n --dry-run") || verb == "stash" && lexicon.In("list show", c.Operand(0)):
	case verb == "clean" || verb == "stash" && (takesIgnored || c.Has("-u --include-untracked")):
		folders := []string{"."}
		if verb == "clean" && len(c.Operands) > 0 {
			folders = c.Operands
		}
		for _, folder := range folders {
			engine.AlterListedBelow(c, c.Path(folder), func(file string) bool { return takesIgnored || !isIgnored(c, file) })
		}
	case lexicon.In("pull merge rebase stash cherry-pick revert apply am restore reset", verb):
		if served := engine.ListedFile(c, "."); len(served) > 0 {
			c.Reach(policy.Write, served)
		}
	}
}

// isIgnored goes by the plain patterns of the .gitignore files above a file. Where one is negated it cannot tell, and says no.
func isIgnored(c *engine.Call, file string) (ignored bool) {
	for dir := range toolconfig.Upward(path.Dir(file)) {
		patterns, _ := c.ReadFile(dir + "/.gitignore")
		inside := strings.TrimPrefix(file, dir)
		for line := range strings.Lines(patterns) {
			line, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
			pattern := "/" + strings.Trim(line, "/")
			if !strings.Contains(strings.TrimSuffix(line, "/"), "/") {
				pattern = "*" + pattern
			}
			if line != "" && line[0] != '#' && (policy.Wildcard(pattern, inside) || policy.Wildcard(pattern+"/*", inside)) {
				if ignored = true; negated {
					return false
				}
			}
		}
		if c.Exists(dir + "/.git") {
			break
		}
	}
	return ignored
}
