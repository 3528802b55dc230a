package engine

import (
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Path resolves a file name as the program would.
func (c *Call) Path(name string) string { return c.Process().Path(name) }

// ReadFile gives a file as the command has left it so far. With Glob it makes a call a toolconfig.FS.
func (c *Call) ReadFile(name string) (string, bool) { return c.on.readFile(c.Path(name)) }

// ParsedDocument makes a call a toolconfig.DocumentCache.
func (c *Call) ParsedDocument(file, text string) toolconfig.Document {
	type parsed struct {
		text     string
		document toolconfig.Document
	}
	byFile := Memo(c, "documents", func() map[string]parsed { return map[string]parsed{} })
	if byFile[file].text != text {
		byFile[file] = parsed{text, toolconfig.ParseDocument(file, text)}
	}
	return byFile[file].document
}

// Walk makes a call a toolconfig.Walkable, for a folder that it sees as it is on disk.
func (c *Call) Walk(key, root, name string, search func(toolconfig.Shortcuts) any) any {
	on, onDisk := c.on.onDisk(root)
	if on == nil || on.away || onDisk != root || len(c.on.mounts) > 1 || on.listedDisk() == nil || c.on.hasWritten(name) || on.hasWritten(name) {
		return search(nil)
	}
	return Memo(c, "walk\x00"+root+"\x00"+key, func() any { return search(on.listedDisk()) })
}

// WithoutMissing makes a call a toolconfig.Listed.
func (c *Call) WithoutMissing(dir string, names []string) (left []string) {
	on, onDisk := c.on.onDisk(dir)
	if on == nil || on.away || len(c.on.mounts) > 1 || on.listedDisk() == nil || len(c.on.written)+len(on.written) > maxWrittenSearched {
		return names
	}
	listing := on.listedDisk().folders[onDisk+"/"]
	if _, isListed := listing.listed(); !isListed {
		return names
	}
	for _, name := range names {
		first, _, _ := strings.Cut(name, "/")
		if !listing.lacks(first) || hostpath.Clean(name) != name || c.on.hasWritten(name) || on.hasWritten(name) {
			left = append(left, name)
		}
	}
	return left
}

// maxWrittenSearched is how many written files can be gone through in the time of one look-up.
const maxWrittenSearched = 8

func (m *machine) hasWritten(name string) bool {
	for file := range m.written {
		if strings.HasSuffix(file, "/"+name) {
			return true
		}
	}
	return false
}

// Glob gives the files that match a pattern.
func (c *Call) Glob(pattern string) []string { return c.on.Glob(c.Path(pattern)) }

// Exists reports whether there is a file or folder of that name.
func (c *Call) Exists(name string) bool { return c.on.Exists(c.Path(name)) }

// IsFolder reports whether there is a folder of that name.
func (c *Call) IsFolder(name string) bool {
	on, file := c.on.onDisk(c.Path(name))
	if on == nil {
		return false
	}
	info, err := c.on.host.Files.Stat(file)
	return err == nil && info.IsDir()
}

// maxScriptBytes parts scripts from compiled programs, which are not worth reading.
const maxScriptBytes = 1 << 20

// ScriptText gives the text of a file that is small enough to be a script.
func (c *Call) ScriptText(name string) (string, bool) {
	file := c.Path(name)
	if on, onDisk := c.on.onDisk(file); c.on.written[file] == nil && on != nil {
		if info, err := c.on.host.Files.Stat(onDisk); err != nil || info.Size() > maxScriptBytes {
			return "", false
		}
	}
	text, readable := c.on.readFile(file)
	return text, readable && !strings.Contains(text, "\x00")
}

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
		c.touchFiles(policy.Read, ListedFile(c, file))
		if stream := c.on.Open(file); stream != nil {
			parts = append(parts, stream)
		} else if file != "/dev/null" {
			parts = append(parts, c.unread(file))
		}
	}
	return bash.Concat(parts...)
}

// Files resolves a name, which may be a pattern that the shell would have expanded.
func (c *Call) Files(name string) []string {
	if strings.ContainsAny(name, "*?[") {
		if files := c.Glob(name); len(files) > 0 {
			return files
		}
	}
	return []string{c.Path(name)}
}
