package doctor

import (
	"fmt"
	"slices"
	"strings"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// checkMaps looks at the policy, and at what each project gives the guard to recognise and lets it stop.
func (e *exam) checkMaps() {
	if e.snap.PolicyProblem != "" {
		e.add("policy", Warning, "mend "+e.Home.Policy(), "policy.toml is broken, so the last good policy holds: %s", e.snap.PolicyProblem)
	}
	slugs := slices.DeleteFunc(e.snap.Slugs(), func(slug string) bool { return !e.maySee(slug) })
	if slug, _ := e.snap.Locate(e.Dir); e.Dir != "" && e.maySee(slug) {
		e.Project = slug
	}
	hasFile := len(e.snap.ProjectFiles(e.Dir)) > 0 // checkFiles says what to do about it
	switch {
	case e.snap.Empty && !exists(e.Home.Database()):
		e.add("project", Failed, "run `relaybay init` in a project or `relaybay restore FILE`, or check RELAYBAY_HOME",
			"the hook finds no store in %s, so no project is guarded", e.Home)
	case len(slugs) == 0 && !hasFile && e.hasJoined():
		e.add("project", Failed, "run `relaybay apply --team` in a project, or ask an admin for a grant on one",
			"the team has no project that this machine may read, so none of its maps guards live here")
	case len(slugs) == 0 && !hasFile:
		e.add("project", Failed, "run `relaybay init` in a project", "no project is registered in %s, so no map guards live", e.Home)
	case e.Project == "" && e.Dir != "" && !hasFile:
		e.add("project", Warning, e.adviceForStrayFolder(slugs), "%s belongs to no registered project", e.Folder)
	}
	for _, slug := range slugs {
		if project := e.snap.Map(slug); project != nil {
			e.checkEntries(project)
			e.checkProject(project, slug == e.Project || e.Dir == "" || e.Project == "" && len(slugs) == 1)
		}
	}
}

// adviceForStrayFolder allows for a renamed folder that has neither a remote nor a file by which to know it.
func (e *exam) adviceForStrayFolder(slugs []string) string {
	for _, slug := range slugs {
		if p := e.snap.Project(slug); p != nil && p.Origin == "" && p.Root != "" && !exists(p.Root) {
			return fmt.Sprintf("if this was %s, run `relaybay export --project %s > relaybay.toml` and `relaybay apply`; "+
				"if not, run `relaybay init` here", p.Root, slug)
		}
	}
	return "run `relaybay init` here"
}

// checkProject fails only for the project at hand: a fault in another is a warning.
func (e *exam) checkProject(p *policy.Project, atHand bool) {
	grave := Warning
	if atHand {
		grave = Failed
	}
	layers := e.snap.Layers(p)
	ruled := map[string]bool{}
	for _, rule := range layers.Rules() {
		ruled[rule.Environment] = true
	}
	var live, guarded []string
	for i := range p.Environments {
		env := &p.Environments[i]
		if env.Kind != policy.Live {
			continue
		}
		live = append(live, env.Name)
		if e.checkIdentifiers(p, env, ruled[env.Name], grave) && e.checkLevels(p, env, layers, grave) {
			guarded = append(guarded, env.Name)
		}
	}
	switch mode := layers.Mode(); {
	case mode.Value == policy.ModeOff:
		fix := "run `relaybay policy set guard.mode ask`"
		if mode.Layer == policy.LayerProject {
			fix = "run `relaybay policy set guard.mode ask --project " + p.Slug + "`"
		}
		e.add("project", grave, fix, "the guard's mode is off for %s (%s)", p.Slug, mode.Layer)
	case len(live) == 0:
		e.add("project", Warning, `give an environment kind = "live" in relaybay.toml, and apply it`, "%s has no live environment", p.Slug)
	case atHand && len(guarded) > 0:
		e.add("project", OK, "", "%s guards %s, in mode %s", p.Slug, listed(guarded), mode.Value)
	}
}

// checkIdentifiers reports whether any call can be seen to reach a live environment.
func (e *exam) checkIdentifiers(p *policy.Project, env *policy.Environment, hasRule bool, grave Status) bool {
	const fix = "add its hosts, contexts or databases to relaybay.toml, and run `relaybay apply relaybay.toml`"
	switch ids := env.Identifiers(); {
	case len(ids) == 0 && !hasRule:
		e.add("project", grave, fix, "%s %s is live but has no identifier, so no call is ever seen to reach it", p.Slug, env.Name)
		return false
	case len(ids) > 0 && !slices.ContainsFunc(ids, func(id policy.Identifier) bool { return id.Kind != policy.NameStage }):
		e.add("project", Warning, fix, "%s %s has no identifier but the names of its stages", p.Slug, env.Name)
	}
	return true
}

// checkLevels reports whether a live environment is closed to changes. An unlock is a failure in any project,
// since its names hold from every folder and it is meant to be brief.
func (e *exam) checkLevels(p *policy.Project, env *policy.Environment, layers policy.Layers, grave Status) bool {
	locked := true
	for _, unlock := range env.Unlocks {
		if !unlock.HoldsAt(e.At) {
			continue
		}
		locked = false
		what := "anything there"
		if unlock.Capability != policy.Default {
			what = "anything there by " + string(unlock.Capability)
		}
		e.add(unlockCheck, Failed, fmt.Sprintf("run `relaybay lock %s --project %s` when the work is done", env.Name, p.Slug),
			"%s %s is unlocked until %s, so agents may do %s", p.Slug, env.Name, unlock.Until.Local().Format(timeLayout), what)
	}
	var open []string
	var layer policy.Layer
	for _, capability := range config.LevelKeys() {
		if level := layers.Level(env, capability, policy.AfterEveryUnlock()); level.Value == policy.LevelFull {
			open, layer = append(open, string(capability)), level.Layer
		}
	}
	fix := fmt.Sprintf("set the level to read or ask where it is full; `relaybay env show %s --project %s` lists them", env.Name, p.Slug)
	switch {
	case len(open) == len(config.LevelKeys()):
		e.add(levelCheck, grave, fix, "%s %s is live, but its level is full (%s), so agents may do anything there", p.Slug, env.Name, layer)
		return false
	case len(open) > 0:
		e.add(levelCheck, Warning, fix, "%s %s is live, but its level is full for %s", p.Slug, env.Name, listed(open))
	}
	return locked
}

const timeLayout = "2006-01-02 15:04"

// listed joins names for a sentence, and only counts those past the first few.
func listed(names []string) string {
	const shown = 6
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	last := len(names) - 1
	return strings.TrimPrefix(strings.Join(names[:last], ", ")+" and "+names[last], " and ")
}
