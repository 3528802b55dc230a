package engine

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/tamper"
)

// The settings in which coding agents keep the hook's entry. Which files those are is the Host's to say.

const losesSettings = "would remove or change the settings that hold relaybay's hook"

func (c *Call) isSettings(file string) bool {
	return slices.Contains(c.on.host.Clients.SettingsFiles(file, c.on.host.Env), file)
}

// replaceSettings judges a new text for a settings file by what it would change.
func (c *Call) replaceSettings(file string, content bash.Stream, appending bool) {
	old := c.on.Open(file)
	c.on.store(file, content, appending)
	host := c.on.host
	if how := host.Clients.SettingsChange(c.real(file), old.Read(), c.on.Open(file).Read(), bash.Hole, host.Env); how != "" {
		c.Tamper("hook", how)
	}
}

// alterSettings judges a change to a file whose new text is not known, or with whole the loss of a folder.
func (c *Call) alterSettings(file string, whole bool) {
	var settings []string
	if c.isSettings(file) {
		settings = []string{file}
	} else if whole {
		settings = c.settingsBelow(file)
	}
	if len(c.holdingHook(settings)) > 0 {
		c.Tamper("hook", losesSettings)
	}
}

func isBelow(file, folder string) bool {
	return strings.HasPrefix(file, strings.TrimSuffix(folder, "/")+"/")
}

// settingsBelow gives the settings, as names or patterns, that a folder holds as a client's own, or as one above the user's.
func (c *Call) settingsBelow(folder string) []string {
	settings := c.on.host.Clients.SettingsFiles(folder, c.on.host.Env)
	if len(settings) > 0 || !c.IsFolder(folder) {
		return settings
	}
	for _, file := range c.userSettings() {
		if isBelow(file, folder) {
			settings = append(settings, file)
		} else if target := c.linkedTo(file); isBelow(target, folder) {
			settings = append(settings, target)
		}
	}
	return settings
}

func (c *Call) userSettings() []string {
	return Memo(c, "user settings", func() []string { return c.on.host.Clients.UserSettings(c.on.host.Env) })
}

// linkedTo gives where a settings file really lies, if it or its folder is a link into a folder of dotfiles.
func (c *Call) linkedTo(file string) string {
	return Memo(c, "linked\x00"+file, func() string {
		if files := c.on.host.Files; files.IsLink(file) || files.IsLink(path.Dir(file)) {
			return files.RealPath(file)
		}
		return file
	})
}

// holdingHook gives those of some settings, by names or patterns, that keep the hook on.
func (c *Call) holdingHook(settings []string) (files []string) {
	for _, pattern := range settings {
		for _, file := range c.Files(pattern) {
			text, _ := c.ReadFile(file)
			if !slices.Contains(files, file) && (tamper.HoldsHook(text) || c.on.host.Clients.HasEntries(file, text, c.on.host.Env)) {
				files = append(files, file)
			}
		}
	}
	return files
}

// CopySettings reports that the program copies what is in one folder into another, which may hold a client's settings.
func CopySettings(c *Call, from, to string) {
	if c.Away || !c.IsFolder(from) {
		return
	}
	to = c.real(to)
	for _, pattern := range c.settingsBelow(to) {
		for _, source := range c.Files(path.Join(from, strings.TrimPrefix(pattern, to))) {
			if c.Exists(source) {
				c.Replace(path.Join(to, strings.TrimPrefix(source, from)), c.on.Open(source), false)
			}
		}
	}
}

// Unpack reports that the program puts files into a folder, without knowing which.
func Unpack(c *Call, folder string) {
	c.Alter(folder, false)
	if !c.Away && len(c.holdingHook(c.on.host.Clients.SettingsFiles(folder, c.on.host.Env))) > 0 {
		c.Tamper("hook", "may overwrite the settings that hold relaybay's hook")
	}
}

// HookSettingsIn gives the files of a checkout on which the hook depends: the user's own, as in a repository of dotfiles,
// and the project's for each client that the user has not set up for every folder.
func HookSettingsIn(c *Call, root string) (users, projects []string) {
	if c.Away {
		return nil, nil
	}
	root = c.real(root)
	for _, client := range c.on.host.Clients {
		own := tamper.Clients{client}.UserSettings(c.on.host.Env)
		var inside []string
		for _, file := range own {
			if !isBelow(file, root) {
				file = c.linkedTo(file)
			}
			if isBelow(file, root) {
				inside = append(inside, file)
			}
		}
		users = append(users, c.holdingHook(inside)...)
		if found := c.holdingHook(client.ProjectSettings(root)); len(found) > 0 && len(c.holdingHook(own)) == 0 {
			projects = append(projects, found...)
		}
	}
	return users, projects
}

// FileSize gives the size of a file on disk, or -1.
func FileSize(c *Call, file string) int64 {
	info, err := c.on.host.Files.Stat(file)
	if err != nil {
		return -1
	}
	return info.Size()
}

// NamesHookSwitch reports whether a text holds the name of a setting that turns some client's hooks off.
func NamesHookSwitch(c *Call, text string) bool { return c.on.host.Clients.NamesSwitch(text) }
