package engine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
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
	misses int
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
		files = remember(&d.globs, pattern, d.disk.Glob(pattern))
	}
	return slices.Clone(files)
}

func unlessMissing[T any](d *listedDisk, file string, look func(string) (T, error)) (found T, err error) {
	dir, name := path.Split(file)
	if d.lacks(dir, name) || d.lacks(path.Split(strings.TrimSuffix(dir, "/"))) {
		return found, fs.ErrNotExist
	}
	if found, err = look(file); errors.Is(err, fs.ErrNotExist) {
		d.missed(dir)
	}
	return found, err
}

// lacks answers only for a name that no file system spells in another way than by letter case.
func (d *listedDisk) lacks(dir, name string) bool {
	listed := d.folders[dir]
	return listed != nil && listed.names != nil && name != "" && !strings.HasSuffix(name, ".") &&
		!strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r >= '~' || r == ':' || r == '\\' }) &&
		!slices.ContainsFunc(listed.names, func(held string) bool { return strings.EqualFold(held, name) })
}

func (d *listedDisk) missed(dir string) {
	listed := d.folders[dir]
	if listed == nil {
		listed = remember(&d.folders, dir, &folder{})
	}
	if listed.misses++; listed.misses != missesBeforeListing {
		return
	}
	opened, err := os.Open(dir + ".") // the dot keeps a pipe of that name from being opened
	if err != nil {
		return
	}
	defer func() { _ = opened.Close() }()
	if names, err := opened.Readdirnames(maxListed); len(names) < maxListed && (err == nil || errors.Is(err, io.EOF)) {
		listed.names = append(names, ".")
	}
}
