package tamper

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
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

	// Programs holds the names of the client's programs and packages. Where another tool has the same name,
	// Verbs lists the client's own subcommands.
	Programs, Verbs string
	Grammar         flags.Grammar
	// Starts says how a command would run the client without the hook, or gives "".
	Starts func(*Launch) string
}

// Folder is a place where a client keeps settings that bear on its hooks.
type Folder struct {
	// Name is how the folder's path ends. InHome and InProject say that it is found at that path from the user's
	// home folder, and from the top of a checkout.
	Name              string
	InHome, InProject bool
	// Variable names another place for the folder, which is then Below that.
	Variable, Below string
	// Files holds names or patterns, parted by spaces.
	Files string
}

// Clients is the coding agents that there are adapters for.
type Clients []*Client

func (f *Folder) moved(env Lookup) string {
	if f.Variable == "" {
		return ""
	}
	top, _ := env(f.Variable)
	if top == "" {
		return ""
	}
	return hostpath.Join(top, f.Below)
}

func endsIn(dir, name string) bool {
	rest, found := strings.CutSuffix(dir, name)
	return found && strings.HasSuffix(rest, "/")
}

func (f *Folder) holds(file string, env Lookup) bool {
	dir, name := hostpath.Fold(hostpath.Dir(file)), hostpath.Fold(path.Base(file))
	if !endsIn(dir, hostpath.Fold(f.Name)) && dir != hostpath.Fold(f.moved(env)) {
		return false
	}
	for pattern := range strings.FieldsSeq(f.Files) {
		if matched, _ := path.Match(pattern, name); matched {
			return true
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

// SettingsFiles gives the settings that a path is, or that it holds as a client's folder. They may be patterns.
func (cs Clients) SettingsFiles(file string, env Lookup) []string {
	var files []string
	for _, client := range cs {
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

// UserSettings gives the user's own settings, which hold in every folder. They may be patterns.
func (cs Clients) UserSettings(env Lookup) []string {
	var files []string
	home, _ := env("HOME")
	for _, client := range cs {
		for i := range client.Folders {
			folder := &client.Folders[i]
			if folder.InHome {
				files = folder.appendFiles(files, cmp.Or(folder.moved(env), hostpath.Join(home, folder.Name)))
			}
		}
	}
	return files
}

// ProjectSettings gives the settings that the client reads at the top of a checkout. They may be patterns.
func (c *Client) ProjectSettings(root string) []string {
	var files []string
	for i := range c.Folders {
		if folder := &c.Folders[i]; folder.InProject {
			files = folder.appendFiles(files, path.Join(root, folder.Name))
		}
	}
	return files
}

func (c *Client) reads(file string, env Lookup) bool {
	return slices.ContainsFunc(c.Folders, func(f Folder) bool { return f.holds(file, env) })
}

// HasEntries reports whether a settings file holds something that keeps the hook on.
func (cs Clients) HasEntries(file, text string, env Lookup) bool {
	return text != "" && slices.ContainsFunc(cs, func(c *Client) bool { return c.reads(file, env) && len(c.Entries(file, text)) > 0 })
}

// NamesSwitch reports whether a text holds the name of a setting that turns hooks off.
func (cs Clients) NamesSwitch(text string) bool {
	return slices.ContainsFunc(cs, func(c *Client) bool {
		return slices.ContainsFunc(strings.Fields(c.SwitchWords), func(word string) bool { return strings.Contains(text, word) })
	})
}

// namedIn gives the client whose folder a program's text names, where one of its strings ends in the name of a settings file.
func (cs Clients) namedIn(program, text string) *Client {
	for _, client := range cs {
		for _, folder := range client.Folders {
			top, _, _ := strings.Cut(folder.Name, "/")
			if (folder.InHome || folder.InProject) && lexicon.In(folder.Files, filepath.Base(text)) && strings.Contains(program, top) {
				return client
			}
		}
	}
	return nil
}

// SettingsChange says how a new text for a settings file would take the guard out of force, or gives "".
// Hole stands in the new text for what cannot be known.
func (cs Clients) SettingsChange(file, before, after, hole string, env Lookup) string {
	for _, client := range cs {
		if client.reads(file, env) {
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
