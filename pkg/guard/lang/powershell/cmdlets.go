package powershell

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
)

// aliases are PowerShell's own, each before the cmdlet that it stands for. curl and wget are left to the programs of those names.
const aliases = ` cd=set-location chdir=set-location sl=set-location pushd=push-location popd=pop-location pwd=get-location gl=get-location
	ls=get-childitem dir=get-childitem gci=get-childitem gi=get-item cat=get-content gc=get-content type=get-content sc=set-content
	ac=add-content clc=clear-content tee=tee-object ni=new-item mkdir=new-folder md=new-folder si=set-item rvpa=resolve-path
	rm=remove-item del=remove-item erase=remove-item rd=remove-item rmdir=remove-item ri=remove-item cp=copy-item copy=copy-item
	cpi=copy-item mv=move-item move=move-item mi=move-item ren=rename-item rni=rename-item echo=write-output write=write-output
	%=foreach-object foreach=foreach-object ?=where-object where=where-object select=select-object sort=sort-object
	sls=select-string ft=format-table fl=format-list measure=measure-object group=group-object set=set-variable sv=set-variable
	iwr=invoke-webrequest irm=invoke-restmethod iex=invoke-expression icm=invoke-command start=start-process saps=start-process
	sajb=start-job etsn=enter-pssession nsn=new-pssession sleep=start-sleep ipmo=import-module cls=clear-host tnc=test-netconnection `

// cmdletName gives the cmdlet that a name in lower case stands for, without its module.
func cmdletName(name string) string {
	for alias := range strings.FieldsSeq(aliases) {
		if short, full, _ := strings.Cut(alias, "="); short == name {
			return full
		}
	}
	if module, bare, qualified := strings.Cut(name, `\`); qualified && strings.HasPrefix(module, "microsoft.powershell.") {
		return bare
	}
	return name
}

// lookingVerbs are the approved verbs of cmdlets that change nothing.
const lookingVerbs lexicon.Set = `get test find search select measure compare resolve format out write show read convert convertto
	convertfrom group sort where join split wait ping watch`

// quietCmdlets have other verbs, and still reach nothing.
const quietCmdlets lexicon.Set = `start-sleep clear-host set-strictmode set-executionpolicy set-clipboard import-module add-type add-member
	remove-variable clear-variable`

// isCmdlet tells Get-Date from docker-compose and get-pip.py, by the capital that people nearly always write or by a well-known name.
func isCmdlet(written string) bool {
	verb, noun, dashed := strings.Cut(written, "-")
	return dashed && noun != "" && !strings.ContainsAny(written, `./\`) &&
		(verb != strings.ToLower(verb) || lexicon.In("host object string table list null path json date", noun) || noun != strings.ToLower(noun))
}

// cmdlet follows a cmdlet, and reports whether it knows the name.
func (r *runner) cmdlet(name string, c call) bool {
	isOwn := isCmdlet(c.name) || name != strings.ToLower(c.name)
	if isOwn && slices.ContainsFunc(c.arguments, asksWhatIf) {
		return true
	}
	if r.pipeCmdlet(name, c) || r.locationCmdlet(name, c) || r.startCmdlet(name, c) {
		return true
	}
	r.standsFor = c.name
	defer func() { r.standsFor = "" }()
	if r.fileCmdlet(name, c) || r.networkCmdlet(name, c) {
		return true
	}
	if verb, _, _ := strings.Cut(name, "-"); isOwn && lookingVerbs.Has(verb) {
		r.emit(unknown())
		return true
	}
	return quietCmdlets.Has(name)
}

func asksWhatIf(a argument) bool {
	return strings.EqualFold(a.name, "whatif") && (!a.hasValue || a.value.isKnown() && a.value.holds())
}

// pipeCmdlet follows the cmdlets that pass values on.
func (r *runner) pipeCmdlet(name string, c call) bool {
	switch name {
	case "write-output":
		for _, a := range c.arguments {
			r.emit(a.value.list()...)
		}
		r.emit(c.input...)
	case "write-host", "write-warning", "write-error", "write-verbose", "write-information":
		r.shown = append(append(r.shown, textsOf(c.words()).items...), c.input...)
	case "convertfrom-json", "convertfrom-stringdata":
		r.emit(textOf(r.charged(streamOf(c.input).Read()) + bash.Hole)) // its fields are not kept apart
	case "foreach-object":
		r.forEachObject(c)
	case "where-object":
		r.whereObject(c)
	case "select-object", "sort-object", "get-unique", "out-host", "format-table", "format-list":
		r.emit(c.input...) // what it would drop is kept, which only adds to what may be reached
	case "out-string":
		r.emit(textOf(r.charged(streamOf(c.input).Read())))
	case "out-null":
	case "convertto-json":
		given := signature{positional: "inputobject", valued: "depth"}.bind(c).named["inputobject"]
		r.emit(textOf(r.charged(listOf(append(given.list(), c.input...)).json())))
	case "set-variable", "new-variable":
		p := signature{positional: "name value", valued: "scope option"}.bind(c)
		r.set(p.text("name"), p.named["value"])
	case "set-alias", "new-alias", "sal":
		p := signature{positional: "name value", valued: "scope option"}.bind(c)
		r.aliases[strings.ToLower(p.text("name"))] = p.text("value")
	case "new-object":
		p := signature{positional: "typename argumentlist|args", valued: "property comobject"}.bind(c)
		r.construct(p.text("typename"), p.named["argumentlist"].list())
		r.emit(unknown())
	default:
		return false
	}
	return true
}

func (r *runner) forEachObject(c call) {
	items, hasBlock := flattened(c.input), false
	for _, a := range c.arguments {
		if a.value.kind == isBlock {
			r.eachInScope(items, a.value)
			hasBlock = true
		}
	}
	if !hasBlock {
		r.emit(unknown())
	}
}

// eachInScope runs a block for each item in the caller's scope, where `return` ends only one round.
func (r *runner) eachInScope(items []value, block value) {
	for i, item := range items[:min(len(items), maxRounds+1)] {
		if i == maxRounds {
			item = unknown()
		}
		r.each("_", []value{item}, block.block)
		r.resume(returned)
	}
}

func (r *runner) whereObject(c call) {
	filter := signature{positional: "filterscript"}.bind(c).named["filterscript"]
	if filter.kind != isBlock {
		r.emit(c.input...)
		return
	}
	for _, item := range flattened(c.input) {
		if verdict := listOf(r.captured(func() { r.eachInScope([]value{item}, filter) })); !verdict.isKnown() || verdict.holds() {
			r.emit(item)
		}
	}
}

// startCmdlet follows the cmdlets that run code or programs on this machine.
func (r *runner) startCmdlet(name string, c call) bool {
	switch name {
	case "invoke-expression":
		given := signature{positional: "command"}.bind(c).named["command"]
		if text := streamOf(append(given.list(), c.input...)).Read(); r.spend(len(text)) {
			r.script(text, call{isDotted: true})
		}
	case "start-job", "start-threadjob", "measure-command":
		p := signature{positional: "scriptblock|expression", valued: "name argumentlist|args"}.bind(c)
		r.invokeWith(p.named["scriptblock"], p.named["argumentlist"])
	case "start-process":
		p := signature{
			positional: "filepath argumentlist|args",
			valued:     "workingdirectory verb windowstyle redirectstandardinput redirectstandardoutput redirectstandarderror",
		}.bind(c)
		dir := r.dir
		r.dir = r.here().Path(slashed(p.text("workingdirectory")))
		if !strings.Contains(p.text("filepath"), "://") { // a URL only opens in the browser
			r.program(call{name: p.text("filepath"), arguments: []argument{{value: textsOf(r.windowsWords(p.text("argumentlist")))}}})
		}
		r.dir = dir
	case "cmd", "cmd.exe":
		r.cmd(c.words())
	default:
		return false
	}
	return true
}

func (r *runner) invokeWith(block, arguments value) {
	if block.kind == isBlock {
		r.invoke(block.block, call{arguments: argumentsOf(arguments.texts())})
	}
}

// cmd follows `cmd /c LINE`, for the commands that & and && part, with its `set` and its `cd`.
func (r *runner) cmd(words []string) {
	start := slices.IndexFunc(words, func(word string) bool { return lexicon.In("/c /k", strings.ToLower(word)) })
	words = words[start+1:]
	for i, word := range words {
		if len(words) > 1 && strings.Contains(word, " ") {
			words[i] = `"` + word + `"`
		}
	}
	outer, quoted := r.state, false
	for line := range strings.FieldsFuncSeq(strings.Join(words, " "), func(c rune) bool {
		quoted = quoted != (c == '"')
		return !quoted && (c == '&' || c == '|')
	}) {
		words := r.windowsWords(line)
		if len(words) == 0 {
			continue
		}
		name, c := strings.ToLower(words[0]), call{name: words[0], arguments: []argument{{value: textsOf(words[1:])}}}
		if variable, text, assigns := strings.Cut(strings.Join(words[1:], " "), "="); name == "set" && assigns {
			r.setEnvironment(variable, text)
		} else if lexicon.In("cd del erase rd rmdir", name) {
			c.arguments = argumentsOf(words[len(words)-1:])
			r.cmdlet(cmdletName(name), c)
		} else {
			r.program(c)
		}
	}
	r.state = outer
}
