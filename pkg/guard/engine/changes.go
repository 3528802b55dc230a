package engine

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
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
	if !c.Away && path.Ext(file) == ".json" && c.isSettings(c.real(file)) {
		old := c.Open(file)
		c.store(file, content, appending)
		if how := c.host.Clients.SettingsChange(c.real(file), old.Read(), c.Open(file).Read(), bash.Hole); how != "" {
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
	hook := Memo(c.Trace, "hook", func() string { return c.real(c.host.Hook()) })
	holds := func(inner string) bool { return whole && strings.HasPrefix(inner, strings.TrimSuffix(file, "/")+"/") }
	switch {
	case file == home || strings.HasPrefix(file, home+"/") || holds(home):
		c.Tamper("home", "would change relaybay's own policy or store")
	case file == hook || holds(hook) && c.Exists(hook) || tamper.IsInstalledHook(file, c.dir):
		c.Tamper("hook", "would remove or replace relaybay's hook")
	default:
		for _, settings := range c.host.Clients.SettingsFiles(file, c.host.Env) {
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

func (c *Call) isSettings(file string) bool {
	return slices.Contains(c.host.Clients.SettingsFiles(file, c.host.Env), file)
}

// real follows the links in a path, whose last part may not exist yet. A client's settings keep the name by which
// it reads them, even where that is a link into a folder of dotfiles.
func (c *Call) real(file string) string {
	if len(c.host.Clients.SettingsFiles(file, c.host.Env)) > 0 {
		return file
	}
	followed := func(name string) string {
		return Memo(c.Trace, "real\x00"+name, func() string { return c.host.Files.RealPath(name) })
	}
	target := path.Join(followed(path.Dir(file)), path.Base(file))
	if c.host.Files.IsLink(target) {
		target = followed(target)
	}
	for _, settings := range c.host.Clients.UserSettings(c.host.Env) {
		if path.Ext(file) == path.Ext(settings) && target == followed(settings) {
			return settings
		}
	}
	return target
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
func (t *Trace) Inherits(name string) (string, bool) { return t.host.Env(name) }
