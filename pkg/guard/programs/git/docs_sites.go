package git

import (
	"cmp"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
)

// These build a site, and can push it to the branch that GitHub Pages serves.
var docsSiteRows = []engine.Program{
	{
		Names:   "mkdocs docusaurus mike ghp-import",
		Local:   true,
		Grammar: flags.Grammar{Letters: "pnfu", Switches: "--push", Valued: "-b --branch --remote-branch -r --remote --remote-name -m --message"},
		Model:   docsSite,
		Examples: `
		write mkdocs gh-deploy -b release
		write mike deploy --push -b release 2.0
		elsewhere mike deploy -b release 2.0`,
	},
}

func docsSite(c *engine.Call) {
	branch := c.Value("-b --branch --remote-branch")
	switch {
	case c.Name == "mkdocs" && c.Operand(0) == "gh-deploy":
		branch = cmp.Or(branch, c.InFile("mkdocs.yml", "remote_branch").Text)
	case c.Name == "docusaurus" && c.Operand(0) == "deploy":
		branch = c.Env.Get("DEPLOYMENT_BRANCH")
	case c.Name == "mkdocs", c.Name == "docusaurus", !c.Has("-p --push"):
		c.LocalEffect()
		return
	}
	c.Start("git", "push", cmp.Or(c.Value("-r --remote --remote-name"), "origin"), "HEAD:"+cmp.Or(branch, "gh-pages"))
}
