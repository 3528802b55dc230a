package imports

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

func (f *follower) scanPython(module Module) {
	text, dir := module.Text, path.Dir(module.File)
	for at := range occurrences(text, "import") {
		before := lineBefore(text, at)
		before = strings.TrimSpace(before[strings.LastIndexAny(before, ";:")+1:])
		from, isFrom := strings.CutPrefix(before, "from ")
		switch names := importedNames(text[at+len("import"):]); {
		case isOnlyForTypes(text, at):
		case isFrom:
			f.importPython(dir, strings.TrimSpace(from), names)
		case before == "":
			for _, name := range names {
				f.importPython(dir, name, nil)
			}
		}
	}
	for _, function := range [...]string{"import_module(", "__import__("} {
		for at := range occurrences(text, function) {
			if name, _, isQuoted := quotedAtStart(text[at+len(function):]); isQuoted {
				f.importPython(dir, name, nil)
			} else {
				f.graph.IsPartial = true
			}
		}
	}
	for at := range occurrences(text, "DJANGO_SETTINGS_MODULE") {
		_, value, _ := strings.Cut(strings.Replace(lineAfter(text, at), "=", ",", 1), ",")
		f.importPython(dir, firstQuoted(value), nil)
	}
	f.useBuiltIns(text, "django.setup(=django.setup|os.system(=subprocess")
}

// importedNames reads the list after `import`, without what they are renamed to.
func importedNames(text string) []string {
	list, _, _ := strings.Cut(lineAfter(text, 0), ";")
	if strings.Contains(list, "(") {
		list, _, _ = strings.Cut(text[:min(len(text), maxImportList)], ")")
	}
	var names []string
	for item := range strings.SplitSeq(list, ",") {
		if name := leadingName(strings.TrimLeft(item, "( \t\n"), "."); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// isOnlyForTypes reports whether a place is in the block of an `if TYPE_CHECKING:`.
func isOnlyForTypes(text string, at int) bool {
	before := text[max(at-maxImportList, 0):at]
	start := strings.LastIndex(before, "\nif TYPE_CHECKING:")
	if start < 0 {
		return false
	}
	lines := strings.Split(before[start+1:], "\n")[1:]
	return !slices.ContainsFunc(lines[:max(len(lines)-1, 0)], func(line string) bool { return line != "" && line[0] > ' ' }) &&
		len(lines) > 0 && strings.IndexAny(lines[len(lines)-1], " \t") == 0
}

// likelyOwn are names of packages in other languages that a Python project may well give to its own modules.
const likelyOwn lexicon.Set = `util events stream url path logger date process buffer module debug fs net dns ws test console crypto
	postgres pg mongo mysql prisma supabase firebase fetch`

func (f *follower) importPython(dir, module string, names []string) {
	bare := strings.TrimLeft(module, ".")
	switch {
	case module == "":
	case bare != module:
		root := path.Join(dir, strings.Repeat("../", len(module)-len(bare)-1))
		f.later(root+" "+bare+" "+strings.Join(names, ","), bare+" "+strings.Join(names, " "), func() {
			f.mustHave(f.openPython(root, bare, names))
		})
	case code.IsListed(module) && !likelyOwn.Has(strings.Split(module, ".")[0]):
		f.usePackage(module)
		for _, name := range names {
			if code.IsListed(module+"."+name) && ClientOf(Python, module+"."+name) != ClientOf(Python, module) {
				f.usePackage(module + "." + name)
			}
		}
	default:
		f.later(module+" "+strings.Join(names, ","), module, func() {
			if !slices.ContainsFunc(f.pythonRoots(), func(root string) bool { return f.openPython(root, module, names) }) {
				f.usePackage(module)
			}
		})
	}
}

// openPython adds a module below a root, the __init__.py of each package above it, and those of names that are modules too.
func (f *follower) openPython(root, module string, names []string) bool {
	file := path.Join(root, strings.ReplaceAll(module, ".", "/"))
	found := module != "" && f.open(file+".py")
	if !found {
		found = f.open(file + "/__init__.py")
		for _, name := range names {
			if name == strings.ToLower(name) && !f.isSpent() {
				found = f.open(file+"/"+name+".py", file+"/"+name+"/__init__.py") || found
			}
		}
		f.graph.IsPartial = f.graph.IsPartial || f.isSpent()
	}
	for dir := path.Dir(file); found && len(dir) > len(root); dir = path.Dir(dir) {
		f.open(dir + "/__init__.py")
	}
	return found
}

// pythonRoots gives the folders that a module may start in: the program's own, and those of an installed project and its workspace.
func (f *follower) pythonRoots() []string {
	if f.roots != nil {
		return f.roots
	}
	entry := path.Dir(f.graph.Modules[0].File)
	roots := slices.Concat([]string{entry, f.Dir}, f.Search, []string{path.Dir(entry), f.Dir + "/src"})
	if file, text := f.nearest(entry, "pyproject.toml"); file != "" {
		top := path.Dir(file)
		roots = append(roots, top, top+"/src")
		if strings.Contains(text, "workspace") {
			roots = append(roots, f.workspaceRoots(top)...)
		}
	}
	for _, root := range roots {
		if !slices.Contains(f.roots, root) {
			f.roots = append(f.roots, root)
		}
	}
	return f.roots
}

// workspaceRoots gives the source folders of the members of a uv workspace.
func (f *follower) workspaceRoots(dir string) []string {
	var roots []string
	for top := range toolconfig.Upward(dir) {
		for _, pattern := range toolconfig.ReadDocument(f.fs, path.Join(top, "pyproject.toml")).Get("tool", "uv", "workspace", "members").Texts() {
			for _, member := range f.fs.Glob(path.Join(toolconfig.QuoteGlob(top), pattern)) {
				roots = append(roots, member+"/src", member)
			}
		}
	}
	return roots
}

// PythonModule gives the file that `python -m name` runs, or that holds an application such as app.main:app.
func PythonModule(fs toolconfig.FS, dir, name string) (Module, bool) {
	name, _, _ = strings.Cut(name, ":")
	name = strings.ReplaceAll(strings.TrimSuffix(name, ".py"), ".", "/")
	var files []string
	for _, root := range [...]string{"", "src/"} {
		files = append(files, root+name+".py", root+name+"/__main__.py", root+name+"/__init__.py")
	}
	file, text, found := toolconfig.FindIn(fs, dir, files...)
	return Module{file, text}, found && name != ""
}

// ConsoleScript gives the module behind a command that the nearest pyproject.toml declares.
func ConsoleScript(fs toolconfig.FS, dir, command string) (Module, bool) {
	file, text, _ := toolconfig.FindUpward(fs, dir, "pyproject.toml")
	if !strings.Contains(text, "scripts") || !strings.Contains(text, command) {
		return Module{}, false
	}
	project := toolconfig.ParseDocument(file, text)
	for _, target := range []toolconfig.Document{project.Get("project", "scripts", command), project.Get("tool", "poetry", "scripts", command)} {
		if target.Text() != "" {
			module, _ := PythonModule(fs, path.Dir(file), target.Text())
			return module, true
		}
	}
	return Module{}, false
}
