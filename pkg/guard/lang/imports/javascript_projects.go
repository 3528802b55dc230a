package imports

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/toolconfig"
)

// nodeProjects holds what has been read of a repository's packages.
type nodeProjects struct {
	byFolder   map[string]*nodeProject
	workspaces []recipe.Workspace
	isListed   bool
}

// nodeProject is a package.json with the tsconfig.json beside it.
type nodeProject struct {
	dir, manifest string
	aliases       []alias
	baseURL       string
	hasAliases    bool
}

// alias maps the names that match a pattern, which may hold one *, to a path.
type alias struct{ pattern, target string }

func (a alias) apply(name string) (string, bool) {
	before, after, isWild := strings.Cut(a.pattern, "*")
	if !isWild { // an import map's folder ends in a slash
		rest, matches := strings.CutPrefix(name, a.pattern)
		return path.Join(a.target, rest), matches && (rest == "" || strings.HasSuffix(a.pattern, "/"))
	}
	middle, hasStart := strings.CutPrefix(name, before)
	middle, hasEnd := strings.CutSuffix(middle, after)
	return strings.Replace(a.target, "*", middle, 1), hasStart && hasEnd
}

func (f *follower) nodeProject(dir string) *nodeProject {
	if project := f.node.byFolder[dir]; project != nil {
		return project
	}
	if f.node.byFolder == nil {
		f.node.byFolder = map[string]*nodeProject{}
	}
	manifest, exists := f.read(path.Join(dir, "package.json"))
	project := &nodeProject{dir: dir, manifest: manifest}
	// Without any package.json, the folder that the program runs in stands for the project.
	if !exists && path.Dir(dir) != dir {
		if above := f.nodeProject(path.Dir(dir)); above.manifest != "" || strings.HasPrefix(above.dir, f.Dir) || dir != f.Dir {
			project = above
		}
	}
	f.node.byFolder[dir] = project
	return project
}

// splitPackage parts @acme/db/schema into the package and the path inside it.
func splitPackage(name string) (pkg, inside string) {
	pkg, inside, _ = strings.Cut(name, "/")
	if strings.HasPrefix(name, "@") {
		var second string
		second, inside, _ = strings.Cut(inside, "/")
		pkg += "/" + second
	}
	return pkg, inside
}

func (p *nodeProject) version(pkg string) string {
	key := gjson.Escape(pkg)
	return cmp.Or(gjson.Get(p.manifest, "dependencies."+key).Str, gjson.Get(p.manifest, "devDependencies."+key).Str)
}

// mayOwn reports whether a name may be an alias or a workspace, which one that is installed by its version seldom is.
func (p *nodeProject) mayOwn(name string) bool {
	pkg, _ := splitPackage(name)
	version := strings.TrimLeft(p.version(pkg), "^~>=")
	isInstalled := version != "" && (version[0] >= '0' && version[0] <= '9' || strings.HasPrefix(version, "catalog:"))
	scope, _, _ := strings.Cut(pkg, "/")
	return !isInstalled || version == "0.0.0" || version == "1.0.0" || strings.HasPrefix(gjson.Get(p.manifest, "name").Str, scope+"/")
}

// resolveBare looks for a name that is no path: among the aliases, then among the workspaces.
func (f *follower) resolveBare(project *nodeProject, name string) {
	f.readAliases(project)
	for _, a := range project.aliases {
		if file, matches := a.apply(name); matches && f.openJavaScript(file) {
			return
		}
	}
	first, rest, _ := strings.Cut(name, "/")
	switch {
	case first == "@" || first == "~" || first == "~~" || first == "#" || first == "$lib": // as frameworks set them up
		for _, folder := range [...]string{"src", "", "app", "src/lib"} {
			if f.openJavaScript(path.Join(project.dir, folder, rest)) {
				return
			}
		}
		f.graph.IsPartial = true
	case project.baseURL != "" && f.openJavaScript(path.Join(project.baseURL, name)), f.openWorkspace(project, name):
	case strings.HasPrefix(name, "#") || strings.HasPrefix(name, "~"):
		f.graph.IsPartial = true
	default:
		f.usePackage(name)
	}
}

func (f *follower) readAliases(project *nodeProject) {
	if project.hasAliases {
		return
	}
	project.hasAliases = true
	for pattern, target := range gjson.Get(project.manifest, "imports").Map() {
		project.aliases = append(project.aliases, alias{pattern, path.Join(project.dir, exportedPath(target))})
	}
	file, text := f.nearest(project.dir, "tsconfig.json", "jsconfig.json", "deno.json", "deno.jsonc")
	// A configuration takes the paths of the one that it extends only if it has none itself.
	for depth, hasPaths := 0, false; text != "" && !hasPaths && depth < maxExtends; depth++ {
		config, dir := toolconfig.ParseDocument(file, text), path.Dir(file)
		for pattern, target := range config.Get("imports").Entries() {
			project.aliases = append(project.aliases, alias{pattern, path.Join(dir, target.Text())})
		}
		if base := config.Get("compilerOptions", "baseUrl"); base.Exists() && project.baseURL == "" {
			project.baseURL = path.Join(dir, base.Text())
		}
		for pattern, targets := range config.Get("compilerOptions", "paths").Entries() {
			for _, target := range targets.Texts() {
				project.aliases, hasPaths = append(project.aliases, alias{pattern, path.Join(cmp.Or(project.baseURL, dir), target)}), true
			}
		}
		text = ""
		for _, extended := range config.Get("extends").Texts() {
			if strings.HasPrefix(extended, ".") {
				file = path.Join(dir, strings.TrimSuffix(extended, ".json")+".json")
				text, _ = f.read(file)
			}
		}
	}
}

const maxExtends = 4

// exportedPath picks among the conditions of an entry in `exports` or `imports`.
func exportedPath(entry gjson.Result) string {
	for _, condition := range [...]string{"source", "bun", "node", "import", "default", "require", "0", "types"} {
		if inner := entry.Get(condition); entry.Type == gjson.JSON && inner.Exists() {
			return exportedPath(inner)
		}
	}
	return entry.Str
}

// openWorkspace adds the entry of one of the repository's own packages, and reports whether the name is one.
func (f *follower) openWorkspace(project *nodeProject, name string) bool {
	pkg, inside := splitPackage(name)
	dir := f.workspaceDir(project, pkg)
	if dir == "" {
		return false
	}
	manifest, entry := f.nodeProject(dir).manifest, inside
	if exports := gjson.Get(manifest, "exports"); inside == "" {
		entry = cmp.Or(exportedPath(exports.Get(`\.`)), exportedPath(exports), gjson.Get(manifest, "main").Str)
	} else {
		for pattern, target := range exports.Map() {
			file, matches := alias{pattern, exportedPath(target)}.apply("./" + inside)
			if matches && (entry == inside || !strings.Contains(pattern, "*")) {
				entry = file
			}
		}
	}
	// What is built is missing, or bundled; its source says the same.
	source := strings.NewReplacer("dist/", "src/", "build/", "src/", ".d.ts", "").Replace(entry)
	if !f.openJavaScript(path.Join(dir, source)) && !f.openJavaScript(path.Join(dir, entry)) && !f.openJavaScript(path.Join(dir, "src", inside)) {
		f.graph.IsPartial = true
	}
	return true
}

func (f *follower) workspaceDir(project *nodeProject, pkg string) string {
	if kind, folder, _ := strings.Cut(project.version(pkg), ":"); kind == "file" || kind == "link" {
		return path.Join(project.dir, folder)
	}
	// Most lie where their name says, which saves reading every package.json.
	for _, dir := range [...]string{".", "../" + path.Base(pkg), "packages/" + path.Base(pkg), "../../packages/" + path.Base(pkg)} {
		if manifest, _ := f.read(path.Join(project.dir, dir, "package.json")); gjson.Get(manifest, "name").Str == pkg {
			return path.Join(project.dir, dir)
		}
	}
	if !f.node.isListed {
		f.node.workspaces, f.node.isListed = recipe.Workspaces(f.fs, project.dir), true
		f.lookups += 2 * len(f.node.workspaces)
	}
	for _, workspace := range f.node.workspaces {
		if workspace.Name == pkg {
			return workspace.Dir
		}
	}
	return ""
}
