// Package home knows where relaybay keeps its files and where its programs are.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Dir is $RELAYBAY_HOME.
type Dir string

// Find gives $RELAYBAY_HOME, or ~/.relaybay. The folder may not exist yet.
func Find() (Dir, error) {
	if dir := os.Getenv("RELAYBAY_HOME"); dir != "" {
		absolute, err := filepath.Abs(dir)
		return Dir(absolute), err
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find relaybay's folder: %w; set RELAYBAY_HOME", err)
	}
	return Dir(filepath.Join(user, ".relaybay")), nil
}

// Path names a file in the folder.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

// Database is the SQLite store.
func (d Dir) Database() string { return d.Path("relaybay.db") }

// Policy is the global policy, which a person may edit.
func (d Dir) Policy() string { return d.Path("policy.toml") }

// HeartbeatOf is a file whose modification time says when a client last called the hook.
func (d Dir) HeartbeatOf(client string) string { return d.Path(heartbeatPrefix + "-" + client) }

const heartbeatPrefix = "last-call"

// LastCall says when a client, or any client for "", last called the hook. It is zero if that has not happened.
func (d Dir) LastCall(client string) (last time.Time) {
	files, _ := os.ReadDir(string(d))
	for _, file := range files {
		if d.Path(file.Name()) != d.HeartbeatOf(client) && (client != "" || !strings.HasPrefix(file.Name(), heartbeatPrefix)) {
			continue
		}
		if info, err := file.Info(); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// Sibling gives the path of another of relaybay's programs, beside the running one.
func Sibling(program string) (string, error) {
	self, err := os.Executable()
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(filepath.Dir(self), program), err
}
