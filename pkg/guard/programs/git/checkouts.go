package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// namesFile tells what `git checkout` is given from a branch. A file that has been deleted shows by its extension.
func namesFile(c *engine.Call, name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return name == "." || c.Exists(name) ||
		len(extension) > 1 && reach.IsPlainWord(extension) && !slices.Contains(Repository(c).Branches(c), name)
}

// cloned notes a new checkout, so that a push from it later in the command is followed. An empty branch may be any.
func cloned(c *engine.Call, url, folder, branch string) {
	into := c.Path(cmp.Or(folder, strings.TrimSuffix(path.Base(url), ".git")))
	c.Replace(into+"/.git/HEAD", bash.Text("ref: refs/heads/"+cmp.Or(branch, bash.Hole)+"\n"), false)
	c.Replace(into+"/.git/config", bash.Text("[remote \"origin\"]\nurl = "+url+"\n"), false)
}

func gitWorktree(c *engine.Call) {
	c.Reach(policy.Write, nil)
	if folder := c.Operand(1); folder != "" {
		branch := cmp.Or(c.Value("-b -B"), strings.TrimPrefix(c.Operand(2), "origin/"), path.Base(folder))
		cloned(c, Repository(c).Config.Get("remote.origin.url"), folder, branch)
	}
}

// gitRebase checks out the branch that it is given after the upstream, and may run a command on each commit.
func gitRebase(c *engine.Call) {
	c.Args = c.Parse(flags.Grammar{Valued: "-x --exec --onto -s --strategy -X --strategy-option"}, c.Argv[slices.Index(c.Argv, "rebase")+1:])
	c.Reach(policy.Write, nil)
	if branch := c.Operand(1); branch != "" {
		Repository(c).Branch = branch
	}
	for _, script := range c.All("-x --exec") {
		c.Step(c.Action).Shell(script)
	}
}
