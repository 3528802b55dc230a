// Package recipe turns a call of make, just, task or a package script into the shell that it would run. It runs nothing:
// a value that the runner would take from a command is left as a command substitution.
package recipe

import (
	"strconv"
	"strings"

	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// Bounds on one call. Past any of them the steps end with one that is Incomplete.
const (
	maxSteps = 10_000
	maxDepth = 100
	// maxWork counts the bytes that are parsed and produced.
	maxWork = 64 << 20
	// stepCost is the least work charged for an expansion or a task, so that empty ones are bounded too.
	stepCost = 128
)

// commandMark surrounds the number of a command whose output is part of a value.
const commandMark = "\uE002"

// Step is a script that one shell runs.
type Step struct {
	// Name is the target, recipe, task or script that it belongs to.
	Name, Script, Dir string
	// Env is exported over the inherited environment.
	Env []toolconfig.Variable
	// Automatic is exported too. The runner sets it of its own accord, so it aims nothing.
	Automatic []toolconfig.Variable
	// EnvFiles are loaded beneath the environment, so the first to set a variable wins. They may be missing.
	EnvFiles []string
	// Args are the script's $1 and so on.
	Args []string
	// Incomplete marks a last, empty step: a bound was reached, and the runner may do more than the steps show.
	Incomplete bool
	// Missing stands for a task that another depends on, and that is not declared in any file that was read.
	Missing bool
}

// plan gathers the steps of one call within the bounds.
type plan struct {
	fs       toolconfig.FS
	getenv   toolconfig.Getenv
	steps    []Step
	commands []string
	work     int
	depth    int
	cut      bool
}

// spend charges work, and reports whether any is left.
func (p *plan) spend(bytes int) bool {
	p.work += bytes
	p.cut = p.cut || p.work > maxWork
	return p.work <= maxWork
}

// enter reports whether one more level may be entered. If so, leave must follow.
func (p *plan) enter() bool {
	if p.depth >= maxDepth || len(p.steps) >= maxSteps || !p.spend(stepCost) {
		p.cut = true
		return false
	}
	p.depth++
	return true
}

func (p *plan) leave() { p.depth-- }

// charged gives text if there is work left for it, and otherwise nothing.
func (p *plan) charged(text string) string {
	if !p.spend(len(text)) {
		return ""
	}
	return text
}

// replaceAll is strings.ReplaceAll, charged before the result is built.
func (p *plan) replaceAll(text, old, replacement string) string {
	if old == "" || !p.spend(strings.Count(text, old)*len(replacement)) {
		return text
	}
	return strings.ReplaceAll(text, old, replacement)
}

// outputOf gives one word that stands for the output of command until a step is added.
func (p *plan) outputOf(command string) string {
	p.commands = append(p.commands, "$("+p.render(strings.TrimSpace(command), verbatim)+")")
	return commandMark + strconv.Itoa(len(p.commands)-1) + commandMark
}

// render turns the marks of outputOf into command substitutions, and passes the text between them through escape.
func (p *plan) render(text string, escape func(string) string) string {
	if !strings.Contains(text, commandMark) {
		return escape(text)
	}
	parts := strings.Split(text, commandMark)
	for i, part := range parts {
		if n, err := strconv.Atoi(part); i%2 == 1 && err == nil && n >= 0 && n < len(p.commands) {
			parts[i] = p.charged(p.commands[n])
		} else {
			parts[i] = escape(part)
		}
	}
	return strings.Join(parts, "")
}

func (p *plan) add(step Step) {
	if strings.TrimSpace(step.Script) == "" || !p.enter() {
		return
	}
	defer p.leave()
	var exports strings.Builder
	var known []toolconfig.Variable
	for _, variable := range step.Env {
		p.spend(stepCost)
		if strings.Contains(variable.Value, commandMark) {
			exports.WriteString("export " + variable.Name + `="` + p.render(variable.Value, shellword.InDoubleQuotes) + "\"\n")
		} else {
			known = append(known, variable)
		}
	}
	step.Script, step.Env = exports.String()+p.render(step.Script, verbatim), known
	p.steps = append(p.steps, step)
}

func (p *plan) result() []Step {
	if p.cut {
		return append(p.steps, Step{Incomplete: true})
	}
	return p.steps
}

func verbatim(text string) string { return text }

// findFile gives file if one is named, and otherwise the nearest of names.
func findFile(fs toolconfig.FS, dir, file string, names ...string) (path, text string, found bool) {
	if file != "" {
		return toolconfig.FindIn(fs, dir, file)
	}
	return toolconfig.FindUpward(fs, dir, names...)
}
