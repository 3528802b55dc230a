// Package jsonlines reads transcripts that hold one JSON object a line, in memory that does not grow with them.
package jsonlines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
)

// maxLineBytes is far above a line that holds an image or a large file.
const maxLineBytes = 64 << 20

// Reader reads the transcript at a path, as client.Transcript.Read does.
type Reader func(path string, yield func(*client.PastCall) bool) (unreadable int, err error)

// Find gives the .jsonl files below a folder that have changed since a moment. A folder that is not there has none.
func Find(folder string, since time.Time, read Reader) ([]client.Transcript, error) {
	var found []client.Transcript
	var faults []error
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, &fs.PathError{Op: "list", Path: path, Err: errors.Unwrap(err)})
		}
		if !strings.HasSuffix(name, ".jsonl") {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !info.ModTime().Before(since) {
			found = append(found, client.Transcript{
				Path: path, Size: info.Size(), Modified: info.ModTime(),
				Read: func(yield func(*client.PastCall) bool) (int, error) { return read(path, yield) },
			})
		}
		return nil
	})
	return found, errors.Join(faults...)
}

// Each hands visit every line that is a JSON object, until it returns false, and counts the other lines that are not blank.
// The bytes hold only until visit returns.
func Each(path string, visit func(line []byte) bool) (unreadable int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewReaderSize(file, 128<<10)
	var long []byte
	for {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			for long = append(long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
				if line, err = lines.ReadSlice('\n'); len(long) <= maxLineBytes {
					long = append(long, line...)
				}
			}
			line = long
		}
		switch line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); {
		case len(line) == 0:
		case len(line) > maxLineBytes || line[0] != '{' || !gjson.ValidBytes(line):
			unreadable++
		case !visit(line):
			return unreadable, nil
		}
		if errors.Is(err, io.EOF) {
			return unreadable, nil
		}
		if err != nil {
			return unreadable, err
		}
	}
}
