package bash

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// builtin follows the commands that act on the shell itself. It gives nil for any other.
func (r *runner) builtin(w *words, args []string) []*state {
	s, f := w.state, w.frame
	name, rest := args[0], args[1:]
	previous := s.status
	s.status = succeeded
	switch name {
	case ":", "true", "shopt", "umask", "ulimit", "hash", "disown", "unalias":
	case "wait":
		s.status = either
	case "false":
		s.status = failed
	case "[", "test":
		s.status, s.guessed = w.testArgs(slices.DeleteFunc(rest, func(arg string) bool { return arg == "]" })), w.sawAbsent
	case "cd", "pushd", "popd":
		r.changeDir(s, f, name, operands(rest))
	case "exit", "return", "break", "continue":
		s.leave(name, rest, previous)
	case "shift":
		by, err := strconv.Atoi(append(rest, "1")[0])
		s.status = statusOf(err == nil && by >= 0 && by < len(s.args))
		if s.status == succeeded {
			s.args = append(s.args[:1:1], s.args[1+by:]...)
			r.changed(s)
		}
	case "set":
		if len(rest) == 0 {
			r.print(s, f, r.external(w, []string{"printenv"}))
		}
		r.setOptions(s, rest)
	case "unset":
		for _, name := range operands(rest) {
			if rest[0] == "-f" {
				delete(r.funcs, name)
			} else {
				r.ownVars(s)[name] = variable{}
			}
		}
	case "export": // reached through a variable or a wrapper; otherwise the parser makes it a declaration
		r.declareWords(w, name, rest)
	case "read", "mapfile", "readarray":
		r.read(w, name, rest)
	case "getopts":
		r.getopts(w, rest)
	case "alias":
		for _, arg := range rest {
			if name, text, defines := strings.Cut(arg, "="); defines {
				r.aliases = put(r.aliases, name, text)
			}
		}
	case "trap":
		rest = operands(rest)
		if len(rest) > 1 && !slices.Contains(r.traps, rest[0]) {
			r.traps = append(r.traps, rest[0])
		}
	case "printf":
		if len(rest) < 3 || rest[0] != "-v" {
			return nil
		}
		r.assignText(s, rest[1], r.external(w, append(args[:1:1], rest[2:]...)).Read(), f.origin)
	case "eval":
		return r.nested(s, f, args, func() []*state { return r.script(strings.Join(rest, " "), s, f) })
	case "source", ".":
		return r.source(w, rest)
	case "command", "builtin", "exec":
		if slices.Contains(rest[:min(len(rest), 1)], "-v") || slices.Contains(rest[:min(len(rest), 1)], "-V") {
			return nil
		}
		rest = operands(rest)
		if len(rest) > 0 {
			return r.nested(s, f, args, func() []*state { return r.run(w, rest, false) })
		}
	default:
		return nil
	}
	return []*state{s}
}

// operands drops leading options.
func operands(args []string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		args = args[1:]
	}
	return args
}

func (s *state) leave(how string, args []string, previous status) {
	s.status = previous
	if len(args) > 0 && (how == "exit" || how == "return") {
		s.status = statusOf(args[0] == "0")
	}
	switch {
	case how == "break":
		s.flow = breaking
	case how == "continue":
		s.flow = continuing
	case s.guessed && s.status == failed:
		// `[ -z "$TOKEN" ] && exit 1` must not hide the rest: the agent's shell has variables that the hook lacks.
	case how == "return":
		s.flow = returning
	default:
		s.flow = exited
	}
}

func (r *runner) changeDir(s *state, f frame, how string, args []string) {
	to := append(args, "~")[0]
	switch last := len(s.dirStack) - 1; {
	case how == "popd" && last < 0:
		return
	case how == "popd":
		to, s.dirStack = s.dirStack[last], s.dirStack[:last]
	case how == "pushd":
		s.dirStack = append(slices.Clip(s.dirStack), s.dir)
	case to == "-":
		to = r.variable(s, "OLDPWD").Str
	}
	if HasHole(to) {
		return // most often the project's own top, which the present folder stands for best
	}
	r.assignText(s, "OLDPWD", s.dir, Origin{Kind: Automatic})
	s.dir = r.process(s, f).Path(to)
}

func (r *runner) setOptions(s *state, args []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" || !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			if arg == "--" {
				i++
			}
			s.args = append(s.args[:1:1], args[i:]...)
			r.changed(s)
			return
		}
		all := strings.Contains(arg, "a")
		if strings.Contains(arg, "x") || i+1 < len(args) && args[i+1] == "xtrace" {
			r.traces = arg[0] == '-'
		}
		if strings.HasSuffix(arg, "o") && i+1 < len(args) {
			i++
			all = all || args[i] == "allexport"
		}
		if all {
			s.exportAll = arg[0] == '-'
			r.changed(s)
		}
	}
}

func (r *runner) source(w *words, args []string) []*state {
	s, f := w.state, w.frame
	if len(args) == 0 {
		return []*state{s}
	}
	file := r.process(s, f).Path(args[0])
	if base := path.Base(file); base == "nvm.sh" || base == "sdkman-init.sh" || base == "asdf.sh" {
		return []*state{s} // thousands of lines that only define the version manager's command
	}
	stream := r.Machine.Open(file)
	if file == "/dev/stdin" {
		stream = f.in.stream
	}
	if stream == nil {
		// A file that cannot be seen is a program that cannot be seen into.
		r.external(w, append([]string{"source"}, args...))
		s.status = either
		return []*state{s}
	}
	if !strings.HasPrefix(file, "/dev/") {
		f.origin = Origin{Kind: Loaded, Name: path.Base(file)}
	}
	return r.nested(s, f, append([]string{file}, args[1:]...), func() []*state {
		follow := func() []*state { return resume(r.script(stream(), s, f), returning) }
		return r.scoped(s, func() []*state {
			r.makeLocal(s, "BASH_SOURCE")
			r.assignText(s, "BASH_SOURCE", file, Origin{Kind: Automatic})
			if len(args) > 1 {
				return r.withArgs(s, args[1:], follow)
			}
			return follow()
		})
	})
}
