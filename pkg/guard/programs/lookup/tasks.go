package lookup

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// notDeploying are the words beside which a task called deploy only prepares one, or sends a package or its documents to a registry.
const notDeploying lexicon.Set = `pre prepare build check test validate verify dry dryrun jar bundle package file archives
	maven nexus sonatype central snapshot site docs javadoc simulator device undeploy`

// DeploysByName reports a task that cannot be read and is named as a deployment, as a change to production unless
// the call names another stage. It says whether there was one.
func DeploysByName(c *engine.Call, tasks []string) bool {
	at := slices.IndexFunc(tasks, func(task string) bool {
		words := lexicon.Words(task)
		return slices.Contains(words, "deploy") && !slices.ContainsFunc(words, notDeploying.Has)
	})
	if at < 0 || c.Has("--dry-run --help") {
		return false
	}
	deploying := c.Using(policy.CapDeploy)
	deploying.Reach(policy.Write, ProductionUnlessTold(deploying))
	return true
}
