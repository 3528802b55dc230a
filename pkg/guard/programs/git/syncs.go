package git

import (
	"path"
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig/pipeline"
)

// syncTargets gives the environments in which Flux or Argo CD applies what an event brings.
func (repo checkout) syncTargets(c *engine.Call, event pipeline.Event) []engine.Target {
	if len(environments(c)) == 0 {
		return nil
	}
	var targets []engine.Target
	for _, sync := range engine.Memo(c, "syncs in "+repo.Root, func() []pipeline.Sync { return pipeline.FindSyncs(c, repo.Root) }) {
		isOfThis := sync.Repository == "" || bash.HasHole(sync.Repository) || samePath(policy.RepositoryName(sync.Repository), repo.name)
		if !isOfThis || !sync.Follows(event) {
			continue
		}
		for _, target := range destinationOf(engine.Aside(c), repo.Root, sync) {
			target.How = "would have " + sync.Tool + " apply it to " + target.Environment + ", as " + plainName(path.Base(sync.File)) + " says"
			targets = append(targets, target)
		}
	}
	return targets
}

// destinationOf takes the surest sign that a sync has: its cluster, a listed folder, the words of its names, its namespace,
// and failing all of them, any cluster of the project.
func destinationOf(c *engine.Call, root string, sync pipeline.Sync) []engine.Target {
	var cluster []engine.Target
	if !bash.HasHole(sync.Cluster) {
		cluster = append(c.Resolve(policy.NameContext, "", engine.Found{Text: sync.Cluster}), c.Address(engine.Found{Text: sync.Cluster}, 0)...)
	}
	clusters := c.Map().Own(policy.NameContext)
	inNamespace := slices.DeleteFunc(slices.Clone(clusters), func(n reach.Name) bool { return sync.Namespace == "" || n.Part != sync.Namespace })
	names := []string{sync.Path, sync.Name, sync.Namespace, sync.Cluster, path.Dir(sync.File)}
	for _, targets := range [][]engine.Target{
		engine.Narrow(cluster, sync.Namespace),
		engine.Found{}.Targets(c.Map().Path(path.Join(root, sync.Path))),
		namedEnvironments(c, names[:len(names)-1]...),
		namedEnvironments(c, names...),
	} {
		if len(targets) > 0 {
			return targets
		}
	}
	switch {
	case slices.ContainsFunc(names, policy.LooksNotLive):
		return nil
	case len(inNamespace) > 0:
		return engine.Found{}.Targets(inNamespace)
	}
	return engine.Found{}.Targets(clusters)
}
