package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/unix"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var gitRows = []engine.Program{
	{
		Names:      "git hub",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Letters: "pP", Switches: "--bare --paginate", Valued: "-C -c --git-dir --work-tree --namespace", StopAt: 1},
		Model:      git,
		Examples: `
		write git push git@git.acme.example:acme/gitops.git HEAD:main
		write git remote add live https://git.heroku.com/acme-shop-live.git && git push live main
		write git clone https://git.acme.example/acme/gitops /tmp/g && cd /tmp/g && git push
		write git -c push.default=upstream -c branch.main.merge=refs/heads/release push
		write git push origin "$(git branch --show-current)":release
		destroy git push --mirror origin
		destroy git push origin :release
		write git branch -m release && git push origin HEAD
		write git checkout release; git checkout main; git checkout -; git push
		read ssh shop-prod 'git stash list; git tag; git remote -v'
		elsewhere git push --tags origin
		elsewhere git checkout release -- Makefile && git push
		elsewhere git fetch origin release
		destroy ssh shop-prod 'cd /srv/shop && git reset --hard'`,
	},
}

// Repository gives the repository of the call's folder, as earlier commands have left it.
func Repository(c *engine.Call) *toolconfig.Repository {
	known := engine.Memo(
		c,
		"repositories",
		func() map[string]*toolconfig.Repository { return map[string]*toolconfig.Repository{} },
	)
	repo := toolconfig.FindRepository(c, c.Dir)
	if repo == nil || c.Away {
		return &toolconfig.Repository{Config: &toolconfig.GitConfig{}}
	}
	if known[repo.Root] == nil {
		repo.LoadUserConfig(c, c.Env.Get)
		known[repo.Root] = repo
	}
	return known[repo.Root]
}

const gitReads = `status log diff show blame grep ls-files ls-remote ls-tree describe shortlog reflog rev-list cat-file show-ref
	for-each-ref merge-base version help whatchanged name-rev count-objects fsck check-ignore diff-tree range-diff cherry show-branch`

const gitChanges = `add commit fetch pull merge rebase stash tag cherry-pick revert mv rm restore apply am init submodule worktree gc
	bisect notes lfs archive`

// gitListFlags turn `git branch` and `git tag` into listings.
const gitListFlags = "-l --list --contains --no-contains --merged --no-merged --points-at"

func git(c *engine.Call) {
	for _, dir := range c.All("-C") {
		c.Dir = c.Path(dir)
	}
	if dir := cmp.Or(c.Value("--git-dir"), c.Env.Get("GIT_DIR")); dir != "" {
		c.Dir = path.Dir(c.Path(dir))
	}
	verb, settings := c.Operand(0), c.All("-c")
	c.Args = c.Parse(flags.Grammar{Valued: "-b -B -c -C -o --push-option --repo --receive-pack --origin --branch --depth -m -u", Letters: "adDfMnpqrtvxX"}, c.From(1))
	c.SetAction(verb)
	changeListedFiles(c, verb)
	protectHookSettings(c, verb)
	if verb != "push" { // the rest change nothing at a remote
		c.TakesText()
	}
	switch {
	case verb == "reflog" && lexicon.In("expire delete", c.Operand(0)), verb == "stash" && lexicon.In("drop clear", c.Operand(0)),
		verb == "restore" && (!c.Has("-S --staged") || c.Has("-W --worktree")):
		c.Reach(policy.Destroy, nil)
	case lexicon.In(gitReads, verb) || verb == "":
		c.Offline()
	case verb == "push":
		c.Args = c.Parse(flags.Grammar{Valued: "-o --push-option --repo --receive-pack --exec", Letters: "dfnquv", Switches: pushSwitches}, c.Argv[slices.Index(c.Argv, verb)+1:])
		gitPush(c, settings)
	case lexicon.In("stash tag worktree submodule notes", verb) &&
		(lexicon.In("list show status", c.Operand(0)) || c.Has(gitListFlags) || verb != "stash" && len(c.Operands) == 0):
		c.Offline()
	case verb == "clean" && c.Has("-n --dry-run"):
		c.Offline()
	case verb == "rm" && !c.Has("--cached"):
		unix.Remove(c)
	case verb == "reset" && c.Has("--hard"), verb == "clean":
		c.Alter(c.Dir, false)
		c.Reach(policy.Destroy, nil)
	case verb == "bisect" && c.Operand(0) == "run":
		c.Reach(policy.Write, nil)
		c.Step(c.Action).Start(c.Argv[slices.Index(c.Argv, "run")+1:]...)
	case verb == "submodule" && c.Operand(0) == "foreach":
		command := c.Parse(flags.Grammar{StopAt: 1}, c.Argv[slices.Index(c.Argv, "foreach")+1:]).Operands
		inside := c.Step(c.Action)
		inside.Dir = bash.Hole
		inside.Shell(strings.Join(command, " "))
	case verb == "rebase":
		gitRebase(c)
	case verb == "worktree" && c.Operand(0) == "add":
		gitWorktree(c)
	case verb == "tag" && !c.Has("-d --delete"):
		c.Select(newTag, engine.Found{Text: c.Operand(0)})
		c.Reach(policy.Write, nil)
	case lexicon.In(gitChanges, verb) || verb == "reset":
		c.Reach(policy.Write, nil)
	default:
		gitState(c, verb)
	}
}

// gitState follows the commands that show or change which branch and remote a later push takes.
func gitState(c *engine.Call, verb string) {
	repo, first := Repository(c), c.Operand(0)
	effect := policy.Write
	switch verb {
	case "checkout", "switch":
		previous := "git branch before this in " + repo.Root
		next := c.Value("-b -B -c -C")
		if first == "-" {
			next = cmp.Or(next, c.Selected(previous).Text, bash.Hole)
		} else if len(c.Operands) == 1 && c.Dash != 0 && (verb == "switch" || c.Dash == 1 || !namesFile(c, first)) {
			next = cmp.Or(next, strings.TrimPrefix(first, "origin/"))
		} else if next == "" && len(c.Operands) > 0 {
			effect = policy.Destroy // it writes over the files' changes
		}
		c.Alter(c.Dir, false)
		if next != "" {
			c.Select(previous, engine.Found{Text: repo.Branch})
			repo.Branch = next
		}
	case "rev-parse", "symbolic-ref", "branch":
		if c.Has("--show-toplevel") && repo.Root != "" {
			c.Prints(repo.Root + "\n")
		} else if c.Has("--abbrev-ref --show-current --short") && repo.Branch != "" && (first == "" || first == "HEAD") {
			c.Prints(repo.Branch + "\n")
		}
		if verb == "branch" && c.Has("-m -M") {
			repo.Branch = cmp.Or(first, c.Value("-m"), repo.Branch)
		} else if verb != "branch" || len(c.Operands) == 0 || c.Has(gitListFlags) {
			effect = policy.Read
		}
	case "remote":
		switch first {
		case "add", "set-url":
			repo.Config.Set("remote."+c.Operand(1)+".url", c.Operand(2))
		case "", "show", "get-url":
			effect = policy.Read
		}
	case "config":
		if len(c.Operands) == 2 {
			repo.Config.Set(first, c.Operand(1))
		} else if !c.Has("--unset --unset-all --remove-section -e --edit") {
			effect = policy.Read
		}
	case "clone":
		cloned(c, first, c.Operand(1), c.Value("-b --branch"))
	case "subtree":
		if first == "push" {
			c.Operands = c.From(len(c.Operands) - 2)
			gitPush(c, nil)
		}
	default:
		gitAlias(c, verb, repo.Config.Get("alias."+verb))
		return
	}
	c.Reach(effect, nil)
}

func gitAlias(c *engine.Call, name, alias string) {
	args := c.Argv[slices.Index(c.Argv, name)+1:]
	if script, isShell := strings.CutPrefix(alias, "!"); isShell {
		c.Step(c.Action).Shell(script + " " + bash.Join(args))
	} else if alias != "" {
		c.Step(c.Action).Start(slices.Concat([]string{"git"}, parse.Words(alias), args)...)
	} else { // an extension, such as git-ftp
		c.Reach(policy.Unknown, engine.NamedInArgs(c, slices.DeleteFunc(slices.Clone(c.Argv), isNoAddress)))
	}
}

// isNoAddress leaves out what may be a branch or a message.
func isNoAddress(word string) bool {
	return !strings.Contains(word, "://") || strings.Contains(word, " ")
}
