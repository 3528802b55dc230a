package imports

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/toolconfig"
)

func (f *follower) scanRuby(module Module) {
	text, dir := module.Text, path.Dir(module.File)
	for _, keyword := range [...]string{"require", "require_relative"} {
		for at := range occurrences(text, keyword) {
			line := lineAfter(text, at)
			name := strings.TrimSuffix(firstQuoted(line), ".rb")
			switch {
			case strings.HasSuffix(lineBefore(text, at), "Bundler."):
				f.useGems(dir)
			case at > 0 && text[at-1] == '.':
			case strings.HasSuffix(name, "config/environment") || name == "rails_helper":
				f.usePackage("rails")
			case name == "" || strings.Contains(name, "#{"):
				f.graph.IsPartial = f.graph.IsPartial || lineBefore(text, at) == "" || strings.Contains(line, "}")
			case keyword == "require" && code.IsListed(name):
				f.usePackage(name)
			default:
				f.requireRuby(dir, name, keyword == "require_relative" || strings.HasPrefix(name, "."))
			}
		}
	}
	f.useBuiltIns(text, "Net::HTTP=net/http|system(=open3|Dotenv.=dotenv")
}

func (f *follower) requireRuby(dir, name string, isOwn bool) {
	f.later(dir+" "+name, name, func() {
		folders := append([]string{dir, f.Dir, f.Dir + "/lib", f.Dir + "/spec", f.Dir + "/test", path.Dir(dir)}, f.Search...)
		if slices.ContainsFunc(folders, func(folder string) bool { return f.open(path.Join(folder, name+".rb")) }) {
			return
		}
		if isOwn {
			f.graph.IsPartial = true
		} else {
			f.usePackage(name)
		}
	})
}

// useGems notes all of the Gemfile, which Bundler.require loads.
func (f *follower) useGems(dir string) {
	_, gemfile := f.nearest(dir, "Gemfile")
	for at := range occurrences(gemfile, "gem") {
		f.usePackage(firstQuoted(lineAfter(gemfile, at)))
	}
}

func (f *follower) scanPHP(module Module) {
	text, dir := module.Text, path.Dir(module.File)
	for _, keyword := range [...]string{"require", "require_once", "include", "include_once"} {
		for at := range occurrences(text, keyword) {
			switch name := firstQuoted(lineAfter(text, at)); {
			case strings.HasSuffix(name, "autoload.php"):
			case strings.HasSuffix(name, "bootstrap/app.php"):
				f.usePackage("laravel")
			case strings.HasSuffix(name, ".php"):
				f.later(dir+" "+name, name, func() {
					f.mustHave(f.open(path.Join(dir, name), path.Join(path.Dir(dir), name), path.Join(f.Dir, name)))
				})
			case lineBefore(text, at) == "":
				f.graph.IsPartial = true
			}
		}
	}
	for _, keyword := range [...]string{"use", "new", "extends"} {
		for at := range occurrences(text, keyword) {
			f.useClass(dir, leadingName(text[at+len(keyword):], `\`))
		}
	}
	for at := range occurrences(text, "::") {
		before := lineBefore(text, at)
		f.useClass(dir, before[strings.LastIndexFunc(before, func(r rune) bool { return r != '\\' && !isNameByte(byte(r)) })+1:])
	}
	f.useBuiltIns(text, "mysqli=mysqli|mysqli_connect=mysqli|pg_connect=PDO|curl_init=GuzzleHttp|shell_exec=Process|parse_ini_file=Dotenv")
}

// useClass looks for a class where Composer's PSR-4 rules put it, or for one without a namespace beside the file that names it.
func (f *follower) useClass(dir, class string) {
	class = strings.Trim(class, `\`)
	switch {
	case class == "" || class[0] < 'A' || class[0] > 'Z':
	case code.IsListed(class):
		f.usePackage(class)
	case !strings.Contains(class, `\`):
		f.later(dir+" "+class, class, func() { f.open(path.Join(dir, class+".php")) })
	default:
		f.later(class, class, func() {
			for prefix, folders := range f.autoloaded() {
				if rest, matches := strings.CutPrefix(class, prefix); matches {
					file := strings.ReplaceAll(rest, `\`, "/") + ".php"
					f.mustHave(slices.ContainsFunc(folders, func(folder string) bool { return f.open(path.Join(folder, file)) }))
					return
				}
			}
			f.usePackage(class)
		})
	}
}

func (f *follower) autoloaded() map[string][]string {
	if f.psr4 == nil {
		f.psr4 = map[string][]string{}
		file, text := f.nearest(path.Dir(f.graph.Modules[0].File), "composer.json")
		composer := toolconfig.ParseDocument(file, text)
		for _, section := range [...]string{"autoload", "autoload-dev"} {
			for prefix, folders := range composer.Get(section, "psr-4").Entries() {
				for _, folder := range folders.Texts() {
					f.psr4[prefix] = append(f.psr4[prefix], path.Join(path.Dir(file), folder))
				}
			}
		}
	}
	return f.psr4
}
