package recipe

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

type envoyRun struct {
	plan
	text, dir string
	values    map[string]string
	servers   map[string][]string
	// on names the servers of the task or story being followed.
	on []string
}

// Envoy gives the steps of a task or story of Laravel Envoy, each as the ssh command that runs it. Options are its --name=value.
func Envoy(fs toolconfig.FS, dir, file, name string, options map[string]string, getenv toolconfig.Getenv) ([]Step, bool) {
	path, text, _ := findFile(fs, dir, file, "Envoy.blade.php")
	e := &envoyRun{plan: plan{fs: fs, getenv: getenv}, text: text, dir: hostpath.Dir(path), values: map[string]string{}}
	maps.Copy(e.values, options)
	for _, match := range regexp.MustCompile(`(?m)^\s*\$(\w+)\s*=([^;]*);`).FindAllStringSubmatch(text, maxSteps) {
		e.values[match[1]] = e.evaluate(match[2])
	}
	_, servers, _ := strings.Cut(text, "@servers(")
	servers, _, _ = strings.Cut(servers, "])")
	e.servers = e.table(servers + "]")
	found := e.run(name)
	return e.result(), found
}

// table reads PHP's ['key' => value, 'key' => [value, value]].
func (e *envoyRun) table(text string) map[string][]string {
	table := map[string][]string{}
	for _, match := range regexp.MustCompile(`['"]([^'"]+)['"]\s*=>\s*(\[[^\]]*|(?:[^,\](]|\([^)]*\))+)`).FindAllStringSubmatch(text, maxSteps) {
		items := []string{match[2]}
		if list, isList := strings.CutPrefix(match[2], "["); isList {
			items = regexp.MustCompile(`[^,\s](?:[^,(]|\([^)]*\))*`).FindAllString(list, maxSteps)
		}
		for _, item := range items {
			table[match[1]] = append(table[match[1]], e.evaluate(item))
		}
	}
	return table
}

// evaluate works out strings, variables and env() joined by dots. Of alternatives, the first that has a value counts.
func (e *envoyRun) evaluate(expression string) string {
	if _, choices, isTest := strings.Cut(expression, ") ? "); isTest { // isset($a) ? $a : 'default'
		expression = strings.Replace(choices, " : ", "??", 1)
	}
	terms := regexp.MustCompile(`(?:env|getenv|\$_ENV)[(\[]['"](\w+)['"](?:,\s*['"]([^'"]*)['"])?[)\]]|'([^']*)'|"([^"]*)"|\$(\w+)|(\w+\()`)
	for alternative := range strings.SplitSeq(strings.ReplaceAll(expression, "?:", "??"), "??") {
		var value strings.Builder
		for _, term := range terms.FindAllStringSubmatch(alternative, maxDepth) {
			if term[6] != "" {
				return e.outputOf("php")
			}
			quoted := toolconfig.Interpolate(strings.ReplaceAll(term[4], "{$", "${"), func(name string) string { return e.values[name] })
			value.WriteString(e.charged(cmp.Or(e.getenv(term[1]), term[2], term[3], quoted, e.values[term[5]])))
		}
		if value.Len() > 0 {
			return value.String()
		}
	}
	return ""
}

// run adds a task or a story, and reports whether the file has one of that name.
func (e *envoyRun) run(name string) bool {
	if !e.spend(len(e.text)) || !e.enter() {
		return true
	}
	defer e.leave()
	block := `(?s)@(task|story|macro)\(\s*['"]` + regexp.QuoteMeta(name) + `['"]([^\n]*)\n(.*?)@end(?:task|story|macro)`
	match := regexp.MustCompile(block).FindStringSubmatch(e.text)
	if match == nil {
		return false
	}
	var lines []string
	for line := range strings.Lines(match[3]) {
		if !strings.HasPrefix(strings.TrimSpace(line), "@") { // both sides of an @if are taken to run
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	if on := e.table(match[2])["on"]; len(on) > 0 {
		defer func(outer []string) { e.on = outer }(e.on)
		e.on = on
	}
	if match[1] == "task" {
		e.addTask(name, strings.Join(lines, "\n"))
		return true
	}
	for _, task := range lines {
		e.run(task)
	}
	return true
}

func (e *envoyRun) addTask(name, script string) {
	script = regexp.MustCompile(`\{\{.*?\}\}`).ReplaceAllStringFunc(script, e.evaluate)
	on := e.on
	if len(on) == 0 || slices.ContainsFunc(on, func(server string) bool { return e.servers[server] == nil }) {
		on = slices.Sorted(maps.Keys(e.servers))
	}
	for _, server := range on {
		for _, host := range e.servers[server] {
			command := "ssh " + host + " " + shellword.Quote(e.render(script, verbatim))
			if host == "127.0.0.1" || host == "localhost" || host == "local" {
				command = script
			}
			e.add(Step{Name: name, Script: command, Dir: e.dir})
		}
	}
}
