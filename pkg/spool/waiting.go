package spool

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/home"
)

// Waiting reports whether there are events that Drain would hand over.
func Waiting(dir home.Dir) bool {
	files, _ := os.ReadDir(string(dir)) // a home that cannot be read has nothing to give
	return slices.ContainsFunc(files, func(file os.DirEntry) bool {
		return file.Name() == openFile || strings.HasPrefix(file.Name(), batchPrefix)
	})
}

// ClaimedSince reports whether a key was claimed after a moment.
func ClaimedSince(dir home.Dir, key string, moment time.Time) bool {
	info, err := os.Lstat(filepath.Join(dir.Path(claimsFolder), key))
	return err == nil && info.ModTime().After(moment)
}
