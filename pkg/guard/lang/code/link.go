package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/scan"
)

// File is one of a program's own files.
type File struct{ Path, Text string }

// Run is one run of a program.
type Run struct {
	Language Language
	Entry    File
	Args     []string
	// Settings are the variables that may decide a condition.
	Settings map[string]string
	// Modules are the files that the entry imports. IsPartial says that there are more.
	Modules   []File
	IsPartial bool
	// Packages are the imports that are neither the project's own nor named like a database's client.
	Packages []string
}

// linker is what the readers of one program's files share.
type linker struct {
	run Run
	// knowsArgs says that the run's arguments and settings are all there is.
	knowsArgs   bool
	modules     []*reader
	depth, work int
	// mentioned holds the names in the code that has been read. A function of that name may be called, under whatever guise.
	mentioned map[string]bool
	// skips counts the parts of the code that given values have ruled out. isTrial says that a switch such as --dry-run is among those.
	skips int
	// commands are those of all the files, in the order in which they run.
	commands []string
	// sshHosts and fabricEnv hold what an earlier call has set up for a later one.
	sshHosts  []string
	fabricEnv []item
	// undecided counts the branches around the present place that may or may not be taken.
	undecided int
	isTrial   bool
}

// workPerModuleByte is less than workPerByte, since most of a module is never reached.
const workPerModuleByte = 8

// ScanRun reads the code that a run of a program reaches, and gives what the entry and each module show.
func ScanRun(run Run) (entry Program, modules []Program) {
	r := newReader(run.Entry.Text, run.Language)
	r.file, r.run = run.Entry, run
	r.knowsArgs = !slices.ContainsFunc(run.Args, func(arg string) bool { return strings.Contains(arg, hole) })
	r.isTrial = slices.ContainsFunc(run.Args, dryFlags.Has)
	r.addModules(run.Modules)
	r.readAll()
	for _, module := range r.modules {
		modules = append(modules, module.Program)
	}
	r.IsDryRun = r.knowsArgs && !slices.Contains(run.Args, "false") && slices.ContainsFunc(run.Args, func(arg string) bool {
		return dryFlags.Has(arg) && r.hasDrySwitch()
	})
	r.IsCutShort = r.skips > 0 && r.isTrial
	return r.Program, modules
}

func (r *reader) addModules(files []File) {
	for _, file := range files {
		module := r.readerOf(file, r.language)
		module.isModule = true
		r.modules, r.work = append(r.modules, module), r.work+workPerModuleByte*len(file.Text)
	}
}

// readTopLevel reads what a file does when it is imported or run.
func (r *reader) readTopLevel() {
	if r.isRead {
		return
	}
	r.isRead = true
	if r.isModule {
		r.tokens = scan.Text(r.file.Text, r.language)
	}
	r.block(0, len(r.tokens))
	if r.isModule {
		r.exports = maps.Clone(r.values)
	}
}

// readAll reads the top level of every file, and then the functions that may be called in ways that were not followed.
func (r *reader) readAll() {
	files := append([]*reader{r}, r.modules...)
	for _, file := range slices.Backward(files) {
		file.readTopLevel()
	}
	isChosen := func(f *function) bool { return f.subcommand != "" && slices.Contains(r.run.Args, f.subcommand) }
	if slices.ContainsFunc(r.unread, isChosen) {
		r.unread = slices.DeleteFunc(r.unread, func(f *function) bool { return f.subcommand != "" && !isChosen(f) })
		r.skips++
	}
	r.undecided++
	for more := true; more; {
		more = false
		for _, file := range files {
			for i := 0; i < len(file.unread) && r.spend(1); i++ {
				if f := file.unread[i]; !f.called && file.mayBeCalled(f) || f.isHandedOn && !f.isReadWhole {
					file.invoke(f, value{})
					more, f.isReadWhole = true, true
				}
			}
		}
	}
	// Without a request that could go there, a site's address can only end up in the output.
	if r.Evaluates || slices.ContainsFunc(files, (*reader).mayRequestAnySite) {
		for _, site := range r.Sites {
			r.noteAddress(site)
		}
	}
}

// mayBeCalled takes in a function of the entry's that nothing names, since a framework may call it.
func (r *reader) mayBeCalled(f *function) bool {
	if f.isHandedOn || r.mentioned[f.name] || r.isUsedWhole {
		return true
	}
	return !r.isModule && (r.skips == 0 || r.timesNamed(f.name) == 1)
}

func (r *reader) timesNamed(name string) int {
	if r.names == nil {
		r.names = map[string]int{}
		for _, token := range r.tokens {
			if token.Kind == scan.Name {
				r.names[token.Text]++
			}
		}
	}
	return r.names[name]
}

// mayRequestAnySite reports whether the file sends a request to an address that could not be worked out.
func (r *reader) mayRequestAnySite() bool {
	return slices.ContainsFunc(r.Requests, func(request Request) bool { return !request.HasHost() })
}

// mention notes the name just read, unless that is where it is declared.
func (r *reader) mention(name string) {
	if !r.peek(0).Is("=") && !r.peek(-2).Is("const") {
		r.mentioned[name] = true
	}
}

// isFromPackage reports whether a value comes from one of the run's Packages.
func (r *reader) isFromPackage(v value) bool {
	return slices.ContainsFunc(r.run.Packages, func(name string) bool { return strings.HasPrefix(v.path+".", dotted(name)+".") })
}

func (r *reader) isOwnImport(v value) bool {
	return v.isImported && v.family == foreign && len(r.modules) > 0 && !r.isFromPackage(v)
}

// stem gives the name by which a file is imported.
func stem(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if name == "index" || name == "__init__" {
		return path.Base(path.Dir(file))
	}
	return name
}

// exporters gives the modules that an imported name may come from. Going by the name sees through aliases and re-exports.
func (r *reader) exporters(v value, has func(module *reader) bool) []*reader {
	var all, named []*reader
	for _, module := range r.modules {
		if module == r || !r.spend(len(module.file.Text)/1024) || !module.spells(v.name()) {
			continue
		}
		if module.readTopLevel(); has(module) {
			all = append(all, module)
			if strings.Contains(v.path+".", "."+stem(module.file.Path)+".") {
				named = append(named, module)
			}
		}
	}
	if len(named) > 0 || r.run.IsPartial && len(all) > 1 {
		return named
	}
	return all
}

// spells searches the text once for each name, however often other modules use that.
func (r *reader) spells(name string) bool {
	isSpelled, isKnown := r.spelled[name]
	if !isKnown {
		if r.spelled == nil {
			r.spelled = map[string]bool{}
		}
		isSpelled = strings.Contains(r.file.Text, name)
		r.spelled[name] = isSpelled
	}
	return isSpelled
}

// linked gives the constant or client that an imported name stands for, where one module makes it.
func (r *reader) linked(v value) value {
	if !r.isOwnImport(v) || r.peek(0).Is("(") {
		return v
	}
	if !r.peek(0).Is(".") { // a module that is handed on, or indexed
		for _, module := range r.modules {
			module.isUsedWhole = module.isUsedWhole || stem(module.file.Path) == v.name() && module.functions[v.name()] == nil
		}
	}
	from := r.exporters(v, func(module *reader) bool {
		made := module.exports[v.name()]
		return made.family != unresolved && made.family != foreign
	})
	if len(from) != 1 || r.peek(0).Is(".") && from[0].functions[r.peek(1).Text] != nil {
		return v
	}
	return from[0].exports[v.name()]
}

// importedCall follows a call into the module that defines the function.
func (r *reader) importedCall(c call) (value, bool) {
	if !r.isOwnImport(c.callee) {
		return value{}, false
	}
	name := c.callee.name()
	from := r.exporters(c.callee, func(module *reader) bool { return module.functions[name] != nil })
	result := value{path: c.callee.path, family: foreign}
	for _, module := range from {
		if returned := module.invoke(module.functions[name], c.arguments); len(from) == 1 && returned.family != unresolved {
			result = returned
		}
	}
	if len(from) > 0 {
		r.noteArguments(c)
	}
	return result, len(from) > 0
}

// skipDeclaration passes over what runs nothing: a type, and a module's list of what it exports.
func (r *reader) skipDeclaration() bool {
	open := r.at
	switch word := r.peek(0); {
	case r.language != JavaScript:
		return false
	case word.Is("interface") && r.peek(1).Kind == scan.Name:
		open += 2
	case word.Is("type") && r.peek(1).Kind == scan.Name && r.peek(2).Is("="):
		open += 3
	case r.isModule && word.Is("export") && r.listsNames(open+1) && !r.tokens.At(r.tokens.Skip(open+1)).Is("from"):
		open++
	case r.isModule && word.Is("module") && r.peek(2).Is("exports") && r.peek(3).Is("=") && r.listsNames(open+4):
		open += 4
	}
	if !r.tokens.At(open).Is("{") {
		return false
	}
	r.at = r.tokens.Skip(open)
	return true
}

// listsNames reports whether the braces at a token hold only names and commas.
func (r *reader) listsNames(open int) bool {
	t := r.tokens
	return t.At(open).Is("{") && r.spend((t[open].Match-open)/8) && !slices.ContainsFunc(t[open+1:t[open].Match], func(token scan.Token) bool {
		return token.Kind != scan.Name && !token.Is(",") || token.Is("as")
	})
}
