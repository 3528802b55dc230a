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
	"relaybay/pkg/guard/programs/unix"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig/pipeline"
)

var pushRows = []engine.Program{
	{
		Names:      "jj",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-R --repository --remote -b --bookmark --named -r --revision -c --change -m --message"},
		Model:      jujutsu,
		Examples: `
		write jj git push --bookmark release
		elsewhere jj git push -b fix-cart
		elsewhere jj describe -m 'git push to release on shop.acme.example'`,
	},
	{
		Names:      "release-it np",
		Capability: policy.CapDeploy,
		Model:      releaseTool,
		Examples: `
		write git switch release && npx release-it --ci
		elsewhere git switch release && npx release-it --dry-run`,
	},
	{
		Names:      "gh-pages",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-b --branch -r --repo -o --remote -d --dist -m --message"},
		Model:      ghPages,
		Examples:   `write npx gh-pages -d dist -b release`,
	},
}

const pushSwitches = "--set-upstream --force-with-lease --force-if-includes --delete --tags --follow-tags --atomic --mirror --prune"

func gitPush(c *engine.Call, settings []string) {
	repo := Repository(c)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		repo.Config.Set(key, value)
	}
	config, own := repo.Config, "branch."+repo.Branch
	remote := cmp.Or(c.Operand(0), c.Value("--repo"), config.Get(own+".pushremote"), config.Get("remote.pushdefault"),
		config.Get(own+".remote"), "origin")
	refspecs := c.From(1)
	switch mode := config.Get("push.default"); {
	case len(refspecs) > 0:
	case c.Has("--all --branches --mirror") || mode == "matching":
		refspecs = repo.Branches(c)
		if len(refspecs) == 0 || c.Has("--mirror") {
			refspecs = []string{"*"}
		}
	case c.Has("--tags"):
	case len(config.All("remote."+remote+".push")) > 0:
		refspecs = config.All("remote." + remote + ".push")
	case mode == "upstream" || mode == "tracking":
		refspecs = []string{"HEAD:" + cmp.Or(config.Get(own+".merge"), "HEAD")}
	default:
		refspecs = []string{"HEAD"}
	}
	c.Reach(policy.Write, nil)

	for _, url := range repo.PushURLs(remote) {
		name := policy.RepositoryName(url)
		if !strings.HasPrefix(name, "git.heroku.com/") {
			c.StaysHere() // a remote that is on no map is only a repository
		}
		if !c.Has("-n --dry-run") {
			c.OnForge(name, "push")
		}
		for i, refspec := range refspecs {
			if i > 0 && refspecs[i-1] == "tag" {
				refspec = "refs/tags/" + refspec
			}
			if refspec != "" && refspec != "tag" {
				pushRef(c, name, refspec, repo.Branch)
			}
		}
		if c.Has("--tags --follow-tags --mirror") || config.Get("push.followtags") == "true" && c.Selected(newTag).Text != "" {
			for _, tag := range pushedTags(c) {
				pushRef(c, name, "refs/tags/"+tag, repo.Branch)
			}
		}
	}
}

func pushRef(c *engine.Call, repository, refspec, current string) {
	refspec, forced := strings.CutPrefix(refspec, "+")
	from, branch, mapped := strings.Cut(refspec, ":")
	if !mapped {
		branch = from
	}
	if branch == "HEAD" || branch == "@" {
		branch = current
	}
	effect := policy.Write
	switch {
	case c.Has("-n --dry-run"):
		effect = policy.Read
	case forced || from == "" || c.Has("-f --force --force-with-lease -d --delete --mirror --prune"):
		effect = policy.Destroy
	}
	isDeleted := from == "" || c.Has("-d --delete")
	if tag, isNamedAsTag := strings.CutPrefix(branch, "refs/tags/"); isNamedAsTag || isTag(c, branch) {
		if !isDeleted && effect != policy.Read {
			c.Reach(effect, startedBy(c, repository, pipeline.Event{Kind: pipeline.Tag, Ref: tag}))
		}
		return
	}
	targets := BranchTargets(c, repository, branch)
	if !isDeleted && effect != policy.Read && branch != "" {
		ref := strings.ReplaceAll(strings.TrimPrefix(branch, "refs/heads/"), "*", pipeline.Unknown)
		targets = append(targets, startedBy(c, repository, pipeline.Event{Kind: pipeline.Push, Ref: ref})...)
		if !mapped && branch != current && looksLikeVersion(path.Base(branch)) && !slices.Contains(Repository(c).Branches(c), branch) {
			targets = append(targets, startedBy(c, repository, pipeline.Event{Kind: pipeline.Tag, Ref: ref})...) // release/1.2 may be either
		}
	}
	if len(targets) == 0 {
		targets = branchNamedLive(c, repository, from, branch)
	}
	if host, app, _ := strings.Cut(repository, "/"); host == "git.heroku.com" {
		targets = append(targets, c.Cloud("heroku", engine.Found{Text: app, After: ", by its git remote"})...)
	} else if len(targets) == 0 && len(c.Map().Branch(repository, "")) == 0 && len(c.PartOf) == 0 {
		targets = engine.SSHHost(c, engine.Found{Text: host, After: ", its git remote"}, "")
	}
	if len(targets) > 0 {
		c.Reach(effect, targets)
	}
}

// branchNamedLive takes a branch called production, in the project's own repository, for one that something outside it deploys.
// Where the map lists another branch for production, this one counts only if it is pushed onto or the remote already has it.
func branchNamedLive(c *engine.Call, repository, from, branch string) []engine.Target {
	isPushedOnto := from != "HEAD" && from != branch
	branch = strings.TrimPrefix(branch, "refs/heads/")
	stage := branch
	if isPushedOnto {
		stage, _, _ = strings.Cut(branch, "-") // as in main:production-web
	}
	if !lexicon.In("production prod live", stage) {
		return nil
	}
	if _, isHere := checkoutOf(c, repository); !isHere {
		return nil
	}
	targets := engine.Found{Before: "would change the branch that is named for "}.Targets(c.Map().Stage("production"))
	if stage == branch && (isPushedOnto || Repository(c).IsOnRemote(c, branch)) {
		return targets
	}
	return slices.DeleteFunc(targets, func(t engine.Target) bool {
		return slices.ContainsFunc(c.Map().Branch(repository, ""), func(n reach.Name) bool { return n.Environment == t.Environment })
	})
}

// BranchTargets gives the environments that deploy from a branch. One that is not known may be any.
func BranchTargets(c *engine.Call, repository, branch string) []engine.Target {
	short := strings.TrimPrefix(strings.TrimPrefix(branch, "refs/"), "heads/")
	names := c.Map().Branch(repository, strings.ReplaceAll(short, bash.Hole, "*"))
	if host, rest, _ := strings.Cut(repository, "/"); len(names) == 0 && !strings.Contains(host, ".") && rest != "" {
		if aliased := engine.SSHConfig(c, "").Resolve(host).HostName; aliased != host && strings.Contains(aliased, ".") {
			return BranchTargets(c, aliased+"/"+rest, branch)
		}
	}
	var targets []engine.Target
	for _, name := range names {
		how := "would change the branch " + cmp.Or(name.Part, "*") + " of " + name.Name + ", from which it deploys"
		if branch == "" {
			how = "may change the branch " + cmp.Or(name.Part, "*") + " of " + name.Name + ", from which it deploys"
		}
		targets = append(targets, engine.Target{Name: name, How: how})
	}
	return targets
}

// jujutsu follows a push of the bookmarks that are named, or of all. Which ones a bare push takes is in no file that can be read.
func jujutsu(c *engine.Call) {
	if c.Operand(0) != "git" || c.Operand(1) != "push" {
		unix.LocalTool(c)
		return
	}
	c.SetAction("git", "push")
	c.Dir = c.Path(c.Value("-R --repository"))
	var branches []string
	for _, bookmark := range c.All("-b --bookmark --named") {
		bookmark, _, _ = strings.Cut(bookmark, "=")
		branches = append(branches, bookmark[strings.LastIndex(bookmark, ":")+1:]) // without glob: or exact:
	}
	if c.Has("--all --tracked") {
		branches = []string{"*"}
	}
	c.Operands = append([]string{cmp.Or(c.Value("--remote"), "origin"), ""}, branches...)
	gitPush(c, nil)
}

// releaseTool follows the tools that raise a version, tag it and push both.
func releaseTool(c *engine.Call) {
	if !c.Has("-d --dry-run --preview") {
		c.Select(newTag, engine.Found{Text: pipeline.Unknown})
		c.Start("git", "push", "--follow-tags")
	}
}

func ghPages(c *engine.Call) {
	if !c.Has("-n --no-push") {
		c.Start("git", "push", cmp.Or(c.Value("-r --repo"), c.Value("-o --remote"), "origin"), "HEAD:"+cmp.Or(c.Value("-b --branch"), "gh-pages"))
	}
}
