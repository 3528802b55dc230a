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
			return findWorkspaces(fs, root, patterns)
		}
	}
	return nil
}

func findWorkspaces(fs toolconfig.FS, root string, patterns []string) []Workspace {
	var dirs []string
	wanted := map[string]bool{}
	for _, pattern := range patterns {
		pattern, excluded := strings.CutPrefix(pattern, "!")
		for _, dir := range foldersMatching(fs, hostpath.Join(toolconfig.QuoteGlob(root), pattern)) {
			dirs, wanted[dir] = append(dirs, dir), !excluded && !strings.Contains(strings.TrimPrefix(dir, root), "node_modules")
		}
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		defer delete(wanted, dir) // two patterns may match it
		return !wanted[dir]
	})
	if reader, readsAhead := fs.(toolconfig.AheadReader); readsAhead {
		reader.ReadAhead(dirs, "package.json")
	}
	workspaces := make([]Workspace, 0, len(dirs))
	for _, dir := range dirs {
		if file, text, found := toolconfig.FindIn(fs, dir, "package.json"); found {
			manifest := toolconfig.ParseDocumentOnce(fs, file, text)
			workspaces = append(workspaces, Workspace{manifest.Get("name").Text(), dir, manifest})
		}
	}
	return workspaces
}

// foldersMatching expands a pattern in which ** stands for some folders, without walking through node_modules.
func foldersMatching(fs toolconfig.FS, pattern string) []string {
	above, below, isDeep := strings.Cut(pattern, "**")
	if !isDeep {
		return fs.Glob(pattern)
	}
	below = strings.Trim(strings.ReplaceAll(below, "**", ""), "/")
	var found []string
	level := fs.Glob(hostpath.Clean(above))
	for depth := 0; len(level) > 0; depth++ {
		var next []string
		for _, dir := range level {
			if below == "" {
				found = append(found, dir)
			} else {
				found = append(found, fs.Glob(hostpath.Join(toolconfig.QuoteGlob(dir), below))...)
			}
			if depth < maxWorkspaceDepth {
				next = append(next, foldersIn(fs, dir)...)
			}
		}
		level = next
	}
	return found
}

// foldersIn gives what may be, or lead to, a package in a folder.
func foldersIn(fs toolconfig.FS, dir string) []string {
	return slices.DeleteFunc(fs.Glob(toolconfig.QuoteGlob(dir)+"/*"), func(entry string) bool { return path.Base(entry) == "node_modules" })
}
