package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Scripts are read line by line, not parsed: they come in make's, just's and each CI's dialect, and a guess needs only names.
var (
	// blockStart finds a make target, a function, a case label, or the word that a test compares with.
	blockStart = lazyPattern(`^([\w./-]+)[^:=\n]*:(?:\s|$)|^\s*(?:function\s+)?([\w-]+)\s*\(\)|^\s*["']?([\w|*"' -]+)\)(?:\s|$)|` +
		`^\s*(?:if|elif|ifeq)\b[^!\n]*(?:==?|,)\s*["']?([\w-]+)`)
	blockEnd  = lazyPattern(`;;\s*$|^\s*(?:fi|else|endif|esac|\})\s*$`)
	reference = lazyPattern(`\$\{\{\s*(?:env|secrets|vars)\.(\w+)\s*\}\}|\$[({](\w+)(?::?-([^}$]*))?[)}]|\$(\w+)|\{\{\s*\.?(\w+)\s*\}\}`)
	separator = lazyPattern(`&&|\|\||[|;]`)
)

func (f *finder) readScript(sc scope, text string) {
	sc.hint.clue = byLabel
	f.readCommands(f.inBlock(sc, path.Base(sc.source)), text, nil)
}

// inBlock narrows a scope to a target, job or script.
func (f *finder) inBlock(sc scope, label string) scope {
	parts := words(label)
	if hasAny(parts, "to", "from", "pull", "sync") && !hasAny(parts, "deploy") {
		sc.hint = hint{} // it touches two environments, and which is which cannot be told
		return sc
	}
	if hasAny(parts, "deploy", "ship", "rollout") {
		sc.usual = onlyDeployTarget
	}
	return f.under(sc, label, byLabel)
}

// readCommands reads shell text, in which earlier settings are variables.
func (f *finder) readCommands(file scope, text string, inherited []setting) {
	variables := map[string]string{}
	for _, s := range inherited[max(len(inherited)-200, 0):] {
		variables[s.name] = s.value
	}
	outer, sc := file, file
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if isComment(line) {
			continue
		}
		if match := blockStart().FindStringSubmatch(line); match != nil && match[1]+match[2] != "" {
			outer = f.inBlock(file, match[1]+match[2])
			sc = outer
		} else if match != nil {
			sc = f.inBlock(outer, match[3]+match[4])
		}
		expanded := reference().ReplaceAllStringFunc(line, func(written string) string {
			match := reference().FindStringSubmatch(written)
			name := match[1] + match[2] + match[4] + match[5]
			f.addSecretVariable(sc, name, variables[name])
			if value := cmp.Or(variables[name], match[3]); value != "" && len(value) < 500 {
				return value
			}
			return "$" + name
		})
		for _, command := range separator().Split(expanded, -1) {
			f.readCommand(sc, command, variables)
		}
		if blockEnd().MatchString(line) {
			sc = outer
		}
	}
}

func (f *finder) readCommand(sc scope, text string, variables map[string]string) {
	all := command(strings.Fields(strings.NewReplacer(`"`, "", "'", "", "`", " ", "$(", " ", ")", " ").Replace(text)))
	if len(all) == 0 || isOneOf(strings.TrimLeft(all[0], "@-"), "echo", "printf") {
		return
	}
	settings := slices.DeleteFunc(f.assignments(sc, text), func(s setting) bool {
		return strings.Contains(text, "-"+s.name) || !strings.Contains(text, "=") || strings.Contains(text, s.name+":")
	})
	for _, s := range settings {
		variables[s.name] = s.value
		if isOneOf(s.name, "RAILS_ENV", "APP_ENV", "MIX_ENV", "TF_WORKSPACE", "STAGE") {
			f.addStage(sc, s.value)
		}
	}
	f.readSettings(settings)
	for _, url := range urlInText().FindAllString(text, -1) {
		if !slices.ContainsFunc(settings, func(s setting) bool { return strings.Contains(s.value, url) }) {
			f.addAddress(sc, strings.TrimRight(url, ").,"), policy.Secret{})
		}
	}
	f.usePGService(sc, all.after("service"))
	for i, word := range all {
		if f.readProgram(sc, path.Base(strings.TrimLeft(word, "@-")), all[i:]) {
			return
		}
	}
}

type shellText struct {
	text, dir string
	env       []toolconfig.Variable
}

func (f *finder) readShell(sc scope, s shellText) {
	var inherited []setting
	for _, v := range s.env {
		inherited = append(inherited, setting{sc, v.Name, v.Value})
	}
	f.readCommands(sc, s.text, inherited)
}
