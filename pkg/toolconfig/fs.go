// Package toolconfig reads the files from which programs take their target: git, dotenv, kubeconfig, ssh and the like.
// Every reader is pure over an FS, takes time linear in its input, and treats a file it cannot read as absent.
package toolconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/textfile"
)

const (
	// MaxFileSize is the size in bytes past which Disk treats a file as unreadable.
	MaxFileSize = 16 << 20
	// maxIncludes bounds how many files one configuration may pull in, which also ends cycles.
	maxIncludes = 1024
	// maxIncludeDepth bounds how deep includes nest.
	maxIncludeDepth = 16
)

// FS is where the readers find files. Paths are absolute, and those that this package gives are written as hostpath does.
type FS interface {
	// ReadFile gives the text of a regular file.
	ReadFile(path string) (string, bool)
	// Glob gives the files and folders that match a filepath.Match pattern, sorted.
	Glob(pattern string) []string
}

// Listed is an FS that can rule out many names in a folder faster than by looking for each.
type Listed interface {
	// WithoutMissing leaves out some of the names under which the folder has no file.
	WithoutMissing(dir string, names []string) []string
}

// Walkable is an FS that can make a search of many folders quicker.
type Walkable interface {
	// Walk gives what search finds below root, which is the files of one name. It may be what an earlier search
	// under the same key found. The shortcuts are nil where there are none.
	Walk(key, root, name string, search func(Shortcuts) any) any
}

// Shortcuts spare a search looks at the disk. They never change what it finds.
type Shortcuts interface {
	// IsFile is true for what is known to be no folder.
	IsFile(path string) bool
	// ReadAhead is told that a file will be read in each of some folders, which may then be searched.
	ReadAhead(dirs []string, name string)
}

// Getenv gives a variable's value, or "" if it is not set.
type Getenv func(name string) string

// Disk is the real file system.
var Disk FS = disk{}

type disk struct{}

func (disk) ReadFile(path string) (string, bool) {
	text, err := textfile.Read(path, MaxFileSize)
	return text, err == nil
}

func (disk) Glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern) // a malformed pattern matches nothing
	for i, path := range paths {
		paths[i] = filepath.ToSlash(path)
	}
	return paths
}

// Files is an FS in memory: the text of each file by its path.
type Files map[string]string

// ReadFile gives the text stored for path.
func (f Files) ReadFile(path string) (string, bool) {
	text, ok := f[path]
	return text, ok
}

// Glob gives the files that match, and the folders above them that do.
func (f Files) Glob(pattern string) []string {
	var paths []string
	for file := range f {
		for path := range Upward(file) {
			if ok, _ := filepath.Match(pattern, path); ok {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// includeGuard lets each file of a configuration be read until a bound is reached, and never from inside itself.
type includeGuard struct {
	open []string
	read int
}

// visit hands the text of path to parse.
func (g *includeGuard) visit(fs FS, path string, parse func(text string)) {
	if g.read >= maxIncludes || len(g.open) >= maxIncludeDepth || slices.Contains(g.open, path) {
		return
	}
	g.read++
	if text, ok := fs.ReadFile(path); ok {
		g.open = append(g.open, path)
		parse(text)
		g.open = g.open[:len(g.open)-1]
	}
}

// unquote removes one pair of matching quotes.
func unquote(value string) string {
	if len(value) >= 2 && strings.ContainsRune(`"'`, rune(value[0])) && value[len(value)-1] == value[0] {
		return value[1 : len(value)-1]
	}
	return value
}
