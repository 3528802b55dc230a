package recipe

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// maxWorkspaceDepth is how many folders a ** in a workspace pattern may stand for.
const maxWorkspaceDepth = 3

// Workspace is a package of a monorepo.
type Workspace struct {
	Name, Dir string
	manifest  toolconfig.Document
}

// Workspaces lists the packages of the nearest monorepo, from pnpm-workspace.yaml or the workspaces of package.json.
func Workspaces(fs toolconfig.FS, dir string) []Workspace {
	for root := range toolconfig.Upward(dir) {
		listed := toolconfig.ReadDocument(fs, hostpath.Join(root, "package.json")).Get("workspaces")
		pnpm := toolconfig.ReadDocument(fs, hostpath.Join(root, "pnpm-workspace.yaml"))
		if patterns := slices.Concat(pnpm.Get("packages").Texts(), listed.Texts(),
			listed.Get("packages").Texts()); len(patterns) > 0 {
			search := func(shortcuts toolconfig.Shortcuts) any { return workspaceSearch{fs, shortcuts}.find(root, patterns) }
			if walkable, isWalkable := fs.(toolconfig.Walkable); isWalkable {
				return walkable.Walk(strings.Join(patterns, "\n"), root, "package.json", search).([]Workspace)
			}
			return search(nil).([]Workspace)
		}
	}
	return nil
}

type workspaceSearch struct {
	fs        toolconfig.FS
	shortcuts toolconfig.Shortcuts
}

func (s workspaceSearch) isFile(entry string) bool {
	return s.shortcuts != nil && s.shortcuts.IsFile(entry)
}

func (s workspaceSearch) find(root string, patterns []string) []Workspace {
	var dirs []string
	wanted := map[string]bool{}
	for _, pattern := range patterns {
		pattern, excluded := strings.CutPrefix(pattern, "!")
		for _, dir := range s.foldersMatching(hostpath.Join(toolconfig.QuoteGlob(root), pattern)) {
			dirs, wanted[dir] = append(dirs, dir), !excluded && !strings.Contains(strings.TrimPrefix(dir, root), "node_modules")
		}
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		defer delete(wanted, dir) // two patterns may match it
		return !wanted[dir] || s.isFile(dir)
	})
	if s.shortcuts != nil {
		s.shortcuts.ReadAhead(dirs, "package.json")
	}
	workspaces := make([]Workspace, 0, len(dirs))
	for _, dir := range dirs {
		if file, text, found := toolconfig.FindIn(s.fs, dir, "package.json"); found {
			manifest := toolconfig.ParseDocumentOnce(s.fs, file, text)
			workspaces = append(workspaces, Workspace{manifest.Get("name").Text(), dir, manifest})
		}
	}
	return workspaces
}

// foldersMatching expands a pattern in which ** stands for some folders, without walking through node_modules.
func (s workspaceSearch) foldersMatching(pattern string) []string {
	above, below, isDeep := strings.Cut(pattern, "**")
	if !isDeep {
		return s.fs.Glob(pattern)
	}
	below = strings.Trim(strings.ReplaceAll(below, "**", ""), "/")
	var found []string
	level := s.fs.Glob(hostpath.Clean(above))
	for depth := 0; len(level) > 0; depth++ {
		var next []string
		for _, dir := range level {
			if below == "" {
				found = append(found, dir)
			} else {
				found = append(found, s.fs.Glob(hostpath.Join(toolconfig.QuoteGlob(dir), below))...)
			}
			if depth < maxWorkspaceDepth {
				next = append(next, s.foldersIn(dir)...)
			}
		}
		level = next
	}
	return found
}

// foldersIn gives what may be, or lead to, a package in a folder.
func (s workspaceSearch) foldersIn(dir string) []string {
	return slices.DeleteFunc(s.fs.Glob(toolconfig.QuoteGlob(dir)+"/*"), func(entry string) bool {
		return path.Base(entry) == "node_modules" || s.isFile(entry)
	})
}
