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
	isAhead bool
	listing sync.Once
	// names is nil unless it is all that the folder holds.
	names atomic.Pointer[[]string]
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

// readAhead has another core read a file in each folder, from the last towards the caller, and then list the folders.
// Whoever comes first to a file or a listing fetches it, so only the time depends on how far that core has come.
func (d *listedDisk) readAhead(dirs []string, name string) {
	var folders []*folder
	var reads []func() (string, error)
	for _, dir := range dirs {
		if f := d.folder(dir + "/"); !f.isAhead {
			f.isAhead = true
			file := f.path + name
			read := remember(&d.ahead, file, sync.OnceValues(func() (string, error) { return d.disk.ReadFile(file) }))
			folders, reads = append(folders, f), append(reads, read)
		}
	}
	if len(folders) == 0 {
		return
	}
	go func() {
		for _, read := range slices.Backward(reads) {
			_, _ = read() // the caller gets its answer
		}
		for _, f := range folders {
			f.list()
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
	for _, name := range *d.folder(dir).list() {
		if matches, _ := path.Match(wanted, name); matches {
			files = append(files, dir+name)
		}
	}
	slices.Sort(files)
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
	names := f.names.Load()
	return names != nil && name != "" && !strings.HasSuffix(name, ".") &&
		!slices.ContainsFunc(*names, func(held string) bool { return strings.EqualFold(held, name) }) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r >= '~' || r == ':' || r == '\\' })
}

// list reads the folder's names once.
func (f *folder) list() *[]string {
	f.listing.Do(func() {
		// The dot keeps a pipe of that name from being opened, and the flag spares the runtime setting it.
		opened, err := os.OpenFile(f.path+".", os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			f.names.Store(new([]string))
		} else if err == nil {
			defer func() { _ = opened.Close() }()
			if names, err := opened.Readdirnames(maxListed); len(names) < maxListed && (err == nil || errors.Is(err, io.EOF)) {
				f.names.Store(&names)
			}
		}
	})
	return f.names.Load()
}
