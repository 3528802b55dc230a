// Package bash follows a Bash script without executing anything. It keeps track of variables, folders,
// pipes and branches, and hands each program that would run to a Machine as plain facts.
package bash

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Bounds on one analysis. Past one, the text that was not followed goes to Machine.Lost.
const (
	maxDepth      = 24       // scripts, wrappers and functions inside each other
	baseSteps     = 50_000   // statements, plus one for each byte of the command
	spareSteps    = 100      // left to each top-level statement, whatever the ones before it spent
	tooDeepSteps  = 100      // charged on reaching maxDepth, so that endless recursion spends the steps soon
	maxRounds     = 256      // turns of one loop
	maxStates     = 12       // combinations of branches followed side by side
	maxValueBytes = 16 << 20 // one variable or stream
	maxTotalBytes = 96 << 20 // all expansions together
)

// Machine is what a script runs on: the files it sees, and the programs it can start.
type Machine interface {
	// Run takes note of a program, and gives what it would print.
	Run(cmd *Command) Stream
	// Resolve gives the absolute path, with slashes, of what a name means in a folder.
	Resolve(dir, name string) string
	// Open gives a file's contents at this point of the script, or nil where there is no such file.
	Open(path string) Stream
	// Unread gives what stands for a file that Open does not find.
	Unread(by Process, path string) Stream
	// Write takes note of a redirection, to a file or to the Terminal.
	Write(by Process, path string, content Stream, appending bool)
	Exists(path string) bool
	Glob(pattern string) []string
	// Absent gives what a variable that is not set stands for; usually nothing.
	Absent(dir, name string) string
	// Lost takes text that could not be followed, and the cause.
	Lost(by Process, text, cause string)
}

// Terminal is the path of what is printed past any pipe or substitution, as to standard error.
const Terminal = "/dev/tty"

// Process is the setting in which a script or program starts.
type Process struct {
	Machine Machine
	Dir     string
	Env     *Env
	// Stdin is nil for a terminal.
	Stdin Stream
	// Via names the scripts and tasks that led here, outermost first.
	Via []string
	// Source is the text of the statement being followed, and Offset is where it starts in its script.
	Source string
	Offset uint
	// Expanded holds the variables that went into that statement's words.
	Expanded []Value
	// MetUnset says that the statement read a variable which is not set here.
	MetUnset bool

	exportedFuncs map[string]function
	depth         int
	analysis      *analysis
}

// Command is a program that would run. Args[0] is its name as written.
type Command struct {
	Process
	Args []string
	// Gaps holds the places before the last word where an unquoted variable that is not set has left no word.
	// The agent's shell may have such a variable.
	Gaps []int
}

// analysis is what all the processes of one analysis share.
type analysis struct {
	// versions holds the texts that unsure branches have written to each file.
	versions     map[place][]version
	branches     int
	steps, bytes int // what is left of its bounds
	pipes        int
	scripts      map[string]parsed
	keptBytes    int
}

// Start gives the first process of an analysis of a text of this size.
func Start(machine Machine, dir string, env *Env, size int) Process {
	return Process{Machine: machine, Dir: dir, Env: env, analysis: &analysis{steps: baseSteps + size, bytes: maxTotalBytes}}
}

// LimitSteps lowers how many more statements the whole analysis follows.
func (p Process) LimitSteps(steps int) { p.analysis.steps = min(p.analysis.steps, steps) }

// Through gives the process one named step further along its route.
func (p Process) Through(step string) Process {
	p.Via = append(slices.Clip(p.Via), step)
	return p
}

// Path resolves a file name as the process would.
func (p Process) Path(name string) string {
	name = filepath.ToSlash(name)
	if name == "~" || strings.HasPrefix(name, "~/") {
		name = p.Env.Get("HOME") + name[1:]
	}
	return p.Machine.Resolve(p.Dir, name)
}

// Exec follows a program started directly, with no shell in between.
func (p Process) Exec(args ...string) Stream {
	if len(args) == 0 {
		return nil
	}
	if !p.enter(strings.Join(args, " ")) {
		return Unseen
	}
	return p.Machine.Run(&Command{Process: p, Args: args})
}

// Script follows a script in a new shell. Args are $0, $1 and so on.
func (p Process) Script(text string, args ...string) Stream {
	if !p.enter(text) {
		return Unseen
	}
	if len(args) == 0 {
		args = []string{"sh"}
	}
	r := &runner{Process: p, funcs: maps.Clone(p.exportedFuncs), traces: p.Env.traces()}
	f := frame{in: &input{stream: p.Stdin}, out: &output{}}
	if len(p.Via) > 0 {
		f.origin.Name = p.Via[len(p.Via)-1]
	}
	states := r.script(text, &state{dir: p.Dir, args: args}, f)
	for _, trap := range r.traps {
		for _, s := range states {
			s.flow = running
		}
		states = r.each(states, func(s *state) []*state { return r.script(trap, s, f) })
	}
	return Concat(f.out.parts...)
}

func (p *Process) enter(text string) bool {
	p.depth++
	p.analysis.steps--
	switch {
	case p.depth > maxDepth:
		p.analysis.steps -= tooDeepSteps
		p.Machine.Lost(*p, text, "scripts and wrappers are nested too deeply to follow")
	case p.analysis.steps < 0:
		p.Machine.Lost(*p, text, tooLong)
	default:
		return true
	}
	return false
}

const tooLong = "the command runs too many steps to follow"
