package hostpath

import (
	"path/filepath"
	"strings"
)

// HasDrive reports whether a name starts at the top of a drive. Only on Windows does one.
func HasDrive(name string) bool {
	return onWindows && len(name) >= len("C:/") && isLetter(name[0]) && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// Locate is Absolute for a name that a shell on this machine is given. On Windows the result names its drive
// with a capital, however the name did: c:\shop, \\?\C:\shop, Git Bash's /c/shop, or \shop for the drive of dir.
func Locate(dir, name string) string {
	if !onWindows {
		return Absolute(dir, name)
	}
	name = Absolute(dir, strings.TrimPrefix(filepath.ToSlash(name), "//?/"))
	if strings.HasPrefix(name, "/") {
		name = onVolume(filepath.VolumeName(dir), name)
	}
	if HasDrive(name) {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

// onVolume places a name that starts with a slash. Volume is that of the working folder: a drive, or a share.
func onVolume(volume, name string) string {
	volume, below := filepath.ToSlash(volume), strings.TrimLeft(name, "/")
	top, rest, _ := strings.Cut(below, "/")
	if share, isShare := strings.CutPrefix(volume, "//"); isShare && strings.HasPrefix(Fold(below+"/"), Fold(share+"/")) {
		return volume + below[len(share):]
	}
	switch top {
	case "", "bin", "dev", "etc", "home", "mingw64", "opt", "proc", "tmp", "usr", "var": // Git Bash's own tree
		return name
	}
	if len(top) == 1 && isLetter(top[0]) {
		return top + ":/" + rest
	}
	return volume + "/" + below
}
