// Package settings edits and reads the files in which coding agents keep their hooks and MCP servers.
// An edit leaves every other byte of a file as it was. The hook does not link this package.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// maxFileSize is far above the largest of these files after years of use.
const maxFileSize = 256 << 20

var errNotObject = errors.New("it does not hold a JSON object")

// Format is how a file is written.
type Format int

// The formats.
const (
	// JSON is for a client that drops a whole file for one comment or trailing comma.
	JSON Format = iota
	JSONWithComments
	// Text is any other. The parts that go into it make sense of it.
	Text
)

// File is one of a client's files as it was read. One that does not exist is empty.
type File struct {
	*document
	Path     string
	exists   bool
	raw      []byte
	encoding encoding.Encoding
}

// Read reads a file, and refuses one that is not in its format.
func Read(path string, format Format) (*File, error) {
	f := &File{Path: path, encoding: encoding.Nop}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is not a regular file of at most %d MB", path, maxFileSize>>20)
	default:
		f.exists = true
		if f.raw, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	// Editors on Windows write these, and the file is written back the way it came.
	if bytes.HasPrefix(f.raw, []byte("\xef\xbb\xbf")) {
		f.encoding = unicode.UTF8BOM
	} else if bytes.HasPrefix(f.raw, []byte("\xff\xfe")) {
		f.encoding = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	}
	text, err := f.encoding.NewDecoder().String(string(f.raw))
	if err == nil {
		f.document, err = parseDocument(text, format)
	}
	if err != nil {
		return nil, f.refuse(err)
	}
	return f, nil
}

func (f *File) refuse(cause error) error {
	return fmt.Errorf("%s: %w; its client cannot use such a file, so mend it and try again", f.Path, cause)
}

func explainJSON(text string, format Format, err error) error {
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) {
		return errNotObject
	}
	line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
	if format == JSONWithComments {
		return fmt.Errorf("line %d is not JSON in UTF-8 (%w)", line, err)
	}
	return fmt.Errorf("line %d is not plain JSON in UTF-8, which has no comments or trailing commas (%w)", line, err)
}

// target follows symbolic links, dangling ones too, so that a dotfiles repository keeps its link.
func (f *File) target() string {
	path := f.Path
	for { // a loop of links has already failed in Read
		link, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(link) {
			folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
			link = filepath.Join(folder, link)
		}
		path = link
	}
}

// checkUnchanged guards against losing what a running client wrote since the file was read.
func (f *File) checkUnchanged() error {
	if now, _ := os.ReadFile(f.Path); !bytes.Equal(now, f.raw) {
		return fmt.Errorf("%s changed while relaybay was editing it; run the command again", f.Path)
	}
	return nil
}

// FilesIn lists a folder's files that have an extension, by name.
func FilesIn(folder, extension string) []string {
	var paths []string
	files, _ := os.ReadDir(folder) // a folder that is missing holds none
	for _, file := range files {
		if filepath.Ext(file.Name()) == extension {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}
