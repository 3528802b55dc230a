package claude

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

// maxFileSize is far above ~/.claude.json after years of use.
const maxFileSize = 256 << 20

var errNotObject = errors.New("it does not hold a JSON object")

// file is one of Claude Code's JSON files as it was read.
type file struct {
	*document
	path     string
	exists   bool
	raw      []byte
	encoding encoding.Encoding
}

func readFile(path string) (*file, error) {
	f := &file{path: path, encoding: encoding.Nop}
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
	// Claude Code reads both of these, and the file is written back the way it came.
	if bytes.HasPrefix(f.raw, []byte("\xef\xbb\xbf")) {
		f.encoding = unicode.UTF8BOM
	} else if bytes.HasPrefix(f.raw, []byte("\xff\xfe")) {
		f.encoding = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	}
	text, err := f.encoding.NewDecoder().String(string(f.raw))
	if err == nil {
		f.document, err = parseDocument(text)
	}
	if err != nil {
		return nil, f.refuse(err)
	}
	return f, nil
}

func (f *file) refuse(cause error) error {
	return fmt.Errorf("%s: %w; Claude Code ignores such a file, so mend it and try again", f.path, cause)
}

func explainJSON(text string, err error) error {
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) {
		return errNotObject
	}
	line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
	return fmt.Errorf("line %d is not plain JSON in UTF-8, which has no comments or trailing commas (%w)", line, err)
}

// target follows symbolic links, dangling ones too, so that a dotfiles repository keeps its link.
func (f *file) target() string {
	path := f.path
	for { // a loop of links has already failed in readFile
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

// checkUnchanged guards against losing what a running Claude Code wrote since the file was read.
func (f *file) checkUnchanged() error {
	if now, _ := os.ReadFile(f.path); !bytes.Equal(now, f.raw) {
		return fmt.Errorf("%s changed while relaybay was editing it; run the command again", f.path)
	}
	return nil
}
