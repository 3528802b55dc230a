//go:build !unix

package textfile

import "os"

type openFile struct{ *os.File }

func open(path string) (openFile, error) {
	file, err := os.OpenFile(path, openFlags, 0)
	return openFile{file}, err
}

func (f openFile) stat() (size int64, isRegular bool, err error) {
	info, err := f.Stat()
	if err != nil {
		return 0, false, err
	}
	return info.Size(), info.Mode().IsRegular(), nil
}

func (f openFile) close() { _ = f.Close() }
