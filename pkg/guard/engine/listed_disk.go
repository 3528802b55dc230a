package engine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

const (
	// missesBeforeListing is about how many look-ups cost as much as listing a folder.
	missesBeforeListing = 3
	// maxListed keeps a huge folder from being read for a few names.
	maxListed = 200
)

// listedDisk is the disk for the length of one call. Tools look for their settings under dozens of names,
// in every package of a monorepo, so it lists a folder in which it keeps finding nothing, and answers from that.
type listedDisk struct {
	disk
	folders map[string]*folder
	globs   map[string][]string
}

type folder struct {
	misses   int
	isListed bool
	// hasSearchedChild says that a folder in it has been listed for its misses. Its siblings are likely to be searched alike.
	hasSearchedChild bool
	// names is nil unless it is all that the folder holds.
	names []string
}

func (d *listedDisk) ReadFile(file string) (string, error) {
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

// glob answers a pattern for the names in one folder from its listing, which later look-ups then gain from.
func (d *listedDisk) glob(pattern string) (files []string) {
	const wildcards = `*?[\`
	dir, wanted := path.Split(pattern)
	if strings.ContainsAny(dir, wildcards) || !strings.ContainsAny(wanted, wildcards) || !d.folder(dir).list(dir) {
		return d.disk.Glob(pattern)
	}
	for _, name := range d.folder(dir).names {
		if matches, _ := path.Match(wanted, name); matches {
			files = append(files, dir+name)
		}
	}
	slices.Sort(files)
	return files
}

func unlessMissing[T any](d *listedDisk, file string, look func(string) (T, error)) (found T, err error) {
	if d.Lacks(file) {
		return found, fs.ErrNotExist
	}
	if found, err = look(file); errors.Is(err, fs.ErrNotExist) {
		dir, _ := path.Split(file)
		missed := d.folder(dir)
		missed.misses++
		above, _ := path.Split(strings.TrimSuffix(dir, "/"))
		if parent := d.folder(above); missed.misses >= missesBeforeListing || parent.hasSearchedChild {
			parent.hasSearchedChild = true
			missed.list(dir)
		}
	}
	return found, err
}

func (d *listedDisk) Lacks(file string) bool {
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
	return remember(&d.folders, dir, &folder{})
}

// lacks answers only for a name that no file system spells in another way than by letter case.
func (f *folder) lacks(name string) bool {
	return f != nil && f.names != nil && name != "" && !strings.HasSuffix(name, ".") &&
		!slices.ContainsFunc(f.names, func(held string) bool { return strings.EqualFold(held, name) }) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r >= '~' || r == ':' || r == '\\' })
}

// list reads the folder's names once, and reports whether it has them all.
func (f *folder) list(dir string) bool {
	if f.isListed {
		return f.names != nil
	}
	f.isListed = true
	// The dot keeps a pipe of that name from being opened, and the flag spares the runtime setting it.
	opened, err := os.OpenFile(dir+".", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		f.names = []string{}
	} else if err == nil {
		defer func() { _ = opened.Close() }()
		if names, err := opened.Readdirnames(maxListed); len(names) < maxListed && (err == nil || errors.Is(err, io.EOF)) {
			f.names = append([]string{}, names...)
		}
	}
	return f.names != nil
}
