package recipe

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// Where mise keeps a folder's settings, less the extension and from the weakest on, and its tasks that are scripts.
const (
	miseFiles       = ".config/mise/config .config/mise .mise/config mise/config mise .mise"
	miseTaskFolders = "mise-tasks .mise-tasks .mise/tasks mise/tasks .config/mise/tasks"
)

// MiseFile is one of the files of settings that mise merges. Root is the folder that its paths start from.
type MiseFile struct {
	Path, Root string
	Settings   toolconfig.Document
}

// MiseSettings gives the files of dir and the folders above it, each of which overrides those before it.
// The chosen environments are parted by commas.
func MiseSettings(fs toolconfig.FS, dir, environments string) (files []MiseFile) {
	layers := []string{"", ".local"}
	for name := range strings.FieldsSeq(strings.ReplaceAll(environments, ",", " ")) {
		layers = append(layers, "."+name, "."+name+".local")
	}
	for _, root := range downTo(dir) {
		for _, layer := range layers {
			for name := range strings.FieldsSeq(miseFiles) {
				if file, text, isFound := toolconfig.FindIn(fs, root, name+layer+".toml"); isFound {
					files = append(files, MiseFile{file, root, toolconfig.ParseDocumentOnce(fs, file, text)})
				}
			}
		}
	}
	return files
}

// MiseTask gives the steps of a task, after those of the tasks that it depends on.
func MiseTask(fs toolconfig.FS, dir string, settings []MiseFile, name string, args []string) ([]Step, bool) {
	t := newTOMLRun(fs)
	for _, root := range downTo(dir) {
		for _, file := range settings {
			if file.Root == root {
				t.declare(file.Settings.Get("tasks"), root)
			}
		}
		for folder := range strings.FieldsSeq(miseTaskFolders) {
			t.declareScripts(root, toolconfig.Absolute(root, folder), nil)
		}
	}
	isFound := t.runNamed(name, args)
	return t.result(), isFound
}

// declareScripts names each script by its path: db/reset.sh is db:reset, and db/_default is db.
func (t *tomlRun) declareScripts(root, folder string, group []string) (hasAny bool) {
	files := t.fs.Glob(toolconfig.QuoteGlob(folder) + "/*")
	if len(files) == 0 || !t.enter() {
		return false
	}
	defer t.leave()
	for _, file := range files {
		parts := append(slices.Clip(group), path.Base(file))
		if !t.declareScripts(root, file, parts) {
			name := strings.TrimSuffix(strings.Join(parts, ":"), path.Ext(file))
			t.tasks[strings.TrimSuffix(name, ":_default")] = tomlTask{root: root, file: file}
		}
	}
	return true
}

// miseHeader gives the settings of a task that is a script, which are TOML in its #MISE comments.
func miseHeader(fs toolconfig.FS, file string) toolconfig.Document {
	var header strings.Builder
	text, _ := fs.ReadFile(file)
	for line := range strings.Lines(text) {
		for _, mark := range [...]string{"#MISE ", "# [MISE] ", "//MISE "} {
			if setting, isOne := strings.CutPrefix(line, mark); isOne {
				header.WriteString(setting)
			}
		}
	}
	return toolconfig.ParseDocument("header.toml", header.String())
}

// downTo gives the folders from the top down to dir.
func downTo(dir string) []string {
	folders := slices.Collect(toolconfig.Upward(dir))
	slices.Reverse(folders)
	return folders
}
