package discover

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/toolconfig"
)

// shellText is something that the project would have a shell run.
type shellText struct {
	text, dir string
	// env is set for it. A later variable wins.
	env []toolconfig.Variable
}

// How many statements of a script are followed. A few long scripts would spend the guard's own bound, at half a second each,
// so only one that is named for a deploy or a stage gets a long look.
const (
	shortLook = 500
	longLook  = 5000
)

// follow has the guard follow shell text, and gives what its programs take as targets. So what is found here, the guard
// can follow later. It runs on a bare machine, or this user's current context and profile would pass for the project's.
func (f *finder) follow(sc scope, s shellText) []engine.Aim {
	if strings.TrimSpace(s.text) == "" {
		return nil
	}
	variables := map[string]string{"HOME": "/nobody", "PGSERVICEFILE": f.serviceFile()}
	for _, v := range s.env {
		variables[v.Name] = v.Value
	}
	host := guard.ThisMachine(nil)
	host.Files = scriptFiles{host.Files, filepath.ToSlash(f.Root), f.serviceFile(), f.globs}
	if host.MaxSteps = shortLook; sc.usual != "" || isOneOf(sc.hint.stage, Production, Staging) {
		host.MaxSteps = longLook
	}
	host.Env = func(name string) (string, bool) {
		value, isSet := variables[name]
		return value, isSet
	}
	if f.noMap == nil {
		f.noMap, _ = snapshot.InMemory("/nobody", snapshot.Contents{}) // nothing in it can fail to compile
	}
	return guard.Analyse(f.noMap, guard.Command(s.text, s.dir), host).Aims
}

func (f *finder) readShell(sc scope, s shellText) {
	f.addAims(sc, f.follow(sc, s))
}

// scriptFiles shows the guard a project's scripts and deploy configuration. A stage's file of variables is read apart, under
// that stage, and the application's code would take long to follow and names few targets.
type scriptFiles struct {
	engine.Files
	root, serviceFile string
	globs             map[string][]string
}

func (s scriptFiles) ReadFile(file string) (string, error) {
	name, inside := strings.CutPrefix(file, s.root+"/")
	isCode := isOneOf(path.Ext(name), ".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".py", ".rb", ".php", ".go", ".rs", ".java", ".kt", ".cs")
	if file != s.serviceFile && (!inside || isDotenv(name) && !isEverydayDotenv(name) || isCode && !isTaskCode(name)) {
		return "", fs.ErrNotExist
	}
	return s.Files.ReadFile(file)
}

// Glob remembers, since every script of a monorepo has its workspaces looked up anew.
func (s scriptFiles) Glob(pattern string) []string {
	if _, known := s.globs[pattern]; !known {
		s.globs[pattern] = s.Files.Glob(pattern)
	}
	return slices.Clone(s.globs[pattern])
}
