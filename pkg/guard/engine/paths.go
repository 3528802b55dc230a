package engine

import (
	"cmp"
	"path"
	"path/filepath"
	"runtime"

	"relaybay/pkg/hostpath"
)

// Windows has many names for one file. They become one here, so that the rest of the guard compares paths as text.

// Resolve implements bash.Machine.
func (m *machine) Resolve(dir, name string) string {
	if m.away {
		return hostpath.Absolute(dir, name)
	}
	return m.locate(dir, name)
}

// locate gives the one path of a file on this machine.
func (t *Trace) locate(dir, name string) string {
	file := hostpath.Locate(dir, name)
	if runtime.GOOS == "windows" {
		file = t.spelled(file)
	}
	return file
}

// spelled writes the parts of a path that exist as the disk does.
func (t *Trace) spelled(file string) string {
	dir := hostpath.Dir(file)
	if dir == file || filepath.VolumeName(file) == "" || len(file) > maxPathBytes || t.host.NameOnDisk == nil {
		return file
	}
	return memo(t, "spelled\x00"+file, func() string {
		return hostpath.Join(t.spelled(dir), cmp.Or(t.host.NameOnDisk(file), path.Base(file)))
	})
}

// maxPathBytes parts paths from other long words, which are not worth a look at the disk for each slash.
const maxPathBytes = 1024

// withHome gives variables in which HOME is what Git Bash makes it: USERPROFILE, unless it is set.
func (t *Trace) withHome(env func(name string) (string, bool)) func(name string) (string, bool) {
	home, _ := env("HOME")
	profile, _ := env("USERPROFILE")
	if home = cmp.Or(home, profile); home == "" {
		return env
	}
	home = t.locate(home, ".")
	return func(name string) (string, bool) {
		if name == "HOME" {
			return home, true
		}
		return env(name)
	}
}

// dataHome gives relaybay's own folder.
func (t *Trace) dataHome() string { return t.locate(string(t.snap.Home), ".") }
