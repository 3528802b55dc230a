package engine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

const (
	// missesBeforeListing is about how many look-ups cost as much as listing a folder.
	missesBeforeListing = 3
	// maxListed keeps a huge folder from being read for a few names.
	maxListed = 200
	// minReadAhead is about how many folders make up for waking another core.
	minReadAhead = 8
)

// listedDisk is the disk for the length of one call. Tools look for their settings under dozens of names,
// in every package of a monorepo, so it lists a folder in which it keeps finding nothing, and answers from that.
type listedDisk struct {
	disk
	folders map[string]*folder
	globs   map[string][]string
	// ahead holds the files that are being read ahead.
	ahead map[string]func() (string, error)
}

type folder struct {
	path    string // with a slash at its end
	misses  int
	listing sync.Once
	// entries is nil unless it is all that the folder holds. It is sorted.
	entries atomic.Pointer[[]entry]
}

type entry struct {
	name   string
	isFile bool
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
	if entries := d.folder(dir).entries.Load(); entries != nil {
		i, found := slices.BinarySearchFunc(*entries, entry{name: name}, byName)
		return found && (*entries)[i].isFile
	}
	return false
}

func byName(a, b entry) int { return strings.Compare(a.name, b.name) }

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
				f.list()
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

// glob answers a pattern for the names in one folder from its listing, which later look-ups then gain from.
func (d *listedDisk) glob(pattern string) (files []string) {
	const wildcards = `*?[\`
	dir, wanted := path.Split(pattern)
	if strings.ContainsAny(dir, wildcards) || !strings.ContainsAny(wanted, wildcards) || d.folder(dir).list() == nil {
		return d.disk.Glob(pattern)
	}
	for _, held := range *d.folder(dir).list() {
		if matches, _ := path.Match(wanted, held.name); matches {
			files = append(files, dir+held.name)
		}
	}
	return files
}

func unlessMissing[T any](d *listedDisk, file string, look func(string) (T, error)) (found T, err error) {
	if d.lacks(file) {
		return found, fs.ErrNotExist
	}
	if found, err = look(file); errors.Is(err, fs.ErrNotExist) {
		dir, _ := path.Split(file)
		missed := d.folder(dir)
		if missed.misses++; missed.misses >= missesBeforeListing {
			missed.list()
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

// lacks answers only for a name that no file system spells in another way than by letter case.
func (f *folder) lacks(name string) bool {
	if f == nil {
		return false
	}
	entries := f.entries.Load()
	return entries != nil && name != "" && !strings.HasSuffix(name, ".") &&
		!slices.ContainsFunc(*entries, func(held entry) bool { return strings.EqualFold(held.name, name) }) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r >= '~' || r == ':' || r == '\\' })
}

// list reads the folder once.
func (f *folder) list() *[]entry {
	f.listing.Do(func() {
		if entries, areAll := readFolder(f.path); areAll {
			f.entries.Store(&entries)
		}
	})
	return f.entries.Load()
}

func readFolder(dir string) (entries []entry, areAll bool) {
	// The dot keeps a pipe of that name from being opened, and the flag spares the runtime setting it.
	opened, err := os.OpenFile(dir+".", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	}
	defer func() { _ = opened.Close() }()
	found, err := opened.ReadDir(maxListed)
	entries = make([]entry, len(found))
	for i, one := range found {
		entries[i] = entry{one.Name(), one.Type().IsRegular()}
	}
	slices.SortFunc(entries, byName)
	return entries, len(found) < maxListed && (err == nil || errors.Is(err, io.EOF))
}
