package discover

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
	"relaybay/pkg/toolconfig/pipeline"
)

// inBlock narrows a scope to a target, job or script.
func (f *finder) inBlock(sc scope, label string) scope {
	parts := words(label)
	if hasAny(parts, "to", "from", "pull", "sync") && !hasAny(parts, "deploy") && (sc.hint.stage == "" || f.stageOf(label) != "") {
		sc.hint = hint{} // it touches two environments, and which is which cannot be told
		return sc
	}
	if hasAny(parts, "deploy", "ship", "rollout") {
		sc.usual = onlyDeployTarget
	}
	return f.under(sc, label, byLabel)
}

// readScript reads a script, or a file of tasks: what it sets, and what each of its commands is aimed at.
func (f *finder) readScript(sc scope, text string) {
	sc.hint.clue = min(sc.hint.clue, byLabel)
	f.readScriptSettings(sc, text)
	selectors := f.stageSelectors(text)
	for _, command := range commandsIn(f.Root, sc.source) {
		at, run := f.inBlock(sc, command.name), shellText{text: command.Text, dir: filepath.Join(f.Root, command.Dir)}
		if strings.HasPrefix(run.text, "just ") {
			run.text = placeholder().ReplaceAllLiteralString(run.text, ` "$(unknown)"`)
		}
		if command.isFile || len(selectors.variables) > 0 {
			f.readForEachStage(at, run, selectors, command.isFile)
		} else {
			f.readShell(at, run)
		}
	}
}

var (
	variableName = lazyPattern(`\b[A-Z][A-Z0-9_]+\b`)
	// placeholder finds what stands for a parameter of a recipe.
	placeholder = lazyPattern(` [A-Z][A-Z0-9_-]*\b`)
)

// readScriptSettings reads the values that a script sets, for those that it hands to a program which the guard does not know.
// Only a setting's own name counts here: which branch of the script sets it is not known.
func (f *finder) readScriptSettings(sc scope, text string) {
	sc.platform = platformIn(text)
	var all []setting
	values := map[string]string{}
	for line := range strings.Lines(text) {
		for _, s := range f.assignments(sc, line) {
			if !isComment(line) && s.name == strings.ToUpper(s.name) && !strings.Contains(s.value, "$") {
				all, values[s.name] = append(all, s), s.value
			}
		}
	}
	f.readSettings(all)
	f.readURLs(sc, text)
	for _, name := range variableName().FindAllString(text, -1) {
		f.addSecretVariable(sc, name, values[name])
	}
}

// readURLs reads the addresses that a script spells out, whichever program it hands them to.
func (f *finder) readURLs(sc scope, text string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "://") || isComment(line) || strings.Contains(line, "echo ") {
			continue
		}
		for _, url := range urlInText().FindAllString(line, -1) {
			f.addAddress(sc, strings.TrimRight(url, ").,"), policy.Secret{})
		}
	}
}

func (f *finder) readJenkinsfile(sc scope, text string) {
	f.readScriptSettings(sc, text)
	for _, script := range pipeline.JenkinsScripts(text) {
		f.readShell(sc, shellText{text: script, dir: path.Join(f.Root, path.Dir(sc.source))})
	}
}

// stageSelectors are the ways in which a script may be told its stage: one of the words, as an argument or in a variable.
type stageSelectors struct {
	words, variables []string
	// hasSubcommand says that the stage may also be the second argument.
	hasSubcommand bool
}

const maxStageWords = 8

var (
	stageCandidate = lazyPattern(`[a-z][\w-]*["']?[)|(]?`)
	stageVariable  = lazyPattern(`(?:\$[({]?|\{\{ *\.?|\bif )((?:\w+_)?(?:ENV|ENVIRONMENT|STAGE|TARGET)|env|environment|stage)\b`)
)

func (f *finder) stageSelectors(text string) stageSelectors {
	var s stageSelectors
	for _, written := range stageCandidate().FindAllString(text, -1) {
		word := strings.TrimRight(written, `"')|(`)
		// A label of case or a function may be any name with a stage in it. Elsewhere, test and dev are ordinary words.
		isLabel := strings.ContainsAny(written, ")|(")
		if len(s.words) < maxStageWords && (isLabel && f.stageOf(word) != "" ||
			isOneOf(stageOfWord(word), Production, Staging) && isStageName(word) && word != "stage") {
			s.words = merge(s.words, []string{word})
		}
	}
	for _, match := range stageVariable().FindAllStringSubmatch(text, -1) {
		s.variables = merge(s.variables, match[1:])
	}
	s.hasSubcommand = strings.Contains(text, "$2") || strings.Contains(text, "${2")
	return s
}

// noStage is a word that no script knows. What a script is aimed at even so does not depend on its stage.
const noStage = "nostage0"

// readForEachStage follows a command once for each stage that it may be given, and files under that stage what is new.
func (f *finder) readForEachStage(sc scope, run shellText, selectors stageSelectors, takesArguments bool) {
	given := func(word string) []engine.Aim {
		staged := shellText{dir: run.dir, text: run.text}
		for _, name := range selectors.variables {
			staged.env = append(staged.env, toolconfig.Variable{Name: name, Value: word})
		}
		switch runner, task, _ := strings.Cut(run.text, " "); {
		case isOneOf(runner, "make", "just", "task"): // only an argument overrides what their files set
			staged.text = runner + " " + strings.Join(selectors.variables, "="+word+" ") + "=" + word + " " + task
		case takesArguments && selectors.hasSubcommand:
			staged.text = run.text + " " + word + ` "$(unknown)"; ` + run.text + ` "$(unknown)" ` + word
		case takesArguments:
			staged.text += " " + word
		}
		return slices.DeleteFunc(f.follow(sc, staged), func(aim engine.Aim) bool {
			// Where the word comes back as the whole target, the script wanted a host or an id, and no stage.
			return strings.Contains(aim.Name+aim.Part, noStage) || aim.Name == word && aim.Kind != policy.NameStage
		})
	}
	seen := given(noStage)
	fresh := func(aims, known []engine.Aim) []engine.Aim {
		return slices.DeleteFunc(aims, func(aim engine.Aim) bool {
			return slices.ContainsFunc(known, func(other engine.Aim) bool { return other.Identifier == aim.Identifier })
		})
	}
	f.addAims(sc, seen)
	always := slices.Clip(seen)
	for _, word := range selectors.words {
		aims := fresh(given(word), always)
		for i := range aims {
			aims[i].Via = append(slices.Clip(aims[i].Via), word)
		}
		f.addAims(sc, aims)
		seen = append(seen, aims...)
	}
	f.addAims(sc, fresh(f.follow(sc, run), seen))
}
