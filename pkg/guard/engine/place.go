package engine

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/policy"
)

// Place is a machine that commands run on: this one, a container on it, or a remote one.
// It is the shell's Machine and the readers' FS, and sees the files that the command has written so far.
type Place struct {
	*Trace
	// Away says that this machine's files and variables are not there.
	Away bool
	// PartOf holds the environments that the place belongs to.
	PartOf []Target

	remote     bool // its localhost is not ours
	capability policy.Capability
	mounts     []mount
	written    map[string]*written
	lastLost   string
}

type mount struct {
	inside, outside string
	on              *Place
}

// written is a file as the command leaves it. Without parts it has been removed.
type written struct{ parts []bash.Stream }

// Absent implements bash.Machine. A variable that an environment lists may be set in the agent's shell, unseen by the hook.
func (p *Place) Absent(dir, name string) string {
	if p.Away {
		return ""
	}
	if names, _ := p.atlas(dir).Variable(name); len(names) > 0 {
		return p.StandIn(secretsHome.Targets(names))
	}
	return ""
}

// Run implements bash.Machine.
func (p *Place) Run(cmd *bash.Command) bash.Stream {
	name := strings.TrimSuffix(path.Base(filepath.ToSlash(cmd.Args[0])), ".exe")
	c := &Call{Process: cmd.Process, Place: p, Name: name, Argv: cmd.Args, Program: p.program(name), Out: bash.Unseen}
	c.UnderRules(cmd.Args[0], cmd.Args[1:], c.follow)
	return c.Out
}

// Lost implements bash.Machine: whatever is named in text that was not followed may be reached, to no known effect.
func (p *Place) Lost(by bash.Process, text, cause string) {
	c := &Call{Process: by, Place: p, Name: "shell", Program: &p.catalog.Other}
	if text == p.lastLost { // past a bound, every further statement of a script comes here
		return
	}
	p.lastLost = text
	p.Sees(text)
	targets := Found{Before: "cannot be followed (" + cause + ") and names "}.Targets(p.sighted())
	c.record("shell.unreadable", "", policy.Unknown, targets)
	c.TamperIfMentioned(text)
}

// Write implements bash.Machine.
func (p *Place) Write(by bash.Process, file string, content bash.Stream, appending bool) {
	c := &Call{Process: by, Place: p, Name: "shell", Program: &p.catalog.Other, Action: p.Keywords(">")[0]}
	if address, isSocket := strings.CutPrefix(file, "/dev/tcp/"); isSocket { // Bash connects, as netcat would
		c.Stdin = content
		c.Start(append([]string{"nc"}, strings.Split(address, "/")...)...)
		return
	}
	c.Save(file, content, appending)
}

func (p *Place) store(file string, content bash.Stream, appending bool) {
	switch before := p.written[file]; {
	case content == nil:
		remember(&p.written, file, &written{})
	case appending && before != nil:
		before.parts = append(before.parts, content)
	case appending:
		remember(&p.written, file, &written{[]bash.Stream{p.Open(file), content}})
	default:
		remember(&p.written, file, &written{[]bash.Stream{content}})
	}
}

// onDisk gives the place and path at which a file that the command has not written is found, or nil.
func (p *Place) onDisk(file string) (*Place, string) {
	for _, m := range p.mounts {
		if rest, inside := strings.CutPrefix(file, m.inside); inside && (rest == "" || rest[0] == '/') {
			return m.on, m.outside + rest
		}
	}
	if p.Away || bash.HasHole(file) {
		return nil, ""
	}
	return p, file
}

// Open implements bash.Machine.
func (p *Place) Open(file string) bash.Stream {
	if w := p.written[file]; w != nil {
		if len(w.parts) == 0 {
			return nil
		}
		return bash.Concat(w.parts...)
	}
	on, file := p.onDisk(file)
	switch {
	case on == nil || on == p && !p.Exists(file):
		return nil
	case on != p:
		return on.Open(file)
	}
	return func() string {
		if text, readable := p.fromDisk(file); readable {
			return text
		}
		return bash.Hole
	}
}

// maxReadBytes bounds all that one call reads from disk.
const maxReadBytes = 64 << 20

func (p *Place) fromDisk(file string) (string, bool) {
	type contents struct {
		text     string
		readable bool
	}
	read := Memo(p.Trace, "file\x00"+file, func() (c contents) {
		if p.bytesRead < maxReadBytes {
			text, err := p.host.Files.ReadFile(file)
			c.text, c.readable = text, err == nil
			p.bytesRead += len(c.text)
		}
		return c
	})
	return read.text, read.readable
}

// maxScriptBytes parts scripts from compiled programs, which are not worth reading.
const maxScriptBytes = 1 << 20

// ScriptText gives the text of a file that is small enough to be a script.
func (p *Place) ScriptText(file string) (string, bool) {
	if on, onDisk := p.onDisk(file); p.written[file] == nil && on != nil {
		if info, err := p.host.Files.Stat(onDisk); err == nil && info.Size() > maxScriptBytes {
			return "", false
		}
	}
	text, readable := p.ReadFile(file)
	return text, readable && !strings.Contains(text, "\x00")
}

// ReadFile implements toolconfig.FS.
func (p *Place) ReadFile(file string) (string, bool) {
	if p.written[file] != nil {
		stream := p.Open(file)
		return stream.Read(), stream != nil
	}
	switch on, file := p.onDisk(file); on {
	case nil:
		return "", false
	case p:
		return p.fromDisk(file)
	default:
		return on.ReadFile(file)
	}
}

// Exists implements bash.Machine.
func (p *Place) Exists(file string) bool {
	if w := p.written[file]; w != nil {
		return len(w.parts) > 0
	}
	on, file := p.onDisk(file)
	if on == nil {
		return false
	}
	_, err := p.host.Files.Stat(file)
	return err == nil
}

// IsFolder reports whether a folder on this machine has the name.
func (p *Place) IsFolder(name string) bool {
	if p.Away {
		return false
	}
	info, err := p.host.Files.Stat(name)
	return err == nil && info.IsDir()
}

// Glob implements bash.Machine and toolconfig.FS.
func (p *Place) Glob(pattern string) []string {
	var files []string
	if !p.Away {
		files = p.host.Files.Glob(pattern)
	}
	for file, w := range p.written {
		if matched, _ := path.Match(pattern, file); matched && len(w.parts) > 0 {
			files = append(files, file)
		}
	}
	// As in the shell, a wildcard does not match a leading dot.
	files = slices.DeleteFunc(files, func(file string) bool { return strings.Count(file, "/.") > strings.Count(pattern, "/.") })
	slices.Sort(files)
	return slices.Compact(files)
}

// Remembered parses files once in a call, unless the command has written one of them.
func Remembered[V any](p *Place, what string, files []string, parse func() V) V {
	if p.Away || slices.ContainsFunc(files, func(file string) bool { return p.written[file] != nil }) {
		return parse()
	}
	return Memo(p.Trace, what+"\x00"+strings.Join(files, "\x00"), parse)
}
