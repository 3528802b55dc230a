package engine

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
)

// Alter reports that the program changes a file in some way. With whole, all that lies under it is affected too.
func (c *Call) Alter(file string, whole bool) {
	if c.Away {
		if on, mounted := c.on.onDisk(file); on != nil {
			outside := *c
			outside.on, outside.Away = on, on.away
			outside.Alter(mounted, whole)
		}
		return
	}
	file = c.real(file)
	if whole {
		c.alterListed(file, policy.Destroy, true)
	} else {
		c.alterListed(file, policy.Write, false)
	}
	home := Memo(c, "home", func() string { return c.real(c.on.dataHome()) })
	hook := Memo(c, "hook", func() string { return c.real(c.on.locate(c.on.host.Hook(), ".")) })
	holds := func(inner string) bool { return whole && isBelow(inner, file) }
	switch {
	case file == home || strings.HasPrefix(file, home+"/") || holds(home):
		c.Tamper("home", "would change relaybay's own policy or store")
	case file == hook || holds(hook) && c.Exists(hook) || tamper.IsInstalledHook(file, c.on.dir):
		c.Tamper("hook", "would remove or replace relaybay's hook")
	default:
		c.alterSettings(file, whole)
	}
}

// AlterBelow reports that the program changes the files of a name, which may be a pattern, at any depth of a folder.
func AlterBelow(c *Call, folder, name string) {
	AlterListedBelow(c, folder, func(file string) bool { return bash.HasHole(name) || policy.Wildcard(name, path.Base(file)) })
	files := c.Glob(path.Join(folder, name))
	if home := c.on.dataHome(); isBelow(home, folder) {
		files = append(files, c.Glob(path.Join(home, name))...)
	}
	for _, settings := range c.settingsBelow(folder) {
		files = append(files, c.Glob(path.Join(path.Dir(settings), name))...)
	}
	for _, file := range files {
		c.Alter(file, false)
	}
}

// MayAlter reports that the program may change any file of relaybay's own that it is handed.
func MayAlter(c *Call) {
	for _, word := range c.Words() {
		if file := c.Path(word); strings.Contains(file, "relaybay") || strings.HasPrefix(file, c.on.dataHome()) {
			if strings.Contains(filepath.ToSlash(word), "/") || c.Exists(file) {
				c.Alter(file, false)
			}
		}
	}
}

// real follows the links in a path, whose last part may not exist yet. A client's settings keep the name by which
// it reads them, even where that is a link into a folder of dotfiles.
func (c *Call) real(file string) string {
	if len(c.on.host.Clients.SettingsFiles(file, c.on.host.Env)) > 0 {
		return file
	}
	followed := func(name string) string {
		return Memo(c, "real\x00"+name, func() string { return c.on.host.Files.RealPath(name) })
	}
	target := hostpath.Join(followed(hostpath.Dir(file)), filepath.Base(file))
	if c.on.host.Files.IsLink(target) {
		target = followed(target)
	}
	if path.Ext(file) == "" {
		return target
	}
	for _, settings := range c.userSettings() {
		if path.Ext(file) == path.Ext(settings) && target == c.linkedTo(settings) {
			return settings
		}
	}
	return target
}

// Tamper reports that the call changes what agents may do.
func (c *Call) Tamper(what, how string) {
	c.account.reported = true
	if !c.Away {
		c.on.add(Touch{Effect: policy.Tamper, Rule: "tamper." + what, Route: c.route(how)})
	}
}

// TamperIfMentioned takes text that cannot be followed as tampering if it names one of relaybay's files or writing commands.
func TamperIfMentioned(c *Call, text string) {
	if how := tamper.Mention(text, c.on.dataHome()); how != "" {
		c.Tamper("mention", how)
	}
}

// TamperIfOpened takes a program that changes files as tampering if one of its strings is a path of relaybay's.
func TamperIfOpened(c *Call, program string) {
	if how := tamper.Opens(program, c.on.dataHome(), c.on.host.Clients); how != "" {
		c.Tamper("mention", how)
	}
}

// defaultDashboard is where `relaybay ui` listens unless it is told otherwise.
const defaultDashboard = "127.0.0.1:7465"

// IsDashboard reports whether `relaybay ui` listens at an address.
func IsDashboard(c *Call, host string, port int) bool {
	address, _ := c.on.fromDisk(c.on.snap.Home.Path("ui-address"))
	listening, listeningPort := policy.SplitAddress(cmp.Or(strings.TrimSpace(address), defaultDashboard))
	return port == listeningPort && (host == listening || host == policy.Loopback)
}

// Inherits looks up a variable of the hook's own process, whatever the command has done to it.
func Inherits(c *Call, name string) (string, bool) { return c.on.host.Env(name) }
