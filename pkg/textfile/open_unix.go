//go:build unix

package textfile

import (
	"io"
	"io/fs"
	"syscall"
)

// openFile is a bare descriptor. An os.File doubles the cost of reading a small file, by offering it to the runtime's poller.
type openFile struct {
	fd   int
	path string
}

func open(path string) (*openFile, error) {
	fd, err := uninterrupted("open", path, func() (int, error) { return syscall.Open(path, openFlags|syscall.O_CLOEXEC, 0) })
	if err != nil {
		return nil, err
	}
	return &openFile{fd, path}, nil
}

func (f *openFile) stat() (size int64, isRegular bool, err error) {
	var info syscall.Stat_t
	_, err = uninterrupted("stat", f.path, func() (int, error) { return 0, syscall.Fstat(f.fd, &info) })
	return info.Size, info.Mode&syscall.S_IFMT == syscall.S_IFREG, err
}

func (f *openFile) Read(into []byte) (int, error) {
	n, err := uninterrupted("read", f.path, func() (int, error) { return syscall.Read(f.fd, into) })
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

func (f *openFile) close() { _ = syscall.Close(f.fd) }

// uninterrupted repeats a call that a signal has cut short, and words its error as package os does.
func uninterrupted(op, path string, call func() (int, error)) (int, error) {
	for {
		n, err := call()
		if err == nil {
			return n, nil
		}
		if err != syscall.EINTR { //nolint:errorlint // it is never wrapped
			return 0, &fs.PathError{Op: op, Path: path, Err: err}
		}
	}
}
