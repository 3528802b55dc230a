package doctor

import (
	"context"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// checkMaps looks at the policy and at what each project gives the guard to recognise.
func (e *exam) checkMaps(ctx context.Context) error {
	global, err := e.Session.Policy(ctx)
	if err != nil {
		return err
	}
	if global.Problem != "" {
		e.add("policy", Warning, "mend "+e.Session.Node.Home().Policy(),
			"policy.toml is broken, so the last good policy holds: %s", global.Problem)
	}
	listed, err := e.Session.Projects(ctx, "", 0)
	if err != nil {
		return err
	}
	here, err := e.Session.Locate(ctx, e.Root)
	if err != nil {
		return err
	}
	tied := []string{client.ServerName}
	for _, summary := range listed {
		project, err := e.Session.Project(ctx, summary.Slug)
		if err != nil {
			return err
		}
		if project.Slug == here || e.project == nil {
			e.project = project
		}
		e.checkEntries(project)
		e.checkProject(project, here == project.Slug || len(listed) == 1)
		for _, env := range project.Environments {
			for _, server := range env.MCP {
				tied = append(tied, server.Server)
			}
		}
	}
	if len(listed) == 0 {
		e.add("project", Failed, "run `relaybay init` in a project", "no project is registered, so there is nothing to guard")
		return nil
	}
	if here == "" {
		e.add("project", Warning, "run `relaybay init` here", "%s belongs to no registered project", e.Root)
	}
	e.checkOtherServers(tied)
	return nil
}

// checkProject fails only for the project at hand: a fault in another is a warning.
func (e *exam) checkProject(p *store.Project, atHand bool) {
	grave := Warning
	if atHand {
		grave = Failed
	}
	var guarded []string
	live := slices.DeleteFunc(slices.Clone(p.Environments), func(env store.Environment) bool { return env.Kind != policy.Live })
	for _, env := range live {
		fix := "add its hosts, contexts or databases to relaybay.toml, and run `relaybay apply relaybay.toml`"
		switch ids := env.Identifiers(); {
		case len(ids) == 0 && !slices.ContainsFunc(p.Layers.Rules(), func(r policy.Rule) bool { return r.Environment == env.Name }):
			e.add("project", grave, fix, "%s %s is live but has no identifier, so no call is ever seen to reach it", p.Slug, env.Name)
			continue
		case len(ids) > 0 && !slices.ContainsFunc(ids, func(id policy.Identifier) bool { return id.Kind != policy.NameStage }):
			e.add("project", Warning, fix, "%s %s has no identifier but the names of its stages", p.Slug, env.Name)
		}
		guarded = append(guarded, env.Name)
	}
	switch {
	case p.Mode.Value == policy.ModeOff:
		fix := "run `relaybay policy set guard.mode warn`"
		if p.Mode.Layer == policy.LayerProject {
			fix = "run `relaybay policy set guard.mode warn --project " + p.Slug + "`"
		}
		e.add("project", grave, fix, "the guard's mode is off for %s (%s)", p.Slug, p.Mode.Layer)
	case len(live) == 0:
		e.add("project", Warning, `give an environment kind = "live" in relaybay.toml, and apply it`,
			"%s has no live environment", p.Slug)
	case atHand && len(guarded) > 0:
		e.add("project", OK, "", "%s guards %s, in mode %s", p.Slug, strings.Join(guarded, " and "), p.Mode.Value)
	}
}

func (e *exam) checkOtherServers(tied []string) {
	var loose []string
	for _, server := range adapters.Servers(e.Machine) {
		if !slices.ContainsFunc(tied, func(name string) bool { return strings.EqualFold(name, server.Name) }) {
			loose = append(loose, server.Name)
		}
	}
	if len(loose) > 0 {
		e.add("other servers", Note, `if one always reaches an environment, list it there: mcp = [{ server = "`+loose[0]+`" }]`,
			"MCP servers tied to no environment are judged by their arguments alone: %s", strings.Join(loose, ", "))
	}
}
