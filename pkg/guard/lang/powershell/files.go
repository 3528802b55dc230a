package powershell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

const pathParameter = "path|literalpath|filepath|pspath|lp"

func (v value) paths() []string {
	paths := v.texts()
	for i := range paths {
		paths[i] = slashed(paths[i])
	}
	return paths
}

func (r *runner) write(file string, content []value, appending bool) {
	if name, isEnvironment := environmentName(file); isEnvironment {
		r.setEnvironment(name, listOf(content).String())
	} else if file != "" && !strings.EqualFold(file, "nul") { // > $null keeps nothing
		r.process.Machine.Write(r.here(), r.here().Path(slashed(file)), streamOf(content), appending)
	}
}

// locationCmdlet follows the cmdlets that change the folder, or work out a path.
func (r *runner) locationCmdlet(name string, c call) bool {
	if !strings.HasSuffix(name, "-location") && !strings.HasSuffix(name, "-path") {
		return false
	}
	p := signature{positional: pathParameter + " childpath", valued: "stackname", switches: "leaf parent"}.bind(c)
	given := slashed(cmp.Or(p.text("path"), listOf(c.input).String()))
	switch name {
	case "push-location":
		r.pushed = &binding{name: r.dir, older: r.pushed}
		r.dir = r.here().Path(given)
	case "set-location":
		r.dir = r.here().Path(cmp.Or(given, "~"))
	case "pop-location":
		if r.pushed != nil {
			r.dir, r.pushed = r.pushed.name, r.pushed.older
		}
	case "get-location", "resolve-path", "convert-path":
		r.emit(textOf(r.here().Path(given)))
	case "join-path":
		r.emit(textOf(path.Join(append([]string{given, slashed(p.text("childpath"))}, call{arguments: p.rest}.words()...)...)))
	case "split-path":
		if p.has("leaf") {
			r.emit(textOf(path.Base(given)))
		} else {
			r.emit(textOf(path.Dir(given)))
		}
	default:
		return false
	}
	return true
}

// fileCmdlet follows the cmdlets that read and change files, and the variables of the drive env:.
func (r *runner) fileCmdlet(name string, c call) bool {
	switch name {
	case "get-content":
		p := signature{positional: pathParameter, valued: "totalcount|head|first tail|last delimiter readcount"}.bind(c)
		if !r.emitEnvironment(p.text("path")) {
			r.exec(call{}, append([]string{"cat", "--"}, pathsOf(p, c)...)...)
		}
	case "select-string":
		p := signature{positional: "pattern " + pathParameter, valued: "context", switches: "quiet notmatch"}.bind(c)
		options := "-iE"
		if p.has("quiet") {
			options += "q"
		}
		if p.has("notmatch") {
			options += "v"
		}
		r.exec(c, append([]string{"grep", options, "-e", p.named["pattern"].joined("|"), "--"}, p.named["path"].paths()...)...)
	case "get-childitem", "get-item":
		r.list(name, signature{positional: pathParameter + " filter", valued: "depth attributes", switches: "recurse"}.bind(c))
	case "set-content", "add-content", "set-item", "out-file", "tee-object", "clear-content", "export-csv":
		p := signature{positional: pathParameter + " value|inputobject", valued: "width variable delimiter", switches: "append"}.bind(c)
		for _, file := range p.named["path"].texts() {
			r.write(file, append(p.named["value"].list(), c.input...), name == "add-content" || p.has("append"))
		}
		if name == "tee-object" {
			r.emit(c.input...)
		}
	case "new-item", "new-folder":
		p := signature{positional: pathParameter, valued: "name itemtype|type value|target"}.bind(c)
		file := path.Join(slashed(p.text("path")), p.text("name"))
		if name == "new-folder" || lexicon.In("directory dir d", strings.ToLower(p.text("itemtype"))) {
			r.exec(call{}, "mkdir", "-p", "--", file)
		} else {
			r.write(file, p.named["value"].list(), false)
		}
	case "compress-archive", "expand-archive":
		p := signature{positional: pathParameter + " destinationpath", valued: "compressionlevel"}.bind(c)
		if destination := cmp.Or(slashed(p.text("destinationpath")), "."); name == "expand-archive" {
			r.exec(call{}, "unzip", "-d", destination, slashed(p.text("path")))
		} else {
			r.write(destination, []value{unknown()}, false)
		}
	case "remove-item":
		r.remove(c)
	case "copy-item", "move-item", "rename-item":
		r.transfer(name, c)
	default:
		return false
	}
	return true
}

// pathsOf gives the paths that a cmdlet is given, or else those that are piped to it.
func pathsOf(p parameters, c call) []string {
	if given, isGiven := p.named["path"]; isGiven {
		return given.paths()
	}
	return listOf(flattened(c.input)).paths()
}

// emitEnvironment outputs a variable that is named as env:NAME, and reports whether the path is of that kind.
func (r *runner) emitEnvironment(file string) bool {
	name, isEnvironment := environmentName(file)
	if isEnvironment && (name == "" || strings.Contains(name, "*")) {
		r.exec(call{}, "printenv")
	} else if isEnvironment {
		r.emit(value{}.with("name", textOf(name)).with("value", r.getEnvironment(name)))
	}
	return isEnvironment
}

// list outputs the files that match. A folder stands for all that lies deeper in it, which is enough to tell what a later command changes.
func (r *runner) list(name string, p parameters) {
	if r.emitEnvironment(p.text("path")) {
		return
	}
	paths := p.named["path"].paths()
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, given := range paths {
		pattern := r.here().Path(given)
		isFolder := p.has("filter") || path.Ext(strings.TrimPrefix(path.Base(pattern), ".")) == ""
		if name == "get-childitem" && isFolder && !strings.Contains(path.Base(pattern), "*") {
			pattern = path.Join(pattern, cmp.Or(p.text("filter"), "*"))
		}
		files := r.process.Machine.Glob(pattern)
		if len(files) == 0 || len(files) > maxRounds { // on another machine nothing is seen
			files = []string{pattern}
		}
		r.emit(textsOf(files).items...)
	}
}

func (r *runner) remove(c call) {
	p := signature{positional: pathParameter, valued: "filter"}.bind(c)
	var files []string
	for _, file := range append(pathsOf(p, c), call{arguments: p.rest}.words()...) {
		if name, isEnvironment := environmentName(file); isEnvironment {
			r.setEnvironment(name, "")
		} else if !strings.HasPrefix(file, "-") {
			files = append(files, file)
		}
	}
	if len(files) > 0 {
		r.exec(call{}, append([]string{"rm", "-r", "--"}, files...)...)
	}
}

func (r *runner) transfer(name string, c call) {
	parameters := signature{positional: pathParameter + " destination|newname", valued: "filter tosession fromsession"}
	if c.isPiped {
		parameters.positional = "destination|newname"
	}
	p := parameters.bind(c)
	sources, destination := pathsOf(p, c), cmp.Or(slashed(p.text("destination")), ".")
	switch {
	case len(sources) == 0:
	case p.has("tosession"):
		r.exec(call{}, slices.Concat([]string{"scp", "-r"}, sources, []string{p.text("tosession") + ":" + destination})...)
	case p.has("fromsession"):
		r.exec(call{}, "scp", "-r", p.text("fromsession")+":"+sources[0], destination)
	case name == "copy-item":
		r.exec(call{}, slices.Concat([]string{"cp", "-r", "--"}, sources, []string{destination})...)
	case name == "rename-item":
		r.exec(call{}, "mv", "--", sources[0], path.Join(path.Dir(sources[0]), path.Base(destination)))
	default:
		r.exec(call{}, slices.Concat([]string{"mv", "--"}, sources, []string{destination})...)
	}
}
