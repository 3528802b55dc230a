package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// Call is one program about to run, as its model sees it.
type Call struct {
	bash.Process
	*Place
	flags.Args
	Program *Program
	// Name is the program without its folder; Argv is the whole command as given.
	Name string
	Argv []string
	// Action is how messages name the call, such as "kubectl delete". Did sets it.
	Action string
	// Out is what the program prints.
	Out bash.Stream

	verb []string
}

func (c *Call) follow() {
	c.Args, c.Action = c.Program.grammar().Parse(c.Argv[1:]), c.Name
	notes := c.notes
	switch {
	case c.catalog.Script(c):
	case c.onlyAsksForHelp():
		c.Offline()
	case c.Program.Model != nil:
		c.Program.Model(c)
	default:
		c.ByTable()
	}
	if c.notes == notes { // on another machine, only what is shown to be a read is one
		c.Reach(policy.Unknown, nil)
	}
}

// Known reports whether the program is in the catalog.
func (c *Call) Known() bool { return c.Program != &c.catalog.Other }

// Row gives the model of a program by its name.
func (c *Call) Row(name string) *Program { return c.program(name) }

// shortVersions are the programs that print their version for a letter which means something else in others.
const shortVersions = `npm-v pnpm-v yarn-v bun-v composer-V bundle-v gem-v pip-V pip3-V psql-V mysql-V redis-cli-v docker-v rails-v`

func (c *Call) onlyAsksForHelp() bool {
	if len(c.Argv) == 2 && (lexicon.In("--version -version --help", c.Argv[1]) || lexicon.In(shortVersions, c.Name+c.Argv[1])) {
		return c.Known() || !strings.Contains(c.Argv[0], "/") // a project's own program may ignore its arguments
	}
	last := len(c.Flags) - 1
	shortHelp := last >= 0 && c.Flags[last] == flags.Flag{Name: "-h"} && c.Argv[len(c.Argv)-1] == "-h" && c.Dash < 0
	return c.Program.Capability != "" && c.Program.StopAt == 0 && (c.Has("--help -help") || shortHelp && len(c.Program.Target) > 0)
}

// Did names the call's action by the words of its verb.
func (c *Call) Did(words ...string) {
	c.verb = words
	c.Action = strings.TrimSpace(c.Name + " " + strings.Join(words, " "))
}

// Atlas gives the registered names as seen from the call's folder.
func (c *Call) Atlas() *reach.Atlas {
	if c.Away {
		return c.atlas(c.dir)
	}
	return c.atlas(c.Dir)
}

// Offline says that the program connects to nothing and changes nothing.
func (c *Call) Offline() { c.Reach(policy.Read, nil) }

// Stays says that the program connects to nothing. It may still write where it runs, unless its verb only shows something.
func (c *Call) Stays() {
	effect, _ := EffectOfName(strings.Join(c.verb, " ") + " " + c.Operand(len(c.verb)))
	if len(c.Operands) > 0 && effect != policy.Read && !lexicon.In("help lint template routes about env heads", c.Operand(0)) {
		c.Reach(policy.Write, nil)
	} else {
		c.Offline()
	}
}

// Reach notes an effect on targets. With none, it falls on the machine that the program runs on.
func (c *Call) Reach(effect policy.Effect, targets []Target) {
	c.notes++
	if len(targets) == 0 && len(c.PartOf) == 0 {
		return
	}
	rule := cmp.Or(c.Program.ID(), "program")
	for _, word := range c.verb {
		if c.shown(word) == word && word != "" {
			rule += "." + strings.ToLower(word)
		}
	}
	c.record(rule, c.Program.Capability, effect, targets)
}

func (c *Call) record(rule string, capability policy.Capability, effect policy.Effect, targets []Target) {
	if effect == policy.NoEffect {
		return
	}
	note := func(target Target, capability policy.Capability) {
		c.add(Touch{target.Project, target.Environment, capability, effect, rule, c.route(target.How)})
	}
	elsewhere := false
	for _, target := range withinAccount(targets) {
		note(target, cmp.Or(capability, target.Capability))
		c.sights(target.Name) // what the program prints may aim a later one
		elsewhere = elsewhere || target.Kind != policy.NameStage
	}
	for _, target := range c.PartOf {
		if elsewhere {
			break
		}
		// A statement sent through ssh uses both capabilities, and so takes the stricter level.
		note(target, c.capability)
		if capability != "" && capability != policy.Default {
			note(target, capability)
		}
	}
}

// Using gives the call with another capability than its row's.
func (c *Call) Using(capability policy.Capability) *Call {
	other, program := *c, *c.Program
	program.Capability, other.Program = capability, &program
	return &other
}

// Start follows another program that this one starts, and passes on what it prints.
func (c *Call) Start(args ...string) { c.Out = c.Exec(args...) }

// Shell follows a script that this program hands to a shell, and passes on what it prints.
func (c *Call) Shell(script string, args ...string) {
	c.Offline()
	c.Out = c.Script(script, args...)
}

// Step gives the call one named step further along its route.
func (c *Call) Step(name string) *Call {
	next := *c
	next.Process = c.Through(name)
	return &next
}

// Remote gives the call as it goes on in a remote machine that is part of targets. Getting there is a read.
func (c *Call) Remote(targets []Target) *Call {
	c.Reach(policy.Read, targets)
	if len(targets) == 0 && c.Program.Capability != policy.CapSSH { // a pod that is reached from a live machine is live
		targets = c.PartOf
	}
	place := &Place{Trace: c.Trace, Away: true, remote: true, PartOf: targets, capability: c.Program.Capability}
	if len(targets) > 0 { // a later login finds what an earlier one has left
		place.written = Memo(c.Trace, "files on\x00"+targets[0].Project+" "+targets[0].Environment+" "+string(place.capability),
			func() map[string]*written { return map[string]*written{} })
	}
	return c.in(place)
}

// Container gives the call as it goes on in a container on targets, or with none on the present machine.
func (c *Call) Container(targets []Target) *Call {
	if len(targets) > 0 {
		return c.Remote(targets)
	}
	return c.in(&Place{Trace: c.Trace, Away: true, remote: c.remote, PartOf: c.PartOf, capability: c.capability})
}

func (c *Call) in(place *Place) *Call {
	there := c.Step(c.Action)
	there.Place, there.Machine = place, place
	there.Dir, there.Env = "/", (*bash.Env)(nil).With(bash.Value{Name: "HOME", Text: "/root", Origin: bash.Inherited})
	return there
}

// Mount shows a folder of the place that from is in at a path of this one.
func (c *Call) Mount(from *Call, outside, inside string) {
	c.mounts = append(c.mounts, mount{path.Clean(inside), from.Path(outside), from.Place})
}

// ReadFile and Glob make a call the readers' FS, in which a relative name starts at the call's folder.
func (c *Call) ReadFile(name string) (string, bool) { return c.Place.ReadFile(c.Path(name)) }

// Glob gives the files that match a pattern.
func (c *Call) Glob(pattern string) []string { return c.Place.Glob(c.Path(pattern)) }

// Input gives the contents of a file that the program is told to read, with "-" for its standard input.
// A pattern gives every file that it matches, and what cannot be read is a hole.
func (c *Call) Input(name string) bash.Stream {
	if name == "-" || name == "/dev/stdin" {
		if c.Stdin == nil {
			return bash.Unseen
		}
		return c.Stdin
	}
	var parts []bash.Stream
	for _, file := range c.Files(name) {
		if stream := c.Open(file); stream != nil {
			parts = append(parts, stream)
		} else if file != "/dev/null" {
			parts = append(parts, bash.Unseen)
		}
	}
	return bash.Concat(parts...)
}

// Files resolves a name, which may be a pattern that the shell would have expanded.
func (c *Call) Files(name string) []string {
	if file := c.Path(name); strings.ContainsAny(name, "*?[") {
		if files := c.Glob(file); len(files) > 0 {
			return files
		}
	}
	return []string{c.Path(name)}
}

// OnForge notes a change to a repository on GitHub or its like.
func (c *Call) OnForge(repository, kind string) {
	if bash.HasHole(repository) || !strings.Contains(repository, "/") {
		repository = ""
	}
	if action := (ForgeAction{repository, kind, c.Action}); !slices.Contains(c.Forge, action) {
		c.Forge = append(c.Forge, action)
	}
}
