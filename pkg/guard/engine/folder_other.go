//go:build !linux

package engine

import (
	"errors"
	"io"
	"os"
)

// readFolder gives a folder's entries, and stops once they are more than the limit.
func readFolder(dir string, limit int) (entries []entry, err error) {
	opened, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	for len(entries) <= limit {
		found, err := opened.ReadDir(maxListed)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return entries, err
		}
		for _, one := range found {
			kind := otherEntry
			if one.Type().IsRegular() {
				kind = plainFile
			} else if one.Type() == os.ModeDir {
				kind = plainFolder
			}
			entries = append(entries, entry{one.Name(), kind})
		}
	}
	return entries, nil
}
