package toolconfig

import (
	"encoding/binary"
	"strings"

	"relaybay/pkg/hostpath"
)

// GitIndex is the list of a working tree's tracked files.
type GitIndex struct {
	// Exists says that there is one, and Known that it could be read. Version 4 shortens its paths, and is not.
	Exists, Known bool
	data          string
}

// Index reads the repository's index.
func (r *Repository) Index(fs FS) GitIndex {
	file := hostpath.Join(r.gitDir, "index")
	data, _ := fs.ReadFile(file)
	known := strings.HasPrefix(data, "DIRC\x00\x00\x00\x02") || strings.HasPrefix(data, "DIRC\x00\x00\x00\x03")
	return GitIndex{Exists: known || len(fs.Glob(file)) > 0, Known: known, data: data}
}

// Size gives the size that a tracked file had when git last looked, by its path from the top with slashes.
func (x GitIndex) Size(path string) (size int64, tracked bool) {
	// An entry ends with the size, a SHA-1, two bytes of flags that hold the path's length, and the path.
	const beforeFlags = 4 + 20
	at := strings.Index(x.data, string(binary.BigEndian.AppendUint16(nil, uint16(len(path))))+path+"\x00")
	if at < beforeFlags {
		return 0, false
	}
	return int64(binary.BigEndian.Uint32([]byte(x.data[at-beforeFlags : at]))), true
}

// TracksIn reports whether some tracked file may lie in a folder.
func (x GitIndex) TracksIn(folder string) bool { return strings.Contains(x.data, folder+"/") }
