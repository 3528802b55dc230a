package reach

import (
	"path/filepath"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
)

// File is an entry of `files`, with the place on this machine that it means.
type File struct {
	Name
	Path string
}

// Files gives the listed files of every project. One that is written from a project's folder is meant
// where the project is registered and, from another checkout of it, there too.
func (x *Index) Files(home string) []File {
	var files []File
	for _, name := range x.snap.Files() {
		if rest, inHome := strings.CutPrefix(name.Name, "~/"); inHome {
			files = append(files, File{name, hostpath.Join(home, rest)})
		} else if hostpath.IsAbs(name.Name) {
			files = append(files, File{name, hostpath.Clean(name.Name)})
		} else if project := x.snap.Project(name.Project); project != nil {
			if project.Root != "" {
				files = append(files, File{name, hostpath.Join(project.Root, project.Folder, name.Name)})
			}
			if slug, top := x.Project(); slug == name.Project && top != filepath.ToSlash(project.Root) {
				files = append(files, File{name, hostpath.Join(top, project.Folder, name.Name)})
			}
		}
	}
	return files
}

// Holds reports whether a path is the entry or lies inside it. SQLite's journals belong to their database.
func (f File) Holds(file string) bool {
	rest, inside := strings.CutPrefix(file, f.Path)
	return inside && (rest == "" || rest[0] == '/' || lexicon.In("-wal -shm -journal", rest)) ||
		policy.Wildcard(f.Path, file) || policy.Wildcard(file, f.Path) && strings.Count(file, "/") == strings.Count(f.Path, "/")
}

// LiesBelow reports whether the entry lies inside a folder.
func (f File) LiesBelow(folder string) bool {
	return strings.HasPrefix(f.Path, strings.TrimSuffix(folder, "/")+"/")
}

// Containers gives the environments that list a container, volume or compose project on this machine.
// Compose names its containers and volumes after their project. A * stands for any name.
func (x *Index) Containers(name string) []Name {
	return keep(x.snap.Containers(), func(n Name) bool {
		rest, isOwn := strings.CutPrefix(name, n.Name+"-")
		return policy.Wildcard(name, n.Name) || policy.Wildcard(n.Name, name) || strings.HasPrefix(name, n.Name+"_") ||
			isOwn && strings.Contains(rest, "-") && strings.Trim(rest[strings.LastIndex(rest, "-")+1:], "0123456789") == ""
	})
}

// Server gives the environments of an MCP server, by its name as a client writes it. Claude Code puts
// plugin_NAME_ before a plugin's servers, and claude_ai_ before the account's connectors.
func (x *Index) Server(name string) []Name {
	key := policy.ServerKey(name)
	prefixed := strings.HasPrefix(key, "plugin_") || strings.HasPrefix(key, "claude_ai_")
	for more := true; more; _, name, more = strings.Cut(name, "_") {
		if names := x.Named(policy.ServerKey(name), policy.NameServer); len(names) > 0 || !prefixed {
			return names
		}
	}
	return nil
}
