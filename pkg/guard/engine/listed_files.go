package engine

import (
	"path/filepath"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
)

// listedFiles gives the files on this machine that are an environment, with their links followed. There are seldom any.
func (c *Call) listedFiles() []reach.File {
	if c.Away {
		return nil
	}
	return Memo(c, "listed files", func() []reach.File {
		files := c.on.index(c.on.dir).Files(c.on.home())
		for i := range files {
			files[i].Path = c.real(c.on.locate(c.on.dir, files[i].Path))
		}
		return files
	})
}

func (c *Call) listedFilesWhere(how string, counts func(reach.File) bool) (targets []Target) {
	for _, file := range c.listedFiles() {
		if counts(file) {
			targets = append(targets, Target{file.Name, how + file.Name.Name + ", on this machine"})
		}
	}
	return targets
}

// ListedFile gives the environments that a file on this machine belongs to.
func ListedFile(c *Call, name string) []Target {
	if name == "" || len(c.listedFiles()) == 0 {
		return nil
	}
	file := c.real(c.Path(name))
	return c.listedFilesWhere("works on ", func(listed reach.File) bool { return listed.Holds(file) })
}

// AlterListedBelow reports that the program removes or rewrites some of the files below a folder.
func AlterListedBelow(c *Call, folder string, isAffected func(file string) bool) {
	if len(c.listedFiles()) > 0 {
		folder = c.real(folder)
		c.touchFiles(policy.Destroy, c.listedFilesWhere("can take ", func(listed reach.File) bool {
			return listed.Holds(folder) || listed.LiesBelow(folder) && isAffected(listed.Path)
		}))
	}
}

// alterListed notes a change to a file, or to all that lies under it, where that is or holds an environment.
func (c *Call) alterListed(file string, effect policy.Effect, whole bool) {
	c.touchFiles(effect, c.listedFilesWhere("would change ", func(listed reach.File) bool {
		return listed.Holds(file) || whole && listed.LiesBelow(file)
	}))
}

func (c *Call) touchFiles(effect policy.Effect, targets []Target) {
	if len(targets) > 0 {
		c.touch(effect, targets)
	}
}

// filesNamedIn gives the environments whose files a word names, as a path or in a URL such as sqlite:///data/app.db.
func (c *Call) filesNamedIn(word string) (targets []Target) {
	if len(c.listedFiles()) == 0 {
		return nil
	}
	if scheme, _, isURL := strings.Cut(word, ":"); isURL && connection.IsFileScheme(scheme) {
		for _, file := range connection.Files(word) {
			targets = append(targets, ListedFile(c, file)...)
		}
		return targets
	}
	if hostpath.HasDrive(word) || strings.ContainsAny(filepath.ToSlash(word), "/.") && !strings.ContainsAny(word, " :") { // a bare word would name a file in any listed folder
		return ListedFile(c, word)
	}
	return nil
}
