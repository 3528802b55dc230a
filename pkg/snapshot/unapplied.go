package snapshot

import (
	"path/filepath"
	"slices"
	"strconv"

	"relaybay/pkg/policy"
)

// UnappliedProject is the slug in the snapshot of an unapplied file. It and the numbered environments
// stand for the file's own names, since none of its text may reach an agent.
const UnappliedProject = projectFileName

// Unapplied gives a snapshot for each relaybay.toml that holds in one of the folders and lists something as live
// that is not registered as live. Only those names are live in it, at the built-in level, and a change to them asks.
//
// A call is judged by each of these as well as by s, and never by a blend: among the registered names,
// a more exact one from a file would take the place of a stricter one.
func (s *Snapshot) Unapplied(dirs ...string) []*Snapshot {
	var all []*Snapshot
	for _, dir := range dirs {
		for _, file := range s.ProjectFiles(dir) {
			if !file.AsApplied && !file.compiled {
				file.unapplied, file.compiled = s.compileUnapplied(file), true
			}
			if file.unapplied != nil && !slices.Contains(all, file.unapplied) {
				all = append(all, file.unapplied)
			}
		}
	}
	return all
}

// Waiting gives what a file lists as live, and is not registered as live.
func (s *Snapshot) Waiting(file *ProjectFile) []policy.Identifier {
	var waiting []policy.Identifier
	s.eachName(file, func(_ int, id policy.Identifier, waits bool) {
		if waits {
			waiting = append(waiting, id)
		}
	})
	return waiting
}

func (s *Snapshot) eachName(file *ProjectFile, visit func(environment int, id policy.Identifier, waits bool)) {
	registered := map[policy.Identifier]bool{}
	for _, name := range s.ProjectNames(file.Project) {
		registered[name.Identifier] = registered[name.Identifier] || s.IsLive(name)
	}
	for i := range file.environments {
		env := &file.environments[i]
		for _, id := range env.Identifiers() {
			visit(i, id, env.Kind == policy.Live && !registered[id] && !slices.ContainsFunc(s.listings(id), s.IsLive))
		}
	}
}

// compileUnapplied gives nil where nothing waits, or where a person has switched the guard off.
func (s *Snapshot) compileUnapplied(file *ProjectFile) *Snapshot {
	dir := filepath.Dir(file.Path)
	if len(s.Waiting(file)) == 0 || s.Layers(s.ProjectAt(dir)).Mode().Value == policy.ModeOff {
		return nil
	}
	project := policy.Project{Slug: UnappliedProject, Root: resolved(dir), Policy: policy.Policy{Guard: policy.Guard{Mode: policy.ModeAsk}}}
	if top := s.checkoutAt(dir).top; top != "" {
		project.Root, project.Folder = resolved(top), below(top, dir)
	}
	// The other names stay, as a test environment's, to tell apart what shares a host or a cluster with live.
	c := newCompiler()
	for i := range file.environments {
		project.Environments = append(project.Environments,
			policy.Environment{Name: "live-" + strconv.Itoa(i), Kind: policy.Live, Level: policy.LevelRead},
			policy.Environment{Name: "other-" + strconv.Itoa(i), Kind: policy.Test, Level: policy.LevelFull})
	}
	s.eachName(file, func(i int, id policy.Identifier, waits bool) {
		env := &project.Environments[2*i+1]
		if waits {
			env = &project.Environments[2*i]
		}
		c.name(Name{id, UnappliedProject, env.Name})
	})
	global := s.Layers(nil).Global
	global.Rules = nil
	data, err := c.compile(Contents{Policy: global, Projects: []policy.Project{project}})
	var snap *Snapshot
	if err == nil {
		snap, err = fromBytes(s.Home, data)
	}
	if err != nil {
		s.err = err
		return nil
	}
	snap.ignoresFiles = true
	return snap
}
