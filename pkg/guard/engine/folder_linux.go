package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"syscall"
	"unsafe"
)

// readFolder gives a folder's entries, and stops once they are more than the limit.
// It asks the kernel itself, since package os takes twice as long over a small folder.
func readFolder(dir string, limit int) (entries []entry, err error) {
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if errors.Is(err, syscall.EINTR) {
		return readFolder(dir, limit)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.Close(fd) }()
	var buffer [4 << 10]byte
	for len(entries) <= limit {
		n, err := syscall.ReadDirent(fd, buffer[:])
		if n <= 0 && !errors.Is(err, syscall.EINTR) {
			return entries, err
		}
		entries = appendEntries(entries, buffer[:max(n, 0)])
	}
	return entries, nil
}

// appendEntries decodes a row of syscall.Dirent records.
func appendEntries(entries []entry, records []byte) []entry {
	var layout syscall.Dirent
	for len(records) > 0 {
		length := binary.NativeEndian.Uint16(records[unsafe.Offsetof(layout.Reclen):])
		name, _, _ := bytes.Cut(records[unsafe.Offsetof(layout.Name):length], []byte{0})
		kind := otherEntry
		switch records[unsafe.Offsetof(layout.Type)] {
		case syscall.DT_REG:
			kind = plainFile
		case syscall.DT_DIR:
			kind = plainFolder
		}
		if string(name) != "." && string(name) != ".." {
			entries = append(entries, entry{string(name), kind})
		}
		records = records[length:]
	}
	return entries
}
