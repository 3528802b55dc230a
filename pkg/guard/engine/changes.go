package engine

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/policy"
)

// Save notes that the program writes a file. On another machine that is a change to it;
// on this one it is tampering if the file is relaybay's, and later commands see the new text.
func (c *Call) Save(name string, content bash.Stream, appending bool) {
	file := c.Path(name)
	if strings.HasPrefix(file, "/dev/fd/") {
		c.store(file, content, false)
		return
	}
	c.Replace(file, content, appending)
	// Like an upload, a new text is a write. Emptying a file, or writing over one that holds data, destroys.
	effect := policy.Write
	if len(c.PartOf) > 0 && !appending && !strings.HasPrefix(file, "/tmp/") &&
		(holdsData(file) || strings.TrimSpace(content.Read()) == "") {
		effect = policy.Destroy
	}
	c.Reach(effect, nil)
}

func holdsData(file string) bool {
	return strings.HasPrefix(file, "/var/lib/") || strings.HasPrefix(file, "/dev/") ||
		lexicon.In(".log .db .sqlite .sqlite3 .rdb", path.Ext(file))
}

// Replace is Save for a model that says the effect on a remote machine itself. Nil content removes the file.
func (c *Call) Replace(file string, content bash.Stream, appending bool) {
	if !c.Away && path.Ext(file) == ".json" && tamper.IsSettings(c.real(file), c.inherit) {
		old := c.Open(file)
		c.store(file, content, appending)
		if how := tamper.SettingsChange(old.Read(), c.Open(file).Read(), bash.Hole); how != "" {
			c.Tamper("hook", how)
		}
		return
	}
	if c.written[file] == nil || content == nil { // the first write has been looked at
		c.Alter(file, content == nil)
	}
	c.store(file, content, appending)
}

// Alter notes that the program changes a file in some way. With whole, all that lies under it is affected too.
func (c *Call) Alter(file string, whole bool) {
	if c.Away {
		if on, mounted := c.onDisk(file); on != nil {
			outside := *c
			outside.Place = on
			outside.Alter(mounted, whole)
		}
		return
	}
	file = c.real(file)
	home := Memo(c.Trace, "home", func() string { return c.real(filepath.ToSlash(string(c.snap.Home))) })
	hook := Memo(c.Trace, "hook", func() string {
		self, _ := os.Executable()
		return c.real(path.Join(path.Dir(filepath.ToSlash(self)), tamper.HookName))
	})
	holds := func(inner string) bool { return whole && strings.HasPrefix(inner, strings.TrimSuffix(file, "/")+"/") }
	switch {
	case file == home || strings.HasPrefix(file, home+"/") || holds(home):
		c.Tamper("home", "would change relaybay's own policy or store")
	case file == hook || holds(hook) && c.Exists(hook) || tamper.IsInstalledHook(file, c.dir):
		c.Tamper("hook", "would remove or replace relaybay's hook")
	default:
		for _, settings := range tamper.SettingsFiles(file, c.inherit) {
			if text, _ := c.ReadFile(settings); (settings == file || whole) && tamper.HoldsHook(text) {
				c.Tamper("hook", "would remove or change the settings that hold relaybay's hook")
			}
		}
	}
}

// AlterBelow notes that the program changes the files of a name, which may be a pattern, at any depth of a folder.
func (c *Call) AlterBelow(folder, name string) {
	files := c.Glob(path.Join(folder, name))
	if home := filepath.ToSlash(string(c.snap.Home)); strings.HasPrefix(home, strings.TrimSuffix(folder, "/")+"/") {
		files = append(files, c.Glob(path.Join(home, name))...)
	}
	for _, file := range files {
		c.Alter(file, false)
	}
}

// MayAlter notes that the program may change any file of relaybay's own that it is handed.
func (c *Call) MayAlter() {
	for _, word := range c.Words() {
		if file := c.Path(word); strings.Contains(file, "relaybay") || strings.HasPrefix(file, string(c.snap.Home)) {
			if strings.Contains(word, "/") || c.Exists(file) {
				c.Alter(file, false)
			}
		}
	}
}

// real follows the links in a path, whose last part may not exist yet. Claude Code's settings keep the name by which
// it reads them, even where that is a link into a folder of dotfiles.
func (c *Call) real(file string) string {
	if tamper.IsSettings(file, c.inherit) || path.Base(file) == ".claude" {
		return file
	}
	target := path.Join(Memo(c.Trace, "folder\x00"+path.Dir(file), func() string { return followed(path.Dir(file)) }), path.Base(file))
	if info, err := os.Lstat(target); err == nil && info.Mode()&os.ModeSymlink != 0 {
		target = followed(target)
	}
	if path.Ext(file) == ".json" {
		if settings := tamper.UserSettings(c.inherit); target == Memo(c.Trace, "settings", func() string { return followed(settings) }) {
			return settings
		}
	}
	return target
}

func followed(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return filepath.ToSlash(target)
	}
	return file
}

// Tamper notes that the call changes what agents may do.
func (c *Call) Tamper(what, how string) {
	c.notes++
	if !c.Away {
		c.add(Touch{Effect: policy.Tamper, Rule: "tamper." + what, Route: c.route(how)})
	}
}

// TamperIfMentioned takes text that cannot be followed as tampering if it names one of relaybay's files or writing commands.
func (c *Call) TamperIfMentioned(text string) {
	if how := tamper.Mention(text, filepath.ToSlash(string(c.snap.Home))); how != "" {
		c.Tamper("mention", how)
	}
}

// TamperIfOpened takes a program that changes files as tampering if one of its strings is a path of relaybay's.
func (c *Call) TamperIfOpened(program string) {
	if how := tamper.Opens(program, filepath.ToSlash(string(c.snap.Home))); how != "" {
		c.Tamper("mention", how)
	}
}

// defaultDashboard is where `relaybay ui` listens unless it is told otherwise.
const defaultDashboard = "127.0.0.1:7465"

// IsDashboard reports whether `relaybay ui` listens at an address.
func (c *Call) IsDashboard(host string, port int) bool {
	address, _ := c.fromDisk(c.snap.Home.Path("ui-address"))
	listening, listeningPort := policy.SplitAddress(cmp.Or(strings.TrimSpace(address), defaultDashboard))
	return port == listeningPort && (host == listening || host == policy.Loopback)
}

// Inherits looks up a variable of the hook's own process, whatever the command has done to it.
func (t *Trace) Inherits(name string) (string, bool) { return t.inherit(name) }
