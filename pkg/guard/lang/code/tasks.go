package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// taskSettings are what the decorators of Fabric and Invoke say of a function.
type taskSettings struct {
	// names are those that the command line may use besides the function's own.
	names        []string
	hosts, roles []string
	// others are the functions that run before or after it.
	others []string
}

// Tasks reads a fabfile.py or tasks.py for the arguments of one run: tasks, each followed by its arguments.
// Hosts are those of the command line. It reports whether the file has every task.
func Tasks(run Run, hosts []string) (Program, bool) {
	r := newReader(run.Entry.Text, Python)
	r.run.Packages = run.Packages
	r.addModules(run.Modules)
	isFound := r.runTasks(run.Args, hosts)
	r.Commands = r.commands
	return r.Program, isFound
}

func (r *reader) runTasks(words, hosts []string) bool {
	r.readTopLevel()
	for r.isFirstTask = true; len(words) > 0; r.isFirstTask = false {
		name, inline, _ := strings.Cut(words[0], ":")
		f := r.task(name)
		if f == nil {
			return false
		}
		end := 1
		for wanted := r.requiredParameters(f); end < len(words) && r.task(words[end]) == nil; end++ {
			isValue := strings.HasPrefix(words[end-1], "-") && !strings.Contains(words[end-1], "=")
			if !isValue && !strings.HasPrefix(words[end], "-") {
				if wanted--; wanted < 0 { // it is the next task, which a library has
					break
				}
			}
		}
		r.runTask(f, r.taskArguments(f, inline, words[1:end]), hosts)
		words = words[end:]
	}
	return true
}

func (r *reader) task(word string) *function {
	name, _, _ := strings.Cut(word, ":")
	if i := slices.IndexFunc(r.unread, func(f *function) bool { return slices.Contains(f.task.names, name) }); i >= 0 && name != "" {
		return r.unread[i]
	}
	return r.functions[strings.ReplaceAll(name, "-", "_")]
}

// requiredParameters counts those of a task that have no default, besides its context.
func (r *reader) requiredParameters(f *function) int {
	t, count := r.tokens, 0
	for i := f.parameters + 1; i < t.At(f.parameters).Match && r.spend(1); i = t.Skip(i) {
		if t[i-1].Is(",") && !r.hasTypedDefault(i) {
			count++
		}
	}
	return count
}

// taskArguments reads Fabric 1's a,key=b and Invoke's --key b, -k b, --switch and --no-switch.
func (r *reader) taskArguments(f *function, inline string, words []string) []item {
	var items []item
	words = append(strings.FieldsFunc(inline, func(r rune) bool { return r == ',' }), words...)
	for i := 0; i < len(words); i++ {
		key, text, isKeyed := strings.Cut(words[i], "=")
		if !isKeyed && !strings.HasPrefix(key, "-") {
			items = append(items, item{value: givenText(key)})
			continue
		}
		name, isSwitch := r.taskParameter(f, key)
		switch positive, isNegative := strings.CutPrefix(name, "no_"); {
		case name == "": // switches that are run together may set any parameter
			items = append(items, item{})
		case isKeyed:
			items = append(items, item{name, givenText(text)})
		case !isSwitch && isNegative:
			items = append(items, item{positive, givenTruth(false)})
		case !isSwitch && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-"):
			i++
			items = append(items, item{name, givenText(words[i])})
		default:
			items = append(items, item{name, givenTruth(true)})
		}
	}
	return items
}

// taskParameter gives the parameter that a flag sets, and whether its default is True or False. A letter stands for the first to start with it.
func (r *reader) taskParameter(f *function, flag string) (name string, isSwitch bool) {
	name = strings.ReplaceAll(strings.TrimLeft(flag, "-"), "-", "_")
	isShort := len(flag) == len(name)+1
	t := r.tokens
	for i := f.parameters + 1; i < t.At(f.parameters).Match && r.spend(1); i = t.Skip(i) {
		if t[i-1].Is(",") && (t[i].Text == name || isShort && len(name) == 1 && strings.HasPrefix(t[i].Text, name)) {
			return t[i].Text, t.At(i+1).Is("=") && lexicon.In("True False", t.At(i+2).Text)
		}
	}
	if isShort {
		return "", false
	}
	return name, false
}

func (r *reader) runTask(f *function, arguments []item, hosts []string) {
	if len(hosts) == 0 {
		hosts = append(r.hostsOfRoles(f.task.roles), f.task.hosts...)
	}
	if len(hosts) > 0 {
		r.sshHosts = hosts
	}
	if first := r.tokens.At(f.parameters + 1).Text; lexicon.In("c ctx context conn connection cxn con cx session", first) {
		arguments = append([]item{{value: value{path: "context", family: sshClient}}}, arguments...)
	}
	r.invoke(f, value{items: append([]item{}, arguments...)})
	for _, name := range f.task.others {
		if other := r.functions[name]; other != nil && !other.called {
			r.runTask(other, nil, hosts)
		}
	}
}

// decoratorCall notes @task(...) and @hosts(...) for the function that follows.
func (r *reader) decoratorCall(c call) (value, bool) {
	switch name := c.callee.name(); {
	case c.callee.family != sshClient && c.callee.family != process:
		return value{}, false
	case name == "add_task" && r.functions[c.arguments.at(0).path] != nil:
		task := &r.functions[c.arguments.at(0).path].task
		task.names = append(task.names, firstOf(c.arguments.field("name"), c.arguments.at(1)).String())
	case name == "hosts":
		r.decorated.hosts = c.arguments.texts()
	case name == "roles":
		r.decorated.roles = c.arguments.texts()
	case name == "task" || name == "session":
		r.decorated.names = slices.Concat(c.arguments.field("name").texts(), c.arguments.field("aliases alias").texts())
		if hosts := c.arguments.field("hosts"); hosts.exists() {
			r.decorated.hosts = hosts.texts()
		}
		for _, other := range slices.Concat(c.arguments.items, c.arguments.field("pre").items, c.arguments.field("post").items) {
			r.decorated.others = append(r.decorated.others, other.path)
		}
	default:
		return value{}, false
	}
	return value{}, true
}

// sshCall gives a command run through an SSH library as the ssh command that would do the same.
// A task's context that has no host runs it here.
func (r *reader) sshCall(c call) value {
	overSSH := func(command string) {
		for _, host := range r.sshHosts {
			r.addCommand(strings.TrimSpace("ssh " + quote(host) + " " + command))
		}
	}
	name, first := c.callee.name(), c.arguments.at(0)
	switch runs := lexicon.In("exec_command run sudo exec exec! execCommand", name); {
	case lexicon.In("connect Connection start", name):
		r.sshHosts = []string{firstOf(c.arguments.option("host hostname"), first).String()}
	case lexicon.In("SerialGroup ThreadingGroup", name):
		r.sshHosts = c.arguments.texts()
	case name == "require": // a setting that only an earlier task can have made
		r.hasAborted = r.hasAborted || r.isFirstTask && r.sshHosts == nil && !(value{items: r.fabricEnv}).field(lexicon.Set(first.text)).exists()
	case runs && r.sshHosts == nil && c.arguments.at(1).exists(): // nox takes the words one by one
		r.addCommand(r.commandLine(call{arguments: value{items: []item{{value: c.arguments}}}}))
	case name == "notify": // nox runs another session later
		r.addCommand("nox -s " + quote(first.String()))
	case name == "local", runs && r.sshHosts == nil && strings.HasPrefix(c.callee.path, "context."):
		r.addCommand(first.String())
	case runs && r.sshHosts == nil:
		r.addCommand("ssh " + hole + " " + quote(first.String()))
	case runs:
		overSSH(quote(first.String()))
	case lexicon.In("put upload putFile open_sftp sftp invoke_shell shell rsync_project", name):
		overSSH("")
	case name == "execute" && r.functions[first.path] != nil:
		r.runTask(r.functions[first.path], c.arguments.items[1:], nil)
	case name == "execute" && r.isFromPackage(first): // a library's task does something there
		overSSH("")
	}
	return value{path: c.callee.path, family: sshClient}
}
