package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// discard is what a git command throws away in the working tree.
type discard struct {
	// untracked and ignored files are removed, those in untracked folders only with inFolders. Changes to tracked ones are undone.
	untracked, ignored, inFolders, changes bool
	// revision says that tracked files become those of another commit.
	revision bool
	// paths narrow it down. With none it takes the whole tree.
	paths, excluded []string
}

func discardOf(c *engine.Call, verb string) (d discard, discards bool) {
	args := c.Parse(flags.Grammar{Valued: "-e --exclude -m --message -s --source -b -B -c -C", Letters: "adfiknpquxXSW"},
		c.Argv[slices.Index(c.Argv, verb)+1:])
	isOther := func(revision string) bool { return revision != "" && revision != "HEAD" }
	switch verb {
	case "clean":
		d = discard{untracked: !args.Has("-X"), ignored: args.Has("-x -X"), paths: args.Operands, excluded: args.All("-e --exclude")}
		if d.inFolders = args.Has("-d") || len(d.paths) > 0; len(d.paths) == 0 {
			d.paths = []string{"."}
		}
		return d, !args.Has("-n --dry-run")
	case "stash":
		d = discard{changes: true, untracked: args.Has("-u --include-untracked -a --all"), ignored: args.Has("-a --all"), inFolders: true}
		if first := args.Operand(0); args.Dash == 0 {
			d.paths = args.Operands
		} else if first == "push" {
			d.paths = args.From(1)
		} else {
			return d, first == "" || first == "save"
		}
		return d, true
	case "reset":
		return discard{changes: true, revision: isOther(args.Operand(0))}, args.Has("--hard")
	case "restore":
		return discard{changes: true, revision: isOther(args.Value("-s --source")), paths: args.Operands},
			!args.Has("-S --staged") || args.Has("-W --worktree")
	}
	first := args.Operand(0)
	if verb == "checkout" && (args.Dash == 0 || args.Dash < 0 && first != "" && namesFile(c, first)) {
		return discard{changes: true, paths: args.Operands}, true
	}
	d = discard{changes: len(args.Operands) > 1 || args.Has("-f --force --discard-changes"), revision: isOther(first), paths: args.From(1)}
	return d, d.changes || d.revision
}

// protectHookSettings follows the commands that would throw away the hook's entry with other local changes.
func protectHookSettings(c *engine.Call, verb string) {
	if c.Away || !lexicon.In("clean stash reset restore checkout switch", verb) {
		return
	}
	d, discards := discardOf(c, verb)
	if !discards {
		return
	}
	repo := Repository(c)
	root := cmp.Or(repo.Root, c.Dir)
	users, projects := engine.HookSettingsIn(c, root)
	if len(users)+len(projects) == 0 {
		return
	}
	var index toolconfig.GitIndex
	if repo.Root != "" {
		index = repo.Index(c)
	}
	for _, file := range slices.Concat(users, projects) {
		if d.covers(c, file) && d.loses(c, index, root, file, slices.Contains(users, file)) {
			c.Tamper("hook", "would throw away "+strings.TrimPrefix(file, root+"/")+", or the changes to it, and that file holds relaybay's hook")
			return
		}
	}
}

func (d *discard) covers(c *engine.Call, file string) bool {
	named := func(name string) bool {
		return name == ":/" || policy.Wildcard(c.Path(name), file) || policy.Wildcard(c.Path(name)+"/*", file)
	}
	excluded := func(pattern string) bool {
		pattern = "*/" + strings.Trim(pattern, "/")
		return policy.Wildcard(pattern, file) || policy.Wildcard(pattern+"/*", file)
	}
	return (len(d.paths) == 0 || slices.ContainsFunc(d.paths, named)) && !slices.ContainsFunc(d.excluded, excluded)
}

// loses cannot see into commits. It gives a project's file the benefit of the doubt, since branches come and go there
// all day, but not the user's own.
func (d *discard) loses(c *engine.Call, index toolconfig.GitIndex, root, file string, isUsers bool) bool {
	inside := strings.TrimPrefix(file, root+"/")
	size, tracked := index.Size(inside)
	switch {
	case tracked:
		return d.changes && size != engine.FileSize(c, file) || d.revision && isUsers
	case isUsers && !index.Known && (d.changes || d.revision):
		return true
	case index.Exists && !index.Known:
		return isUsers
	case !d.inFolders && path.Dir(file) != c.Dir && !index.TracksIn(path.Dir(inside)):
		return false
	case isIgnored(c, file):
		return d.ignored
	}
	return d.untracked
}
