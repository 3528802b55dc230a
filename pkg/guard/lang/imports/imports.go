// Package imports follows a program's imports through the project's own files, to tell which clients it may open and which
// variables it names. It looks only for import statements, and so reads far faster than a parser would.
package imports

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

// Language is the language of a program.
type Language int

// The languages. JavaScript includes TypeScript, and Java includes Kotlin.
const (
	JavaScript Language = iota
	Python
	Ruby
	PHP
	Go
	Rust
	Java
	DotNet
)

// Bound is how much of a program is read.
type Bound struct{ Files, Bytes, Lookups int }

// Module is one of the project's own files.
type Module struct{ File, Text string }

// Start is a program about to run.
type Start struct {
	Language Language
	// Dir is the folder that it runs in.
	Dir string
	// Entries are what is run. One without a Text is read from its File.
	Entries []Module
	// Search holds further folders in which modules are looked for, as PYTHONPATH does.
	Search []string
	Bound  Bound
}

// Graph is what a program's imports lead to.
type Graph struct {
	Language Language
	// Modules starts with the entries.
	Modules []Module
	// Packages are the imports that are not the project's own, and what the language has built in, such as fetch.
	Packages []string
	// IsPartial says that there is more of the project's code: the bound was reached, or a file is missing or named at run time.
	IsPartial bool
}

// Follow reads a program and the project's files that it imports, those first that are named like settings or a database.
func Follow(fs toolconfig.FS, start Start) *Graph {
	f := &follower{Start: start, fs: fs, graph: &Graph{Language: start.Language}, tried: map[string]bool{}, noted: map[string]bool{}}
	f.graph.IsPartial = len(start.Entries) == 0
	for _, entry := range start.Entries {
		if entry.Text != "" {
			f.add(entry)
		} else {
			f.later(entry.File, "", func() { f.mustHave(f.open(entry.File)) })
		}
	}
	for next := 0; next < len(f.graph.Modules) || len(f.pending) > 0; {
		if next < len(f.graph.Modules) {
			f.scan(f.graph.Modules[next])
			next++
			continue
		}
		if f.isSpent() {
			f.graph.IsPartial = true
			break
		}
		i := max(slices.IndexFunc(f.pending, func(p pendingImport) bool { return p.isUrgent }), 0)
		resolve := f.pending[i].resolve
		f.pending = slices.Delete(f.pending, i, i+1)
		resolve()
	}
	return f.graph
}

type follower struct {
	Start
	fs      toolconfig.FS
	graph   *Graph
	pending []pendingImport
	// tried says of each path that has been looked for whether it is a file.
	tried, noted   map[string]bool
	bytes, lookups int

	// What has been read of how each language finds its modules.
	node      nodeProjects
	roots     []string
	psr4      map[string][]string
	goModules map[string]string
	cargo     map[string]map[string]string
}

// pendingImport is one that has not been looked for on disk yet.
type pendingImport struct {
	resolve  func()
	isUrgent bool
}

// maxPending bounds the imports that wait, since a generated index may have thousands.
const maxPending = 1000

func (f *follower) scan(module Module) {
	switch f.Language {
	case JavaScript:
		f.scanJavaScript(module)
	case Python:
		f.scanPython(module)
	case Ruby:
		f.scanRuby(module)
	case PHP:
		f.scanPHP(module)
	case Go:
		f.scanGo(module)
	case Rust:
		f.scanRust(module)
	case Java, DotNet:
		f.scanManaged(module)
	}
}

func (f *follower) isSpent() bool {
	return len(f.graph.Modules) >= f.Bound.Files || f.bytes >= f.Bound.Bytes || f.lookups >= f.Bound.Lookups
}

// mustHave notes that some of the project's code is not seen, unless it was found.
func (f *follower) mustHave(found bool) { f.graph.IsPartial = f.graph.IsPartial || !found }

// once reports whether this is the first time that key is seen.
func (f *follower) once(key string) bool {
	first := !f.noted[key]
	f.noted[key] = true
	return first
}

// later puts off looking for an import. Key tells it from others, and name says how urgent it is.
func (f *follower) later(key, name string, resolve func()) {
	if len(f.pending) >= maxPending {
		f.graph.IsPartial = true
	} else if f.once("import " + key) {
		f.pending = append(f.pending, pendingImport{resolve, IsSettingsName(name)})
	}
}

// IsSettingsName reports whether a module or file is named as those are that hold settings or open a connection.
func IsSettingsName(name string) bool {
	const words lexicon.Set = `config configs configuration conf settings env environment db database prisma client clients connection
		pool supabase redis mongo mongoose knex drizzle datasource engine session secrets credentials firebase bootstrap`
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }), words.Has)
}

func (f *follower) add(module Module) {
	f.tried[module.File] = true
	f.bytes += len(module.Text)
	if len(module.Text) > f.Bound.Bytes {
		module.Text, f.graph.IsPartial = module.Text[:f.Bound.Bytes], true
	}
	f.graph.Modules = append(f.graph.Modules, module)
}

// read gives a file that says how imports resolve, and is no module itself.
func (f *follower) read(file string) (string, bool) {
	f.lookups++
	return f.fs.ReadFile(file)
}

// nearest gives the first of some files in dir or the nearest folder above it that has one.
func (f *follower) nearest(dir string, names ...string) (file, text string) {
	f.lookups++
	file, text, _ = toolconfig.FindUpward(f.fs, dir, names...)
	return file, text
}

// open adds the first of some files that exists, and reports whether one does.
func (f *follower) open(files ...string) bool {
	for _, file := range files {
		exists, isTried := f.tried[file]
		if !isTried {
			var text string
			if text, exists = f.read(file); exists {
				f.add(Module{file, text})
			}
			f.tried[file] = exists
		}
		if exists {
			return true
		}
	}
	return false
}

// openAll adds files one by one, as far as the bound allows.
func (f *follower) openAll(files []string) {
	for _, file := range files {
		f.later(file, path.Base(file), func() { f.open(file) })
	}
}

func (f *follower) usePackage(name string) {
	if f.once("package " + name) {
		f.graph.Packages = append(f.graph.Packages, name)
	}
}

// useBuiltIns notes the packages whose marks stand in a text. A pair is "mark=package".
func (f *follower) useBuiltIns(text, pairs string) {
	for pair := range strings.SplitSeq(pairs, "|") {
		if mark, name, _ := strings.Cut(pair, "="); containsWord(text, mark) {
			f.usePackage(name)
		}
	}
}
