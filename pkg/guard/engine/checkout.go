package engine

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
)

// InCheckout follows commands on another machine that has checked out the repository at root, as a CI service does,
// and gives what they would do instead of reporting it. They see nothing of this machine's variables, home or .env files.
func InCheckout(c *Call, root string, follow func(there *Call)) Report {
	host := c.on.host
	host.Files = committed{host.Files}
	inner, _ := New(c.on.snap, c.on.catalog, host, root, "")
	// The jobs of one push read the same files and run the same programs.
	inner.memos = Memo(c, "checkout\x00"+root, func() map[string]any { return map[string]any{} })
	inner.indexes, inner.programs = maps.Clone(c.on.indexes), c.on.programs
	checkout := &machine{Trace: inner, written: maps.Clone(c.on.written)}
	there := Aside(c).in(&machine{Trace: inner, away: true, remote: true, mounts: []mount{{root, root, checkout}}})
	there.Dir, there.Stdin, there.Env = root, nil, there.Env.With(bash.Value{Name: "CI", Text: "true", Origin: bash.Origin{Kind: bash.Automatic}})
	there.process.Via, there.Action = nil, ""
	follow(there)
	return inner.Report
}

// committed hides what by convention stays out of a repository: files of variables, and the links that tools make on a laptop.
type committed struct{ Files }

func isPrivate(file string) bool {
	name := path.Base(file)
	if lexicon.In(".vercel .netlify .temp .terraform", path.Base(path.Dir(file))) {
		return true
	}
	return name == ".env" || name == ".envrc" || strings.HasPrefix(name, ".env.") && strings.HasSuffix(name, ".local")
}

func (f committed) ReadFile(file string) (string, error) {
	if isPrivate(file) {
		return "", fs.ErrNotExist
	}
	return f.Files.ReadFile(file)
}

func (f committed) Stat(file string) (fs.FileInfo, error) {
	if isPrivate(file) {
		return nil, fs.ErrNotExist
	}
	return f.Files.Stat(file)
}

func (f committed) Glob(pattern string) []string {
	return slices.DeleteFunc(f.Files.Glob(pattern), isPrivate)
}
