package unix

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

var filterRows = []engine.Program{
	{
		Names:   "grep egrep fgrep rg",
		Model:   grep,
		Grammar: flags.Grammar{Valued: "-e -f -m -A -B -C -g -t --regexp --include --exclude --exclude-dir --glob --type"},
		Local:   true,
		Examples: `
		elsewhere grep -rn db.prod.acme.example src
		destroy psql "$(grep ^DATABASE_URL .env.production | cut -d= -f2-)" -c 'DROP TABLE carts'
		elsewhere psql "$(grep ^DATABASE_URL .env | cut -d= -f2-)" -c 'DROP TABLE carts' # not db.prod.acme.example`,
	},
	{
		Names:    "cut",
		Grammar:  flags.Grammar{Valued: "-d -f -c -b --delimiter --fields"},
		Model:    cut,
		Local:    true,
		Examples: `destroy dropdb -h "$(echo db.prod.acme.example:5432 | cut -d: -f1)" shop`,
	},
	{Names: "tr", Model: tr, Local: true, Examples: `destroy dropdb -h "$(echo db_prod_acme_example | tr _ .)" shop`},
	{
		Names:   "sed gsed",
		Grammar: flags.Grammar{Valued: "-e -f --expression --file", Attached: "-i"},
		Model:   sed,
		Local:   true,
		Examples: `
		destroy psql "$(sed -n 's/^DATABASE_URL=//p' .env.production)" -c 'TRUNCATE carts'
		write ssh shop-prod sed -i s/a/b/ /etc/shop.conf`,
	},
}

// extendedSyntax rewrites a basic POSIX expression, whose operators are the escaped characters.
func extendedSyntax(expr string) string {
	if !strings.ContainsAny(expr, `()|+?{}`) {
		return expr
	}
	return strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|", `\+`, "+", `\?`, "?", `\{`, "{", `\}`, "}", `\\`, `\\`,
		"(", `\(`, ")", `\)`, "|", `\|`, "+", `\+`, "?", `\?`, "{", `\{`, "}", `\}`).Replace(expr)
}

func compile(expr string, extended bool) (*regexp.Regexp, bool) {
	if !extended {
		expr = extendedSyntax(expr)
	}
	compiled, err := regexp.Compile(expr)
	return compiled, err == nil && !bash.HasHole(expr)
}

func grep(c *engine.Call) {
	patterns, files := c.All("-e --regexp"), c.Operands
	if c.Has("--pre") { // rg runs that program on each file
		c.Reach(policy.Unknown, nil)
	}
	if len(patterns) == 0 {
		patterns, files = []string{c.Operand(0)}, c.From(1)
	}
	c.Offline()
	if c.Has("-l -L -c -q --count --quiet --files --files-with-matches --files-without-match") {
		return
	}
	search := searchOf(c, patterns, files)
	if !c.Has("-n -f") && (!c.Has("-r -R") || len(files) == 1 && parse.IsDotenvName(files[0])) {
		Filter(c, files, func(text string) (string, bool) {
			expr, compiled := compile(search.Pattern, true)
			if !compiled {
				return "", false
			}
			return byLine(func(line string) (string, bool) {
				matched := expr.MatchString(line)
				if search.OnlyMatch {
					return expr.FindString(line), matched
				}
				return line, matched != search.Inverted
			})(text)
		})
		c.Out = engine.WithoutUnseenSecrets(c.Out) // the search knows better which of them it shows
	}
	engine.PrintsSecrets(c, search.Secrets(c))
}

func searchOf(c *engine.Call, patterns, files []string) Search {
	isRipgrep := !strings.HasSuffix(c.Name, "grep")
	search := Search{
		Paths: files, Include: c.All("--include"), Exclude: c.All("--exclude"),
		Context:  max(parse.Number(c.Value("-A")), parse.Number(c.Value("-B")), parse.Number(c.Value("-C"))),
		Inverted: c.Has("-v --invert-match"), OnlyMatch: c.Has("-o --only-matching"), Descend: isRipgrep || c.Has("-r -R --recursive"),
	}
	if isRipgrep {
		unrestricted := len(c.All("-u"))
		search.SkipsHidden, search.SkipsIgnored = !c.Has("--hidden -.") && unrestricted < 2, !c.Has("--no-ignore") && unrestricted == 0
		for _, glob := range c.All("-g --glob") {
			if excluded, negated := strings.CutPrefix(glob, "!"); negated {
				search.Exclude = append(search.Exclude, excluded)
			} else {
				search.Include = append(search.Include, glob)
			}
		}
		for _, kind := range c.All("-t --type") {
			search.Include = append(search.Include, "*."+kind)
		}
	}
	if len(files) == 0 && search.Descend && (c.Stdin == nil || !isRipgrep) {
		search.Paths = []string{"."}
	} else if len(files) == 0 {
		search.Paths = []string{"-"}
	}
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		if c.Name == "fgrep" || c.Has("-F --fixed-strings") {
			patterns[i] = regexp.QuoteMeta(pattern)
		} else if c.Name == "grep" && !c.Has("-E -P") {
			patterns[i] = extendedSyntax(pattern)
		}
	}
	if search.Pattern = strings.Join(patterns, "|"); c.Has("-f") {
		search.Pattern = bash.Hole
	} else if c.Has("-i --ignore-case") {
		search.Pattern = "(?i)" + search.Pattern
	}
	return search
}

func cut(c *engine.Call) {
	delimiter := cmp.Or(c.Value("-d --delimiter"), "\t")
	from, to, ranged := strings.Cut(c.Value("-f --fields"), "-")
	if !ranged {
		to = from
	}
	if _, last, _ := strings.Cut(c.Value("-c -b"), "-"); 0 < parse.Number(last) && parse.Number(last) <= bash.MaxHarmlessBytes {
		Filter(c, c.Operands, Unfollowed)
		c.Out = engine.WithoutUnseenSecrets(c.Out)
		return
	}
	if parse.Number(from) == 0 {
		Filter(c, c.Operands, Unfollowed)
		return
	}
	Filter(c, c.Operands, byLine(func(line string) (string, bool) {
		fields := strings.Split(line, delimiter)
		if len(fields) == 1 {
			return line, true
		}
		end := min(cmp.Or(parse.Number(to), len(fields)), len(fields))
		return strings.Join(fields[min(parse.Number(from)-1, end):end], delimiter), true
	}))
}

func tr(c *engine.Call) {
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\0`, "\x00", "[:space:]", " \t\r\n")
	Filter(c, nil, func(text string) (string, bool) {
		from, to := unescape.Replace(c.Operand(0)), unescape.Replace(c.Operand(1))
		if len(to) > 1 || len(from) > 2 && strings.ContainsAny(from, "-:") {
			return "", false
		}
		return strings.Map(func(r rune) rune {
			switch {
			case !strings.ContainsRune(from, r):
				return r
			case to == "":
				return -1
			}
			return rune(to[0])
		}, text), true
	})
}

func sed(c *engine.Call) {
	scripts, files := c.All("-e --expression"), slices.DeleteFunc(c.Operands, func(s string) bool { return s == "" })
	if len(scripts) == 0 && !c.Has("-f --file") && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	edit := func(text string) (string, bool) {
		followed := len(scripts) > 0
		for _, script := range scripts {
			for command := range strings.SplitSeq(script, ";") {
				if followed {
					text, followed = sedCommand(strings.TrimSpace(command), text, c.Has("-E -r"), c.Has("-n"))
				}
			}
		}
		return text, followed
	}
	if c.Has("-f --file") || len(c.PartOf) > 0 && slices.ContainsFunc(scripts, sedWritesOrRuns) {
		c.Reach(policy.Unknown, nil)
	}
	if !c.Has("-i --in-place") {
		Filter(c, files, edit)
		return
	}
	EditInPlace(c, files, edit)
}

// sedWritesOrRuns finds the commands and flags w and e.
func sedWritesOrRuns(script string) bool {
	return parse.FirstGroup(`(?:^|[;{}\n/|#$\d])[gpiI\s]*([wW] +\S|e(?:$|[ ;}]))`, script) != ""
}

// EditInPlace rewrites files by edit, which reports whether it could tell the result.
func EditInPlace(c *engine.Call, names []string, edit func(string) (string, bool)) {
	for _, name := range names {
		for _, file := range c.Files(name) {
			Filter(c, []string{file}, func(text string) (string, bool) {
				if changed, followed := edit(text); followed {
					return changed, true
				}
				return text + "\n" + bash.Hole, true // most of a file outlasts an edit
			})
			c.Replace(file, c.Out, false)
		}
	}
	c.Out = nil
	c.Reach(policy.Write, nil)
}

// maxEditBytes bounds what an edit can make of a text.
const maxEditBytes = 64 << 20

// sedCommand follows s/a/b/, /a/d and /a/p.
func sedCommand(command, text string, extended, quiet bool) (string, bool) {
	if len(command) < 3 {
		return text, command == ""
	}
	command, substitutes := strings.CutPrefix(command, "s")
	delimiter := command[:1]
	parts := strings.Split(strings.ReplaceAll(command[1:], `\`+delimiter, "\x00"), delimiter)
	for i := range parts {
		parts[i] = strings.ReplaceAll(parts[i], "\x00", delimiter)
	}
	expr, compiled := compile(parts[0], extended)
	switch {
	case !compiled:
	case substitutes && len(parts) == 3 && len(parts[1])*len(text) < maxEditBytes:
		toGo := strings.NewReplacer("$", "$$", `\&`, "&", "&", "${0}", `\1`, "${1}", `\2`, "${2}", `\3`, "${3}", `\.`, ".")
		with := toGo.Replace(parts[1])
		return byEveryLine(func(line string) (string, bool) {
			at := expr.FindStringSubmatchIndex(line)
			switch {
			case at == nil:
				return line, !quiet
			case strings.Contains(parts[2], "g"):
				return expr.ReplaceAllString(line, with), true
			}
			return line[:at[0]] + string(expr.ExpandString(nil, with, line, at)) + line[at[1]:], true
		})(text)
	case !substitutes && delimiter == "/" && len(parts) == 2 && (parts[1] == "d" || parts[1] == "p" && quiet):
		return byLine(func(line string) (string, bool) { return line, expr.MatchString(line) == quiet })(text)
	}
	return "", false
}
