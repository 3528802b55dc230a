package imports

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

const (
	// maxListed bounds the folders that one search lists.
	maxListed = 40
	// listingCost is how many look-ups of a file take as long as listing a folder.
	listingCost = 4
)

// notSources are the folders that hold what is installed, built or only data.
const notSources lexicon.Set = "node_modules vendor venv env dist build out target bin obj coverage public static assets testdata __pycache__ docs"

// Below gives the wanted files in a folder and those below it, and whether these are all of them.
func Below(fs toolconfig.FS, dir string, isWanted func(file string) bool) (files []string, isWhole bool) {
	pending := []string{dir}
	for listed := 0; len(pending) > 0 && listed < maxListed; listed, pending = listed+1, pending[1:] {
		for _, file := range fs.Glob(toolconfig.QuoteGlob(pending[0]) + "/*") {
			if name := path.Base(file); isWanted(file) {
				files = append(files, file)
			} else if mayBeFolder(name) && !notSources.Has(name) {
				pending = append(pending, file)
			}
		}
	}
	return files, len(pending) == 0
}

// mayBeFolder goes by the name, which saves asking the disk. .NET's folders have dots in them, but a capital after each.
func mayBeFolder(name string) bool {
	extension := path.Ext(name)
	return !strings.HasPrefix(name, ".") && (extension == "" || extension != strings.ToLower(extension))
}

// SourceFolders gives the folders in one that may hold the project's own code.
func SourceFolders(fs toolconfig.FS, dir string) []string {
	return slices.DeleteFunc(slices.Clone(fs.Glob(toolconfig.QuoteGlob(dir)+"/*")), func(file string) bool {
		return !mayBeFolder(path.Base(file)) || notSources.Has(path.Base(file))
	})
}
