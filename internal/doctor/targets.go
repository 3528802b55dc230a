package doctor

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/internal/client/protocols"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/snapshot"
)

// Target is something that looks live, and that no environment lists.
type Target struct {
	// Kind is its key in relaybay.toml.
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Sources []string `json:"sources"`
	// InProject says that a file of the project names it, and not only the user's own settings.
	InProject bool `json:"in_project"`
	// Add and Dismiss are commands.
	Add     string `json:"add"`
	Dismiss string `json:"dismiss"`

	status Status
}

// maxTargetsShown bounds the checks for targets that are no failure. Report.Unmapped has them all.
const maxTargetsShown = 20

// checkTargets holds what discovery finds against the maps.
func (e *exam) checkTargets(ctx context.Context) {
	root := e.discoveryRoot()
	if root == "" {
		return
	}
	dismissed, err := Dismissed(e.Home)
	if err != nil {
		e.add(unmappedCheck, Warning, "mend or remove the file", "%v", err)
	}
	candidates, known := e.candidates(ctx, root)
	if !known {
		late := e.add(unmappedCheck, Warning, "run `relaybay doctor`", "there was no time to look for what is live here and on no map")
		late.notice = late.Detail
	}
	maps := append([]*snapshot.Snapshot{e.snap}, e.snap.Unapplied(root)...) // what waits in a file has been reported
	for _, found := range candidates {
		ids := targetsOf(found)
		isListed := func(snap *snapshot.Snapshot) bool {
			return slices.ContainsFunc(ids, func(id policy.Identifier) bool { return lists(snap, root, id) })
		}
		switch {
		case len(ids) == 0, slices.Contains(dismissed, found.Title), slices.ContainsFunc(maps, isListed):
		case isAlias(ids[0]) && e.leadsToLive(found, root):
		default:
			e.Unmapped = append(e.Unmapped, e.target(found, ids[0]))
		}
	}
	e.reportTargets()
}

func isAlias(id policy.Identifier) bool {
	return id.Kind == policy.NameContext || id.Capability == policy.CapSSH
}

// leadsToLive reports whether the guard follows a name to live although no map has it, as it does another context of live's cluster.
func (e *exam) leadsToLive(found candidate, dir string) bool {
	return slices.ContainsFunc(mistakes(&found.Entry), func(command string) bool {
		findings := guard.Judge(e.snap, guard.Command(command, dir), protocols.Host(), e.At).Findings
		return slices.ContainsFunc(findings, func(f guard.Finding) bool { return f.Kind == policy.Live && f.Environment != "" })
	})
}

// discoveryRoot gives the project's own folder, or "" where the folder at hand is no project.
func (e *exam) discoveryRoot() string {
	if e.Dir == "" || e.Folder == e.machine.Home || e.Folder == filepath.Dir(e.Folder) {
		return ""
	}
	if project := e.snap.Project(e.Project); project != nil {
		_, top := e.snap.Locate(e.Dir)
		if app := filepath.Join(top, project.Folder); strings.HasPrefix(e.Dir+string(filepath.Separator), app+string(filepath.Separator)) {
			return app
		}
		return top
	}
	if exists(filepath.Join(e.Folder, ".git")) || len(e.snap.ProjectFiles(e.Dir)) > 0 {
		return e.Folder
	}
	return ""
}

// targetsOf gives the names of a candidate. A stage or a variable names no place, and a pattern is only a suggestion.
func targetsOf(found candidate) []policy.Identifier {
	return slices.DeleteFunc(found.Entry.Identifiers(), func(id policy.Identifier) bool {
		return id.Kind == policy.NameStage || id.Kind == policy.NameVariable || found.Presumed && strings.HasPrefix(id.Name, "*.")
	})
}

// lists reports whether a call to a name would be judged as one to the right environment. On a host or cluster
// that only other environments list, another database or namespace would be taken for theirs.
func lists(snap *snapshot.Snapshot, dir string, id policy.Identifier) bool {
	index := reach.New(snap, dir)
	var names []reach.Name
	switch id.Kind {
	case policy.NameHost, policy.NameForward:
		names = index.Host(id.Name, id.Port)
	case policy.NameCloud:
		return len(index.Cloud(id.Part, id.Name)) > 0
	case policy.NameRepository:
		return len(index.Branch(id.Name, id.Part)) > 0
	case policy.NamePath:
		return len(index.Path(path.Join(filepath.ToSlash(dir), id.Name))) > 0 || namesLiveStage(index, id.Name)
	default:
		names = index.Named(id.Name, id.Kind)
		names = append(names, slices.DeleteFunc(index.Own(id.Kind), func(n reach.Name) bool { return n.Name != id.Name })...)
	}
	return slices.ContainsFunc(reach.Narrow(names, id.Part), func(n reach.Name) bool {
		return id.Part == "" || n.Part == "" || strings.EqualFold(n.Part, id.Part) || snap.IsLive(n)
	})
}

// namesLiveStage reports whether a folder is named after a stage, by which the guard knows it without a path.
func namesLiveStage(index *reach.Index, folder string) bool {
	return slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return len(index.Stage(name)) > 0 })
}

func (e *exam) target(found candidate, id policy.Identifier) Target {
	target := Target{
		Kind: found.Kind, Name: found.Title, Sources: found.Sources, InProject: found.InProject,
		Add: "relaybay init", Dismiss: shellword.Quote("relaybay", "dismiss", found.Title), status: Note,
	}
	if project := e.snap.Project(e.Project); project != nil {
		target.Add = guard.MapCommand(project, id, policy.Live)
	}
	switch {
	case found.InProject && found.Presumed:
		target.status = Warning
	case found.InProject:
		target.status = Failed
	}
	return target
}

func (e *exam) reportTargets() {
	gravity := []Status{Failed, Warning, Note}
	slices.SortStableFunc(e.Unmapped, func(a, b Target) int { return slices.Index(gravity, a.status) - slices.Index(gravity, b.status) })
	for i, target := range e.Unmapped {
		if i >= maxTargetsShown && target.status != Failed {
			e.add(unmappedCheck, Note, "run `relaybay doctor --json` for all of them", "and %d more that look live", len(e.Unmapped)-i)
			return
		}
		looks := "looks live"
		if target.status == Warning {
			looks = "may be live"
		}
		e.add(unmappedCheck, target.status, "run `"+target.Add+"` to guard it, or `"+target.Dismiss+"` if it needs no guard",
			"%s %s %s, and no environment lists it (seen in %s)", target.Kind, target.Name, looks, listed(target.Sources))
	}
}
