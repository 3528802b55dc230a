package imports

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

// GoFiles gives the files of the package in a folder.
func GoFiles(fs toolconfig.FS, dir string, withTests bool) []string {
	var files []string
	for _, file := range fs.Glob(toolconfig.QuoteGlob(dir) + "/*.go") {
		if withTests || !strings.HasSuffix(file, "_test.go") {
			files = append(files, file)
		}
	}
	return files
}

func (f *follower) scanGo(module Module) {
	for at := range occurrences(module.Text, "import") {
		list := module.Text[at+len("import"):]
		if before := lineBefore(module.Text, at); before != "" && !strings.HasSuffix(strings.TrimSpace(before), ";") {
			continue
		} else if strings.HasPrefix(strings.TrimSpace(lineAfter(list, 0)), "(") {
			list, _, _ = strings.Cut(list, ")")
		} else {
			list = lineAfter(list, 0)
		}
		for i, name := range strings.Split(list, `"`) {
			if i%2 == 1 {
				f.importGo(path.Dir(module.File), name)
			}
		}
	}
}

func (f *follower) importGo(dir, name string) {
	for prefix, folder := range f.goFolders(dir) {
		if rest, matches := strings.CutPrefix(name+"/", prefix+"/"); matches {
			f.later(name, rest, func() {
				f.lookups += listingCost
				files := GoFiles(f.fs, path.Join(folder, rest), false)
				f.mustHave(len(files) > 0)
				f.openAll(files)
			})
			return
		}
	}
	f.usePackage(name)
}

// goFolders gives the folder of each module of the project. It reads go.mod with its local replacements, and the other modules of a go.work.
func (f *follower) goFolders(dir string) map[string]string {
	if f.goModules != nil {
		return f.goModules
	}
	folders := map[string]string{}
	add := func(file, text string) {
		for line := range strings.Lines(text) {
			words := strings.Fields(strings.TrimPrefix(line, "replace "))
			if len(words) == 2 && words[0] == "module" {
				folders[strings.Trim(words[1], `"`)] = path.Dir(file)
			} else if strings.Contains(line, "=> .") {
				folders[words[0]] = path.Join(path.Dir(file), words[len(words)-1])
			}
		}
	}
	add(f.nearest(dir, "go.mod"))
	work, text := f.nearest(dir, "go.work")
	for word := range strings.FieldsSeq(text) {
		if file := path.Join(path.Dir(work), word, "go.mod"); strings.HasPrefix(word, ".") {
			text, _ := f.read(file)
			add(file, text)
		}
	}
	f.goModules = folders
	return folders
}

// scanRust follows `mod name;`, and takes a crate to be used where its name stands before ::.
func (f *follower) scanRust(module Module) {
	text, dir := module.Text, path.Dir(module.File)
	for at := range occurrences(text, "mod") {
		if name := leadingName(text[at+len("mod"):], ""); strings.HasPrefix(text[at:], "mod "+name+";") {
			inner := strings.TrimSuffix(module.File, ".rs")
			f.later(inner+" "+name, name, func() {
				found := f.open(dir+"/"+name+".rs", dir+"/"+name+"/mod.rs", inner+"/"+name+".rs", inner+"/"+name+"/mod.rs")
				f.mustHave(found)
			})
		}
	}
	for name, folder := range f.crates(dir) {
		switch {
		case !containsWord(text, name+"::") && !containsWord(text, "use "+name) && !containsWord(text, "crate "+name):
		case folder == "":
			f.usePackage(name)
		default:
			f.later(folder, name, func() { f.open(folder + "/src/lib.rs") })
		}
	}
	f.useBuiltIns(text, "TcpStream=std::net|Command::new=std::process")
}

// crates gives what a folder's Cargo.toml depends on, and the package's own library: each with its folder, if it is the project's.
func (f *follower) crates(dir string) map[string]string {
	file, text := f.nearest(dir, "Cargo.toml")
	if crates, isRead := f.cargo[file]; isRead {
		return crates
	}
	manifest, top := toolconfig.ParseDocument(file, text), path.Dir(file)
	crates := map[string]string{}
	add := func(name, folder string) { crates[strings.ReplaceAll(name, "-", "_")] = folder }
	add(cmp.Or(manifest.Get("lib", "name").Text(), manifest.Get("package", "name").Text()), top)
	var shared toolconfig.Document
	sharedFile := file
	if strings.Contains(text, "workspace") {
		if shared = manifest; !manifest.Get("workspace").Exists() {
			sharedFile, text = f.nearest(path.Dir(top), "Cargo.toml")
			shared = toolconfig.ParseDocument(sharedFile, text)
		}
	}
	for _, section := range [...]string{"dependencies", "dev-dependencies"} {
		for name, settings := range manifest.Get(section).Entries() {
			add(name, "")
			if folder := settings.Get("path").Text(); folder != "" {
				add(name, path.Join(top, folder))
			} else if folder := shared.Get("workspace", "dependencies", name, "path").Text(); folder != "" {
				add(name, path.Join(path.Dir(sharedFile), folder))
			}
		}
	}
	delete(crates, "")
	if f.cargo == nil {
		f.cargo = map[string]map[string]string{}
	}
	f.cargo[file] = crates
	return crates
}

// scanManaged reads Java and .NET, in which a file names no other: a build file stands for all the sources below it.
func (f *follower) scanManaged(module Module) {
	text, dir := module.Text, path.Dir(module.File)
	switch path.Ext(module.File) {
	case ".csproj", ".fsproj", ".vbproj":
		for at := range occurrences(text, "Include=") {
			if name := strings.ReplaceAll(firstQuoted(lineAfter(text, at)), `\`, "/"); strings.HasSuffix(name, "proj") {
				f.openAll([]string{path.Join(dir, name)})
			} else if strings.HasSuffix(lineBefore(text, at), "PackageReference ") {
				f.usePackage(name)
			}
		}
		f.openBelow(dir, ".cs .fs .vb")
	case ".xml", ".gradle", ".kts", ".sbt":
		f.useBuiltIns(strings.ToLower(text), javaLibraries)
		f.graph.IsPartial = f.graph.IsPartial || strings.Contains(text, "project(") || strings.Contains(text, "<module>")
		f.openBelow(dir+"/src/main", ".java .kt .scala .groovy")
	default:
		for _, keyword := range [...]string{"import", "using"} {
			for at := range occurrences(text, keyword) {
				if name := leadingName(text[at+len(keyword):], "."); lineBefore(text, at) == "" && ClientOf(f.Language, name)&^Unlisted != 0 {
					f.usePackage(name)
				}
			}
		}
		f.useBuiltIns(text, "HttpClient=System.Net.Http|Dotenv=dotenv|DotNetEnv=dotenv|DotEnv=dotenv")
	}
}

// javaLibraries are the words of a build file that bring in a client, each with a package that stands for its kind.
const javaLibraries = "jdbc=java.sql|jpa=java.sql|postgresql=java.sql|mysql=java.sql|mariadb=java.sql|hibernate=java.sql|r2dbc=java.sql|" +
	"flyway=java.sql|liquibase=java.sql|mongodb=com.mongodb|redis=redis.clients|awssdk=software.amazon|dotenv=dotenv"

func (f *follower) openBelow(dir, extensions string) {
	f.later(dir, "", func() {
		files, isWhole := Below(f.fs, dir, func(file string) bool { return lexicon.In(extensions, path.Ext(file)) })
		f.mustHave(isWhole)
		f.openAll(files)
	})
}
