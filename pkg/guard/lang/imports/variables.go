package imports

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// implicitVariables lists the variables that packages read by themselves.
var implicitVariables = [...]struct{ packages, variables lexicon.Set }{
	{"prisma/init dj_database_url environ bun:sql active_record rails flask_sqlalchemy", "DATABASE_URL"},
	{"@vercel/postgres bun:sql", "POSTGRES_URL"},
	{"pg postgres psycopg asyncpg github.com/jackc/ github.com/lib/pq sqlx Npgsql", "PGHOST"},
	{"bun:sql redis sidekiq", "REDIS_URL"},
	{"@upstash/redis", "UPSTASH_REDIS_REST_URL"},
	{"@vercel/kv", "KV_REST_API_URL"},
}

// Names reports whether the program, or a package that it uses, reads a variable.
func (g *Graph) Names(variable string) bool {
	for _, row := range implicitVariables {
		if row.variables.Has(variable) && g.Uses(row.packages) {
			return true
		}
	}
	return slices.ContainsFunc(g.Modules, func(module Module) bool { return module.Names(variable) })
}

// Names reports whether a file holds a variable's name, as it is or as the field that a settings library fills from it.
func (m Module) Names(variable string) bool {
	if containsWord(m.Text, variable) {
		return true
	}
	if !IsSettingsName(m.File[max(len(m.File)-maxNameTail, 0):]) && !strings.Contains(m.Text, "Settings") && !strings.Contains(m.Text, "viper") {
		return false
	}
	// APP_DATABASE__URL may fill the field url of the section database, where the settings have the prefix APP_.
	field := strings.ToLower(variable)
	if prefix, rest, _ := strings.Cut(variable, "_"); containsWord(m.Text, `"`+prefix) || containsWord(m.Text, `"`+prefix+`_"`) ||
		containsWord(m.Text, "'"+prefix+"_'") {
		field = strings.ToLower(strings.TrimLeft(rest, "_"))
	}
	parts := strings.Split(field, "__")
	return path.Ext(m.File) != ".ts" && path.Ext(m.File) != ".js" && strings.Contains(variable, "_") &&
		!slices.ContainsFunc(parts, func(part string) bool {
			return !containsWord(m.Text, part) && !containsWord(m.Text, strings.ToUpper(part))
		})
}

// maxNameTail is how much of the end of a path counts as the file's name: enough for config/index.ts.
const maxNameTail = 24

// Contains reports whether one of some words stands in the program's code.
func (g *Graph) Contains(words ...string) bool {
	return slices.ContainsFunc(g.Modules, func(module Module) bool { return slices.ContainsFunc(words, module.Contains) })
}

// Contains reports whether a word stands in the file, outside its comments.
func (m Module) Contains(word string) bool { return containsWord(m.Text, word) }

// loaders are the packages that read .env without being told its name.
const loaders lexicon.Set = `dotenv @dotenvx @std/dotenv @next/env @nestjs/config @prisma/client @adonisjs @medusajs @strapi payload varlock
	decouple environ dynaconf Dotenv Symfony\Component\Dotenv github.com/joho/godotenv github.com/subosito/gotenv DotNetEnv`

// LoadsDotenv reports whether the program imports something that reads .env.
func (g *Graph) LoadsDotenv() bool { return g.Uses(loaders) }

// NamedFile is a file that the code spells out.
type NamedFile struct {
	// Name is as written, up to the first part that is filled in at run time. IsTemplate says that there is such a part.
	Name       string
	IsTemplate bool
	// In is the module that names it, and Line the line that does.
	In, Line string
}

// DotenvFiles gives the files of variables that the code names, in the order in which it does.
func (g *Graph) DotenvFiles() []NamedFile {
	return slices.DeleteFunc(g.filesWith(".env"), func(file NamedFile) bool {
		name := path.Base(file.Name)
		return !strings.HasPrefix(name, ".env") && !strings.HasSuffix(name, ".env") || strings.HasSuffix(name, "process.env") ||
			lexicon.In(".example .sample .template .dist", path.Ext(name)) || strings.HasPrefix(name, ".envrc")
	})
}

// SettingsFiles gives the files of settings and the key files that the code names.
func (g *Graph) SettingsFiles() []NamedFile {
	var files []NamedFile
	for _, extension := range [...]string{".json", ".yaml", ".yml", ".toml"} {
		files = append(files, g.filesWith(extension)...)
	}
	return slices.DeleteFunc(files, func(file NamedFile) bool {
		name := strings.ToLower(path.Base(file.Name))
		return file.IsTemplate || !IsSettingsName(name) && !strings.Contains(name, "account") && !strings.Contains(name, "key")
	})
}

// Paths gives the strings in the file that may be paths, at most maxPaths of them.
func (m Module) Paths() []string {
	var paths []string
	for _, quote := range [...]string{`"`, "'"} {
		for line := range strings.Lines(m.Text) {
			for i, text := range strings.Split(line, quote) {
				if i%2 == 1 && text != "" && leadingName(text, "./-~") == text && len(paths) < maxPaths && !isComment(strings.TrimSpace(line)) {
					paths = append(paths, text)
				}
			}
		}
	}
	return paths
}

const maxPaths = 256

// maxNamedFiles bounds the files of one kind that are taken from a program.
const maxNamedFiles = 16

// filesWith gives the strings without spaces that hold a part of a file's name.
func (g *Graph) filesWith(part string) []NamedFile {
	isPathByte := func(c byte) bool { return isNameByte(c) || strings.IndexByte("./-~", c) >= 0 }
	var files []NamedFile
	for _, module := range g.Modules {
		text := module.Text
		for at := range occurrences(text, part) {
			start, end := at, at
			for start > max(at-maxLookBack, 1) && isPathByte(text[start-1]) {
				start--
			}
			for end < min(at+maxLookBack, len(text)-1) && isPathByte(text[end]) {
				end++
			}
			isQuoted := start > 0 && strings.IndexByte("'\"`}", text[start-1]) >= 0 && strings.IndexByte("'\"`${#%", text[end]) >= 0
			if name := text[start:end]; isQuoted && len(files) < maxNamedFiles {
				files = append(files, NamedFile{name, strings.HasSuffix(name, "."), module.File, lineBefore(text, start) + lineAfter(text, start)})
			}
		}
	}
	return files
}
