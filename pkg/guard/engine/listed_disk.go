package engine

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"relaybay/pkg/hostpath"
)

const (
	// missesBeforeListing is about how many look-ups cost as much as listing a folder.
	missesBeforeListing = 6
	// minReadAhead is about how many folders make up for waking another core.
	minReadAhead = 8
)

// listedDisk is the disk for the length of one call. Tools look for their settings under dozens of names,
// in every package of a monorepo, so it lists a folder in which it keeps finding nothing, and answers from that.
type listedDisk struct {
	disk
	folders map[string]*folder
	globs   map[string][]string
	real    map[string]string
	// ahead holds the files that are being read ahead.
	ahead map[string]func() (string, error)
}

// listedDisk gives the disk that the analysis reads, or nil if it has been given files of another kind.
func (t *Trace) listedDisk() *listedDisk {
	files := t.host.Files
	for {
		checkout, isCheckout := files.(committed)
		if !isCheckout {
			listed, _ := files.(*listedDisk)
			return listed
		}
		files = checkout.Files
	}
}

// IsFile implements toolconfig.Shortcuts.
func (d *listedDisk) IsFile(file string) bool {
	dir, name := path.Split(file)
	return d.folders[dir].kindOf(name) == plainFile
}

// ReadAhead has another core read a file in each folder, from the last towards the caller, and then list those that have it.
// Whoever comes first to a file or a listing fetches it, so only the time depends on how far that core has come.
func (d *listedDisk) ReadAhead(dirs []string, name string) {
	if len(dirs) < minReadAhead {
		return
	}
	var folders []*folder
	var reads []func() (string, error)
	for _, dir := range dirs {
		if f := d.folder(dir + "/"); !f.lacks(name) {
			file := f.path + name
			read := remember(&d.ahead, file, sync.OnceValues(func() (string, error) { return d.disk.ReadFile(file) }))
			folders, reads = append(folders, f), append(reads, read)
		}
	}
	go func() {
		for _, read := range slices.Backward(reads) {
			_, _ = read() // the caller gets its answer
		}
		for i, f := range folders {
			if _, err := reads[i](); err == nil {
				f.list(maxListed)
			}
		}
	}()
}

func (d *listedDisk) ReadFile(file string) (string, error) {
	if read := d.ahead[file]; read != nil {
		return read()
	}
	return unlessMissing(d, file, d.disk.ReadFile)
}

func (d *listedDisk) Stat(file string) (fs.FileInfo, error) {
	return unlessMissing(d, file, d.disk.Stat)
}

func (d *listedDisk) Glob(pattern string) []string {
	files, known := d.globs[pattern]
	if !known {
		files = remember(&d.globs, pattern, d.glob(pattern))
	}
	return slices.Clone(files)
}

// glob answers from listings, which later look-ups then gain from. It does not walk into hidden folders
// that the pattern does not name, since machine.Glob drops what lies there.
func (d *listedDisk) glob(pattern string) (files []string) {
	const wildcards = "*?["
	dir, wanted := path.Split(pattern)
	if _, err := path.Match(pattern, ""); err != nil || !strings.ContainsAny(pattern, wildcards) || strings.Contains(pattern, `\`) ||
		!hostpath.IsAbs(pattern) || hostpath.Clean(pattern) != pattern {
		return d.disk.Glob(pattern)
	}
	if !strings.ContainsAny(dir, wildcards) {
		return d.folder(dir).appendMatches(nil, wanted)
	}
	for _, parent := range d.Glob(strings.TrimSuffix(dir, "/")) {
		if !d.IsFile(parent) && !hasMoreHiddenParts(parent, pattern) {
			files = d.folder(parent+"/").appendMatches(files, wanted)
		}
	}
	return files
}

func hasMoreHiddenParts(file, pattern string) bool {
	return strings.Count(file, "/.") > strings.Count(pattern, "/.")
}

// IsLink spares the disk where a listing tells.
func (d *listedDisk) IsLink(file string) bool {
	dir, name := path.Split(file)
	return !d.lacks(file) && d.folders[dir].kindOf(name) == otherEntry && d.disk.IsLink(file)
}

// RealPath follows the links above a folder once for all that it holds.
func (d *listedDisk) RealPath(file string) string {
	if target, known := d.real[file]; known {
		return target
	}
	if dir, name := path.Split(file); d.folders[dir].kindOf(name) != otherEntry && hostpath.Clean(file) == file {
		return hostpath.Join(d.RealPath(hostpath.Dir(file)), name)
	}
	return remember(&d.real, file, d.disk.RealPath(file))
}

func unlessMissing[T any](d *listedDisk, file string, look func(string) (T, error)) (found T, err error) {
	if d.lacks(file) {
		return found, fs.ErrNotExist
	}
	if found, err = look(file); errors.Is(err, fs.ErrNotExist) {
		dir, _ := path.Split(file)
		missed := d.folder(dir)
		if missed.misses++; missed.misses >= missesBeforeListing {
			missed.list(maxListed)
		}
	}
	return found, err
}

// lacks reports whether a listing has shown that a file is not there. Nil has none.
func (d *listedDisk) lacks(file string) bool {
	if d == nil {
		return false
	}
	dir, name := path.Split(file)
	if d.folders[dir].lacks(name) {
		return true
	}
	dir, name = path.Split(strings.TrimSuffix(dir, "/"))
	return d.folders[dir].lacks(name)
}

func (d *listedDisk) folder(dir string) *folder {
	if known := d.folders[dir]; known != nil {
		return known
	}
	return remember(&d.folders, dir, &folder{path: dir})
}
