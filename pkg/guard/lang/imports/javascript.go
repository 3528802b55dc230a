package imports

import (
	"path"
	"strings"

	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lexicon"
)

func (f *follower) scanJavaScript(module Module) {
	text, dir := module.Text, path.Dir(module.File)
	if path.Ext(module.File) == ".prisma" {
		return
	}
	for at := range occurrences(text, "from") {
		if name, _, isQuoted := quotedAtStart(text[at+len("from"):]); isQuoted && importsValues(text[max(at-maxImportList, 0):at]) {
			f.importJavaScript(dir, name)
		}
	}
	for _, keyword := range [...]string{"import", "require"} {
		for at := range occurrences(text, keyword) {
			argument, isCall := strings.CutPrefix(text[at+len(keyword):], "(")
			switch name, rest, isQuoted := quotedAtStart(argument); {
			case at > 0 && text[at-1] == '.', strings.HasSuffix(lineBefore(text, at), "typeof "):
			case isCall && (!isQuoted || strings.Contains(name, "${") || strings.HasPrefix(strings.TrimSpace(rest), "+")):
				f.graph.IsPartial = f.graph.IsPartial || !strings.Contains(lineAfter(text, at), ".json")
			case isCall || isQuoted && keyword == "import" && lineBefore(text, at) == "":
				f.importJavaScript(dir, name)
			}
		}
	}
	f.useBuiltIns(text, "fetch(=fetch|Bun.sql=bun:sql|Bun.SQL=bun:sql|Bun.redis=bun:sql|Bun.s3=bun:s3|Bun.spawn=child_process|Bun.$=child_process|"+
		"Deno.Command=child_process|Deno.connect=net|loadEnvFile=dotenv|loadEnv=dotenv")
	if f.noted["package bun"] {
		f.useBuiltIns(text, "sql=bun:sql|SQL=bun:sql|redis=bun:sql|s3=bun:s3")
	}
	if containsWord(text, "PrismaClient") && f.once("prisma schema") {
		f.usePackage("@prisma/client")
		schema, _ := f.nearest(dir, "prisma/schema.prisma", "schema.prisma", "prisma/schema/schema.prisma")
		if !f.open(schema) { // it names the variable, which is nearly always the one that `prisma init` writes
			f.usePackage("prisma/init")
		}
	}
}

// maxImportList is how far before `from` its `import` is looked for.
const maxImportList = 4 << 10

// importsValues reports whether a text ends inside an import or export, other than one of types, which is gone when the code runs.
func importsValues(before string) bool {
	start := max(strings.LastIndex(before, "import"), strings.LastIndex(before, "export"))
	if start < 0 {
		return false
	}
	list := before[start+len("import"):]
	return !strings.HasPrefix(list, " type ") && !strings.ContainsAny(list, ";=(`")
}

// assets are the kinds of imported file that hold no code.
const assets lexicon.Set = ".json .css .scss .less .svg .png .jpg .gif .webp .md .mdx .txt .html .sql .yaml .yml .toml .wasm .node .graphql .gql"

func (f *follower) importJavaScript(dir, name string) {
	name, _, _ = strings.Cut(name, "?")
	switch isRelative := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/"); {
	case name == "" || strings.Contains(name, "/") && assets.Has(path.Ext(name)):
	case isGeneratedPrisma(name):
		f.usePackage("@prisma/client")
	case isRelative:
		file := path.Join(dir, name)
		if path.IsAbs(name) {
			file = name
		}
		f.later(file, name, func() { f.mustHave(f.openJavaScript(file)) })
	case strings.Contains(name, ":"): // node:fs, npm:pg@8, jsr:@std/fs, or a URL
		f.usePackage(registryName(name))
	case !strings.HasPrefix(name, "@/") && code.IsListed(name):
		f.usePackage(name)
	default:
		project := f.nodeProject(dir)
		if project.mayOwn(name) {
			f.later(project.dir+" "+name, name, func() { f.resolveBare(project, name) })
		} else {
			f.usePackage(name)
		}
	}
}

func isGeneratedPrisma(name string) bool {
	return strings.Contains(name, "generated/prisma") || strings.Contains(name, "prisma/generated") || strings.Contains(name, ".prisma/client")
}

// registryName gives the package in one of Node's or Deno's specifiers, without its version.
func registryName(specifier string) string {
	scheme, name, _ := strings.Cut(specifier, ":")
	switch scheme {
	case "node", "npm", "jsr":
	case "http", "https":
		_, name, _ = strings.Cut(strings.TrimPrefix(name, "//"), "/")
		name = strings.Replace(strings.TrimPrefix(name, "x/"), "std", "@std", 1)
	default:
		return specifier
	}
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		_, inside, _ := strings.Cut(name[at:], "/")
		name = path.Join(name[:at], inside)
	}
	return name
}

// openJavaScript adds the file that a path stands for: with an extension, as TypeScript where it says .js, or as a folder's index.
func (f *follower) openJavaScript(file string) bool {
	switch extension := path.Ext(file); extension {
	case ".js", ".mjs", ".cjs", ".jsx":
		stem := strings.TrimSuffix(file, extension)
		return f.open(file, stem+strings.Replace(extension, "j", "t", 1), stem+".tsx")
	case ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro":
		if f.open(file) {
			return true
		}
	}
	return f.open(file+".ts", file+".js", file+"/index.ts", file+"/index.js", file+".tsx", file+".mjs", file+".cjs", file+".jsx", file+".mts",
		file+"/index.tsx", file+"/index.mjs") || f.exists(file+".json") || f.exists(file+".d.ts")
}

func (f *follower) exists(file string) bool {
	_, exists := f.read(file)
	return exists
}
