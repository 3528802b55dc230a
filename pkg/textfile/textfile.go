// Package textfile reads text files as people save them, never waiting on something that is not a file, and replaces them whole.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotRegular is wrapped by the error for a folder, pipe, socket or device.
var ErrNotRegular = errors.New("not a regular file")

// TooLargeError says that a file is past the limit that its reader set.
type TooLargeError struct {
	Path  string
	Limit int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s is larger than the limit of %d bytes: check that it is the right file", e.Path, e.Limit)
}

// Read gives the decoded text of a regular file of at most limit bytes.
func Read(path string, limit int64) (string, error) {
	file, err := open(path)
	if err != nil {
		return "", err
	}
	defer file.close()
	size, isRegular, err := file.stat()
	if err != nil {
		return "", err
	}
	if !isRegular {
		return "", &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	}
	if size > limit {
		return "", &TooLargeError{Path: path, Limit: limit}
	}
	data := make([]byte, size)
	n, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return "", err
	}
	return decode(unsafe.String(unsafe.SliceData(data), n)), nil // nothing else holds the bytes
}

// openFlags has O_NONBLOCK, without which opening a FIFO waits for a writer.
const openFlags = syscall.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY

// Decode honours a UTF-8 or UTF-16 byte order mark and turns CRLF into LF. Other bytes are kept as they are.
func Decode(data []byte) string { return decode(string(data)) }

func decode(text string) string {
	if text != "" && text[0] >= utf8.RuneSelf { // as every mark starts
		text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // the decoders replace what is malformed
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
