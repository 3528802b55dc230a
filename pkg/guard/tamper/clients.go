package tamper

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Client is what an adapter tells the guard of one coding agent, so that no agent switches off its hook.
type Client struct {
	// Title is the client as people know it.
	Title   string
	Folders []Folder

	// Entries gives what in a settings file keeps the hook on. A file that the client would drop has none.
	Entries func(file, text string) []string
	// Switches names the settings in a file that turn hooks off, and SwitchWords are the words that they are spelled with.
	Switches    func(file, text string) []string
	SwitchWords string
	// Pinned gives the settings that decide which store and credential the hook uses. It may be nil.
	Pinned func(text string) string
}

// Folder is a place where a client keeps settings that bear on its hooks.
type Folder struct {
	// Name is how the folder's path ends. With InHome, the user's own is at that path from their home folder.
	Name   string
	InHome bool
	// Variable names another place for the user's own, which is then Below that.
	Variable, Below string
	// Files holds names or patterns, parted by spaces.
	Files string
}

// Known is the clients that there are adapters for.
type Known []*Client

func (f *Folder) moved(env Lookup) string {
	if f.Variable == "" {
		return ""
	}
	top, _ := env(f.Variable)
	if top == "" {
		return ""
	}
	return path.Join(filepath.ToSlash(top), f.Below)
}

func endsIn(dir, name string) bool {
	rest, found := strings.CutSuffix(dir, name)
	return found && strings.HasSuffix(rest, "/")
}

func (f *Folder) holds(file string, env Lookup) bool {
	dir, name := path.Dir(file), path.Base(file)
	for pattern := range strings.FieldsSeq(f.Files) {
		if matched, _ := path.Match(pattern, name); matched {
			return endsIn(dir, f.Name) || dir == f.moved(env)
		}
	}
	return false
}

// within gives the folder's path if dir is the folder, or one that its name begins with, such as .config.
func (f *Folder) within(dir string, env Lookup) (string, bool) {
	for name := f.Name; name != "."; name = path.Dir(name) {
		if endsIn(dir, name) {
			return dir + f.Name[len(name):], true
		}
	}
	moved := f.moved(env)
	return moved, moved != "" && (moved == dir || f.Below != "" && path.Dir(moved) == dir)
}

func (f *Folder) appendFiles(files []string, dir string) []string {
	for name := range strings.FieldsSeq(f.Files) {
		files = append(files, dir+"/"+name)
	}
	return files
}

// SettingsFiles implements Clients.
func (k Known) SettingsFiles(file string, env Lookup) []string {
	var files []string
	for _, client := range k {
		for i := range client.Folders {
			folder := &client.Folders[i]
			if folder.holds(file, env) {
				return []string{file}
			}
			if dir, found := folder.within(file, env); found {
				files = folder.appendFiles(files, dir)
			}
		}
	}
	return files
}

// UserSettings implements Clients.
func (k Known) UserSettings(env Lookup) []string {
	var files []string
	home, _ := env("HOME")
	for _, client := range k {
		for i := range client.Folders {
			folder := &client.Folders[i]
			if moved := folder.moved(env); moved != "" {
				files = folder.appendFiles(files, moved)
			} else if folder.InHome {
				files = folder.appendFiles(files, path.Join(filepath.ToSlash(home), folder.Name))
			}
		}
	}
	return files
}

// SettingsChange implements Clients.
func (k Known) SettingsChange(file, before, after, hole string) string {
	for _, client := range k {
		if slices.ContainsFunc(client.Folders, func(f Folder) bool { return f.holds(file, os.LookupEnv) }) {
			if how := client.change(file, before, after, strings.Contains(after, hole)); how != "" {
				return how
			}
		}
	}
	return ""
}

func (c *Client) change(file, before, after string, partlyUnknown bool) string {
	if added, found := firstMissing(c.Switches(file, after), c.Switches(file, before)); found {
		return "would switch off " + c.Title + "'s hooks with " + added
	}
	for word := range strings.FieldsSeq(c.SwitchWords) {
		if partlyUnknown && strings.Count(after, word) > strings.Count(before, word) {
			return "may switch off " + c.Title + "'s hooks with " + word
		}
	}
	if _, lost := firstMissing(c.Entries(file, before), c.Entries(file, after)); lost {
		return "would remove or change relaybay's hook entry, or leave a file that " + c.Title + " ignores"
	}
	if c.Pinned != nil && c.Pinned(before) != c.Pinned(after) {
		return "would point relaybay's hook at another store or credential"
	}
	return ""
}

func firstMissing(wanted, among []string) (string, bool) {
	for _, item := range wanted {
		if !slices.Contains(among, item) {
			return item, true
		}
	}
	return "", false
}
