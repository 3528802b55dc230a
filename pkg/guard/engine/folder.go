package engine

import (
	"errors"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unicode/utf8"
)

// maxListed keeps a huge folder from being read for a few names.
const maxListed = 200

// folder is what one call has learnt of a folder on disk. Nil knows nothing.
type folder struct {
	path   string // with a slash at its end
	misses int

	reading sync.Mutex
	// tried is the highest limit under which it has been read.
	tried int
	// entries is nil unless it is all that the folder holds. It is sorted.
	entries atomic.Pointer[[]entry]
}

type entry struct {
	name string
	kind entryKind
}

type entryKind int8

const (
	otherEntry entryKind = iota // a link, a device, or what is not known
	plainFile
	plainFolder
)

func byName(a, b entry) int { return strings.Compare(a.name, b.name) }

// list reads the folder, unless it has been read or holds more entries than the limit.
func (f *folder) list(limit int) {
	f.reading.Lock()
	defer f.reading.Unlock()
	if f.entries.Load() != nil || f.tried >= limit {
		return
	}
	f.tried = limit
	entries, err := readFolder(f.path+".", limit) // the dot keeps a pipe of that name from being opened
	if len(entries) <= limit && (err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		slices.SortFunc(entries, byName)
		f.entries.Store(&entries)
	}
}

func (f *folder) listed() (entries []entry, isListed bool) {
	if f == nil || f.entries.Load() == nil {
		return nil, false
	}
	return *f.entries.Load(), true
}

func (f *folder) kindOf(name string) entryKind {
	entries, _ := f.listed()
	if i, found := slices.BinarySearchFunc(entries, entry{name: name}, byName); found {
		return entries[i].kind
	}
	return otherEntry
}

// appendMatches adds the paths of the entries whose names match a pattern.
func (f *folder) appendMatches(files []string, pattern string) []string {
	f.list(math.MaxInt)
	entries, _ := f.listed()
	for _, held := range entries {
		if matches, _ := path.Match(pattern, held.name); matches {
			files = append(files, f.path+held.name)
		}
	}
	return files
}

// lacks answers only for a name that no file system spells in another way than by letter case.
func (f *folder) lacks(name string) bool {
	entries, isListed := f.listed()
	if !isListed || name == "" || name[len(name)-1] == '.' || len(entries) > maxListed {
		return false
	}
	for _, held := range entries {
		if first := held.name[0]; (first|0x20 == name[0]|0x20 || first >= utf8.RuneSelf) && strings.EqualFold(held.name, name) {
			return false
		}
	}
	for _, b := range []byte(name) {
		if b <= ' ' || b >= '~' || b == ':' || b == '\\' {
			return false
		}
	}
	return true
}
