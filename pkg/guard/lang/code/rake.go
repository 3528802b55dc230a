package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/scan"
)

// rakeTask is a task in a file of Rake's.
type rakeTask struct {
	// name has the namespaces before it, as the command line does.
	name string
	// needs are the tasks that run before it, and parameters the names of its arguments.
	needs, parameters []string
	from, to          int
	hasRun            bool
}

// RakeTask reads a task with those of the same file that it needs or invokes. It also gives the strings in the tasks that run.
func RakeTask(text, name string, args []string) (program Program, texts string) {
	r := newReader(text, Ruby)
	r.isFindingTasks = true
	r.block(0, len(r.tokens))
	r.isFindingTasks = false
	if !r.runRakeTask("", name, args) {
		return Program{}, ""
	}
	var all strings.Builder
	for _, task := range r.rakeTasks {
		for _, token := range r.tokens[task.from:task.to] {
			if task.hasRun && token.Kind == scan.String {
				all.WriteString(token.Text + "\n")
			}
		}
	}
	return r.Program, all.String()
}

// rakeDeclaration notes a namespace or a task, and reports whether one starts here.
func (r *reader) rakeDeclaration() bool {
	t, head := r.tokens, r.at
	if !r.isFindingTasks || !t[head].StartsLine || !t[head].Is("namespace") && !t[head].Is("task") {
		return false
	}
	start := r.lineEnd(head+1, "do")
	var words []string
	arrow := -1
	for i := head + 1; i < start; i++ {
		if t[i].Kind == scan.Name || t[i].Kind == scan.String {
			words = append(words, strings.Fields(t[i].Text)...)
		}
		if arrow < 0 && (t[i].Is("=>") || len(words) == 1 && t[i].Is(":") && t[i-1].Kind != scan.Symbol && i > head+1) {
			arrow = len(words)
		}
	}
	if len(words) == 0 {
		return false
	}
	from, to, _ := r.body(head, start)
	if r.at = to; t[head].Is("namespace") {
		outer := r.namespace
		r.namespace += words[0] + ":"
		r.block(from, to)
		r.namespace = outer
		return true
	}
	if arrow < 1 {
		arrow = len(words)
	}
	r.rakeTasks = append(r.rakeTasks, &rakeTask{name: r.namespace + words[0], parameters: words[1:arrow], needs: words[arrow:], from: from, to: to})
	return true
}

// runRakeTask looks for a task in a namespace and then in those around it, as Rake does.
func (r *reader) runRakeTask(namespace, name string, args []string) (isFound bool) {
	for !slices.ContainsFunc(r.rakeTasks, func(task *rakeTask) bool { return task.name == namespace+name }) {
		if namespace == "" || !r.spend(len(r.rakeTasks)) {
			return false
		}
		namespace = namespaceOf(strings.TrimSuffix(namespace, ":"))
	}
	for _, task := range r.rakeTasks {
		if task.name != namespace+name || task.hasRun || !r.enter() {
			continue
		}
		task.hasRun = true
		for _, needed := range task.needs {
			r.runRakeTask(namespaceOf(task.name), needed, nil)
		}
		given := value{family: offline}
		for i, parameter := range task.parameters[:min(len(task.parameters), len(args))] {
			given.items = append(given.items, item{parameter, givenText(args[i])})
		}
		r.values["args"] = given
		r.block(task.from, task.to)
		r.leave()
	}
	return true
}

func namespaceOf(task string) string { return task[:strings.LastIndexByte(task, ':')+1] }

// rakeCall follows Rake::Task["name"].invoke.
func (r *reader) rakeCall(c call) (value, bool) {
	name, isTask := strings.CutPrefix(c.receiver.path, "Rake.Task.")
	if !isTask || r.isFindingTasks || c.callee.name() != "invoke" && c.callee.name() != "execute" {
		return value{}, false
	}
	return value{}, r.runRakeTask("", name, c.arguments.texts())
}
