// Package engine follows a call to what it touches. The shell hands it each program that would run, and it asks that
// program's model, which sees one Call and only reports. What a model leaves unaccounted for goes to the safety net here.
package engine

import (
	"runtime"
	"slices"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// Report is what a call would do.
type Report struct {
	Touches []Touch
	Forge   []ForgeAction
	// Aims holds every value that a program takes as its target, on a map or not.
	Aims []Aim
	// ChangesUnmapped says that a program changes a cluster, a cloud, a database or a machine that no map shows.
	ChangesUnmapped bool
	// Folders holds the folders from which names were looked up.
	Folders []string
}

// Touch is one thing that a call does to one environment. Tampering has no environment.
type Touch struct {
	Project, Environment string
	Capability           policy.Capability
	Effect               policy.Effect
	Rule, Route          string
	// Statement is the command or statement that does it, where a script or file holds that and the call does not.
	Statement string
	// Reveals says that a secret of the environment is in what the call prints.
	Reveals bool
	// Unmapped takes the place of the environment for a target that is on no map and is named like live.
	Unmapped policy.Identifier
}

// ForgeAction is a change that a call makes on GitHub or its like.
type ForgeAction struct {
	// Repository is "host/owner/name", or empty where it cannot be told.
	Repository string
	// Kind is "push", "write" (issues, pull requests, comments, releases, runs), "merge", "approve" or "settings".
	Kind string
	// Action is the command's name, such as "gh pr merge".
	Action string
}

// Trace is the state that the programs of one call share. Models have no access to it.
type Trace struct {
	Report

	snap    *snapshot.Snapshot
	catalog *Catalog
	host    Host
	dir     string

	indexes    map[string]*reach.Index
	programs   map[string]*Program
	memos      map[string]any
	selections map[string]Found // what earlier commands have selected for later ones, such as a kube context
	tunnels    map[int][]Target // by local port
	standIns   map[string][]Target
	byValue    map[string][]reach.Name // inherited values of variables that an environment lists
	unscanned  []string                // texts in which an unresolved target may be named
	mentioned  []reach.Name
	scripts    []string  // the command, and the scripts that it runs
	purposes   []purpose // of the tasks and scripts that are being followed, the outermost first
	safeWords  map[string]bool
	verbs      []spokenVerb
	sources    sources
	secrets    []secret
	onTerminal []bash.Stream // what is printed past any pipe, as to standard error
	seen       map[Touch]bool
	searches   int
	numbered   int
	bytesRead  int
	unreadable int // how often a file was there and could not be read
}

// New starts the analysis of a call made in dir, and gives the process that the call starts in.
func New(snap *snapshot.Snapshot, catalog *Catalog, host Host, dir, text string) (*Trace, *Call) {
	if host.Files == (disk{}) {
		host.Files = &listedDisk{}
	}
	t := &Trace{snap: snap, catalog: catalog, host: host, unscanned: []string{text}, scripts: []string{text}}
	t.dir = t.locate(dir, ".")
	if runtime.GOOS == "windows" {
		t.host.Env = t.withHome(host.Env)
	}
	here := &machine{Trace: t}
	process := bash.Start(here, t.dir, bash.Inherit(t.inherited), len(text))
	if host.MaxSteps > 0 {
		process.LimitSteps(host.MaxSteps)
	}
	return t, here.call(process, "")
}

// inherited also remembers the value of a variable in which an environment keeps its secret,
// since that value leads there even if it names a host that the map does not.
func (t *Trace) inherited(name string) (string, bool) {
	value, set := t.host.Env(name)
	t.usesVariable(name, value)
	if len(value) >= len("x://y") && name != "HOME" {
		if names, everyday := t.index(t.dir).Variable(name); len(names) > 0 && !everyday {
			remember(&t.byValue, value, names)
		}
	}
	return value, set
}

func remember[K comparable, V any](in *map[K]V, key K, value V) V {
	if *in == nil {
		*in = map[K]V{}
	}
	(*in)[key] = value
	return value
}

func memo[V any](t *Trace, key string, compute func() V) V {
	if value, known := t.memos[key].(V); known {
		return value
	}
	unreadable := t.unreadable
	value := compute()
	if t.unreadable == unreadable { // otherwise the next program that asks must meet the unreadable file too
		remember(&t.memos, key, any(value))
	}
	return value
}

// Memo works something out once in a call.
func Memo[V any](c *Call, key string, compute func() V) V { return memo(c.on.Trace, key, compute) }

// Remembered parses files once in a call, unless the command has written one of them.
func Remembered[V any](c *Call, what string, files []string, parse func() V) V {
	if c.Away || slices.ContainsFunc(files, func(file string) bool { return c.on.written[file] != nil }) {
		return parse()
	}
	for _, file := range files {
		what += "\x00" + file
	}
	return Memo(c, what, parse)
}

func (t *Trace) index(dir string) *reach.Index {
	if index, known := t.indexes[dir]; known {
		return index
	}
	t.Folders = append(t.Folders, dir)
	return remember(&t.indexes, dir, reach.New(t.snap, dir))
}

func (t *Trace) add(touch Touch) {
	if !t.seen[touch] {
		remember(&t.seen, touch, true)
		t.Touches = append(t.Touches, touch)
	}
}

// forget takes back the touches after the first few.
func (t *Trace) forget(kept int) {
	for _, touch := range t.Touches[kept:] {
		delete(t.seen, touch)
	}
	t.Touches = t.Touches[:kept]
}

// FreshNumber gives a number that has not been given before in this call.
func FreshNumber(c *Call) int {
	c.on.numbered++
	return c.on.numbered
}
