// Package powershell follows a PowerShell script without executing anything. Like package bash, it keeps track of variables,
// folders, pipes and branches, and hands each program that would run to the process's Machine.
// A cmdlet that reaches something is handed over as the program that does the same: Invoke-RestMethod as curl, Remove-Item as rm.
package powershell

import (
	"path"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/powershell/syntax"
)

// Bounds on one script. Past one, the statement that was not followed goes to Machine.Lost.
const (
	maxDepth  = 48       // functions, blocks and scripts inside each other
	baseWork  = 20 << 20 // in bytes built, with stepCost for each statement or expression; as much again for each byte of the script
	stepCost  = 64
	maxRounds = 256 // items of one list that are followed one by one
	maxStates = 12  // combinations of branches followed side by side
)

// Run follows a script that is typed or given with -Command, and gives what it would print.
func Run(process bash.Process, script string) bash.Stream {
	r := newRunner(process, script)
	r.script(script, call{input: linesOf(process.Stdin)})
	return r.printed()
}

// RunFile follows a script that is given with -File. Its arguments are plain words, of which -Name names a parameter.
func RunFile(process bash.Process, file, script string, args []string) bash.Stream {
	r := newRunner(process, script)
	r.scriptFile(file, script, call{arguments: argumentsOf(args), input: linesOf(process.Stdin)})
	return r.printed()
}

type runner struct {
	state
	process bash.Process
	// others are the states that the statement being followed may also end in.
	others []state
	// standsFor is the cmdlet that is being handed over as a program, which a message should name too.
	standsFor string
	aliases   map[string]string
	functions map[string]*syntax.Block
	// shown is what Write-Host has printed, which no variable or pipe takes.
	shown       []value
	output      []value
	work, depth int
}

func newRunner(process bash.Process, script string) *runner {
	return &runner{
		process: process, state: state{dir: process.Dir, env: process.Env},
		aliases: map[string]string{}, functions: map[string]*syntax.Block{}, work: baseWork + stepCost*len(script),
	}
}

func (r *runner) printed() bash.Stream { return streamOf(append(r.shown, r.output...)) }

// here gives the process in which a program would start now.
func (r *runner) here() bash.Process {
	process := r.process
	process.Dir, process.Env, process.Stdin = r.dir, r.env, nil
	return process
}

func (r *runner) lose(cause string) { r.process.Machine.Lost(r.here(), r.process.Source, cause) }

// spend charges work, and reports whether any is left.
func (r *runner) spend(work int) bool {
	r.work -= work
	return r.work >= 0
}

// script follows a text in the present scope.
func (r *runner) script(text string, c call) {
	parsed := syntax.Parse(text)
	r.bind(parsed.Block, c)
	r.block(parsed.Block)
	if parsed.Rejected != "" {
		r.process.Machine.Lost(r.here(), parsed.Rejected, "the PowerShell parser rejects the command")
	}
}

func (r *runner) scriptFile(file, text string, c call) {
	outer := r.process
	r.process = r.process.Through(path.Base(file))
	r.scoped(c, func() {
		r.set("psscriptroot", textOf(path.Dir(file)))
		r.set("pscommandpath", textOf(file))
		r.script(strings.TrimPrefix(text, "\uFEFF"), c)
		r.resume(exited)
	})
	r.process = outer
}
