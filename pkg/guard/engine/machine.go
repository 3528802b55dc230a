package engine

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/policy"
)

// machine is where commands run: this one, a container on it, or a remote one. It sees the files that the command has written so far.
type machine struct {
	*Trace
	away       bool
	partOf     []Target
	remote     bool // its localhost is not ours
	capability policy.Capability
	mounts     []mount
	written    map[string]*written
	lastLost   string
	// tentative is set while a program is followed under another reading of its arguments than the plain one.
	tentative bool
}

type mount struct {
	inside, outside string
	on              *machine
}

// written is a file as the command leaves it. Without parts it has been removed.
type written struct{ parts []bash.Stream }

// call gives a process that has no model of its own.
func (m *machine) call(p bash.Process, name string) *Call {
	return &Call{
		Program: &m.catalog.Unknown, Name: name, Dir: p.Dir, Env: p.Env, Stdin: p.Stdin, Away: m.away, PartOf: m.partOf,
		process: p, on: m, account: &account{},
	}
}

// Absent implements bash.Machine. A variable that an environment lists may be set in the agent's shell, unseen by the hook.
func (m *machine) Absent(dir, name string) string {
	if m.away {
		return m.absentSecret(dir, name)
	}
	if names, _ := m.index(dir).Variable(name); len(names) > 0 {
		return m.standIn(secretsHome.Targets(names)) + m.absentSecret(dir, name)
	}
	return m.absentSecret(dir, name)
}

// Lost implements bash.Machine: whatever is named in text that was not followed may be reached, to no known effect.
func (m *machine) Lost(by bash.Process, text, cause string) {
	c := m.call(by, "shell")
	if text == m.lastLost || m.tentative { // past a bound, every further statement of a script comes here
		return
	}
	m.lastLost = text
	m.mentionText(text)
	targets := Found{Before: "cannot be followed (" + cause + ") and names "}.Targets(m.mentions())
	c.record("shell.unreadable", "", policy.Unknown, targets)
	TamperIfMentioned(c, text)
}

// Write implements bash.Machine.
func (m *machine) Write(by bash.Process, file string, content bash.Stream, appending bool) {
	if file == bash.Terminal {
		m.onTerminal = append(m.onTerminal, content)
		return
	}
	c := m.call(by, "shell")
	c.Action = Keywords(c, ">")[0]
	if address, isSocket := strings.CutPrefix(file, "/dev/tcp/"); isSocket { // Bash connects, as netcat would
		c.Stdin = content
		c.Start(append([]string{"nc"}, strings.Split(address, "/")...)...)
		return
	}
	c.Save(file, content, appending)
}

func (m *machine) store(file string, content bash.Stream, appending bool) {
	switch before := m.written[file]; {
	case m.tentative && before != nil:
	case content == nil:
		remember(&m.written, file, &written{})
	case appending && before != nil:
		before.parts = append(before.parts, content)
	case appending:
		remember(&m.written, file, &written{[]bash.Stream{m.Open(file), content}})
	default:
		remember(&m.written, file, &written{[]bash.Stream{content}})
	}
}

// onDisk gives the place and path at which a file that the command has not written is found, or nil.
func (m *machine) onDisk(file string) (*machine, string) {
	for _, mounted := range m.mounts {
		if rest, inside := strings.CutPrefix(file, mounted.inside); inside && (rest == "" || rest[0] == '/') {
			if mounted.inside == mounted.outside {
				return mounted.on, file
			}
			return mounted.on, mounted.outside + rest
		}
	}
	if m.away || bash.HasHole(file) {
		return nil, ""
	}
	return m, file
}

// Open implements bash.Machine.
func (m *machine) Open(file string) bash.Stream {
	if w := m.written[file]; w != nil {
		if len(w.parts) == 0 {
			return nil
		}
		return bash.Concat(w.parts...)
	}
	on, file := m.onDisk(file)
	switch {
	case on == nil || on == m && !m.Exists(file):
		return nil
	case on != m:
		return on.Open(file)
	}
	m.usesFile(file)
	return func() string {
		if text, readable := m.fromDisk(file); readable {
			return text
		}
		return bash.Hole
	}
}

// maxReadBytes bounds all that one call reads from disk.
const maxReadBytes = 64 << 20

func (m *machine) fromDisk(file string) (string, bool) {
	type contents struct {
		text     string
		readable bool
	}
	if m.listedDisk().lacks(file) {
		return "", false
	}
	read := memo(m.Trace, "file\x00"+file, func() (c contents) {
		if m.bytesRead >= maxReadBytes {
			m.unreadable++
			return c
		}
		text, err := m.host.Files.ReadFile(file)
		m.bytesRead += len(text)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			// Programs look for files under names that a folder may have, such as .env and .git.
			if info, err := m.host.Files.Stat(file); errors.Is(err, fs.ErrPermission) || err == nil && !info.IsDir() && file != "/dev/null" {
				m.unreadable++
			}
		}
		return contents{text, err == nil}
	})
	return read.text, read.readable
}

func (m *machine) readFile(file string) (string, bool) {
	if m.written[file] != nil {
		stream := m.Open(file)
		return stream.Read(), stream != nil
	}
	switch on, file := m.onDisk(file); on {
	case nil:
		return "", false
	case m:
		return m.fromDisk(file)
	default:
		return on.readFile(file)
	}
}

// Exists implements bash.Machine.
func (m *machine) Exists(file string) bool {
	if w := m.written[file]; w != nil {
		return len(w.parts) > 0
	}
	on, file := m.onDisk(file)
	if on == nil {
		return false
	}
	_, err := m.host.Files.Stat(file)
	return err == nil
}

// Glob implements bash.Machine.
func (m *machine) Glob(pattern string) []string {
	var files []string
	if !m.away {
		files = m.host.Files.Glob(pattern)
	}
	for _, mounted := range m.mounts {
		if rest, inside := strings.CutPrefix(pattern, mounted.inside+"/"); inside {
			for _, file := range mounted.on.Glob(mounted.outside + "/" + rest) {
				files = append(files, mounted.inside+strings.TrimPrefix(file, mounted.outside))
			}
		}
	}
	fixed := pattern[:strings.IndexAny(pattern+"*", `*?[\`)]
	for file, w := range m.written {
		if len(w.parts) == 0 || !strings.HasPrefix(file, fixed) {
			continue
		}
		for at := file; len(at) >= max(len(fixed), 1); at = at[:max(strings.LastIndexByte(at, '/'), 0)] {
			if matched, _ := path.Match(pattern, at); matched {
				files = append(files, at)
			}
		}
	}
	// As in the shell, a wildcard does not match a leading dot.
	files = slices.DeleteFunc(files, func(file string) bool { return hasMoreHiddenParts(file, pattern) })
	slices.Sort(files)
	return slices.Compact(files)
}
