package engine

import (
	"io/fs"

	"relaybay/pkg/guard/tamper"
)

// Host is all that an analysis may look at on the machine where the call would run.
type Host struct {
	Files Files
	// Env looks up a variable that the call inherits.
	Env func(name string) (string, bool)
	// Environ lists the inherited variables as NAME=value.
	Environ func() []string
	// NameOnDisk gives the last part of a path as its folder lists it, or "". Only Windows needs it.
	NameOnDisk func(path string) string
	// Hook gives the path of the hook's program.
	Hook func() string
	// Clients knows the files in which coding agents keep the hook's entry.
	Clients tamper.Clients
	// MaxSteps, if set, lowers how many statements are followed, for a caller that wants a quick look and no verdict.
	MaxSteps int
}

// Files is a file system that can only be read. Paths are absolute.
type Files interface {
	// ReadFile gives the text of a regular file. The error is fs.ErrNotExist where there is none.
	ReadFile(path string) (string, error)
	Stat(path string) (fs.FileInfo, error)
	// Glob gives the files and folders that match a filepath.Match pattern, sorted.
	Glob(pattern string) []string
	IsLink(path string) bool
	// RealPath follows the links in a path, and gives one that does not exist unchanged.
	RealPath(path string) string
}
