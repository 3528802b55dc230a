package audit

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing/fstest"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/toolconfig"
)

// maxKeptBytes bounds each of the things that an audit remembers: what it has read, and what an agent wrote.
const maxKeptBytes = 2 << 20

// todaysFiles is the disk, which an audit takes to stand still, so that each question is asked of it once.
type todaysFiles struct {
	disk  engine.Files
	texts map[string]answer[string]
	infos map[string]answer[fs.FileInfo]
	globs map[string][]string
	links map[string]bool
	reals map[string]string
	bytes int
}

type answer[T any] struct {
	value T
	err   error
}

// entryBytes is about what an answer takes, beside a file's text.
const entryBytes = 256

func remembered[T any](f *todaysFiles, answers *map[string]T, question string, ask func(string) T) T {
	if known, asked := (*answers)[question]; asked {
		return known
	}
	if f.bytes += entryBytes + len(question); f.bytes > maxKeptBytes {
		*f = todaysFiles{disk: f.disk}
	}
	if *answers == nil {
		*answers = map[string]T{}
	}
	question = strings.Clone(question) // it may be part of a long line
	given := ask(question)
	(*answers)[question] = given
	return given
}

func (f *todaysFiles) ReadFile(path string) (string, error) {
	read := remembered(f, &f.texts, path, func(path string) answer[string] {
		text, err := f.disk.ReadFile(path)
		f.bytes += len(text)
		return answer[string]{text, err}
	})
	return read.value, read.err
}

func (f *todaysFiles) Stat(path string) (fs.FileInfo, error) {
	found := remembered(f, &f.infos, path, func(path string) answer[fs.FileInfo] {
		info, err := f.disk.Stat(path)
		return answer[fs.FileInfo]{info, err}
	})
	return found.value, found.err
}

func (f *todaysFiles) Glob(pattern string) []string {
	return append([]string(nil), remembered(f, &f.globs, pattern, f.disk.Glob)...)
}

func (f *todaysFiles) IsLink(path string) bool { return remembered(f, &f.links, path, f.disk.IsLink) }

func (f *todaysFiles) RealPath(path string) string {
	return remembered(f, &f.reals, path, f.disk.RealPath)
}

// noFiles is a disk with nothing on it.
type noFiles struct{}

func (noFiles) ReadFile(string) (string, error)  { return "", fs.ErrNotExist }
func (noFiles) Stat(string) (fs.FileInfo, error) { return nil, fs.ErrNotExist }
func (noFiles) Glob(string) []string             { return nil }
func (noFiles) IsLink(string) bool               { return false }
func (noFiles) RealPath(path string) string      { return path }

// written holds the files that an agent wrote in the transcript so far. A script that it wrote, ran and removed
// is gone from the disk, and is judged as it was then.
type written struct {
	texts map[string]string
	bytes int
}

func (w *written) note(call *client.PastCall) {
	if call.Outcome != client.Ran {
		return
	}
	for _, change := range call.Action.Changes {
		path := filepath.ToSlash(toolconfig.Absolute(call.Action.Dir, change.Path))
		text, known := w.texts[path]
		delete(w.texts, path)
		switch {
		case change.Remove, change.MoveTo != "", len(change.Edits) > 0 && !known:
			continue
		case len(change.Edits) > 0:
			text = guard.Edited(text, change.Edits)
		default:
			text = strings.Clone(change.Content)
		}
		if w.bytes += entryBytes + len(text); w.texts == nil || w.bytes > maxKeptBytes {
			w.texts, w.bytes = map[string]string{}, len(text)
		}
		w.texts[strings.Clone(path)] = text
	}
}

// asWritten lays what an agent wrote over other files.
type asWritten struct {
	engine.Files
	written *written
}

func (f asWritten) ReadFile(path string) (string, error) {
	if text, known := f.written.texts[path]; known {
		return text, nil
	}
	return f.Files.ReadFile(path)
}

func (f asWritten) Stat(path string) (fs.FileInfo, error) {
	if text, known := f.written.texts[path]; known {
		name := filepath.Base(path)
		return fstest.MapFS{name: {Data: []byte(text), Mode: 0o755}}.Stat(name)
	}
	return f.Files.Stat(path)
}
