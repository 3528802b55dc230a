// Package hostpath writes this machine's paths in one way, so that they can be compared as text and pasted into a script.
// That is path/filepath's way with forward slashes, which Windows accepts too: C:/Users/ana/shop.
package hostpath

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// Clean is filepath.Clean with slashes.
func Clean(name string) string {
	if isClean(name) {
		return name
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// isClean tells most paths that need no cleaning, several times as fast as cleaning them does.
func isClean(name string) bool {
	if onWindows || name == "" || name[len(name)-1] == '/' || name[len(name)-1] == '.' {
		return false
	}
	return !strings.Contains(name, "//") && !strings.Contains(name, "./")
}

// Join is filepath.Join with slashes.
func Join(parts ...string) string {
	if len(parts) == 2 && parts[0] != "" && !onWindows {
		return Clean(parts[0] + "/" + parts[1])
	}
	return filepath.ToSlash(filepath.Join(parts...))
}

// Dir is filepath.Dir with slashes.
func Dir(name string) string {
	if last := strings.LastIndexByte(name, '/'); last > 0 && isClean(name) {
		return name[:last]
	}
	return filepath.ToSlash(filepath.Dir(name))
}

// Rel is filepath.Rel with slashes.
func Rel(base, target string) (string, error) {
	way, err := filepath.Rel(base, target)
	return filepath.ToSlash(way), err
}

// IsAbs reports whether a name does not start at the working folder. On Windows that includes /c/Users and \Users.
func IsAbs(name string) bool { return path.IsAbs(filepath.ToSlash(name)) || HasDrive(name) }

// Absolute resolves a name against a folder.
func Absolute(dir, name string) string {
	if !IsAbs(name) {
		return Join(dir, name)
	}
	// A network path stays one only on the share that dir is on. Any word of a command may be tried as a file,
	// and a word such as //cdn.example.com/app.js must not make Windows call that host.
	if onWindows && !HasDrive(name) && !strings.EqualFold(filepath.VolumeName(name), filepath.VolumeName(dir)) {
		return path.Clean(filepath.ToSlash(name))
	}
	return Clean(name)
}

// Fold gives a name as it compares with others: Windows ignores letter case.
func Fold(name string) string {
	if onWindows {
		return strings.ToLower(name)
	}
	return name
}

// Program gives the name by which the program at a path is known: psql for C:\pg\bin\PSQL.EXE.
func Program(file string) string {
	name := Fold(path.Base(filepath.ToSlash(file)))
	if onWindows {
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".cmd"), ".bat")
	}
	return strings.TrimSuffix(name, ".exe") // also from WSL
}

// SplitList splits a list such as PATH or KUBECONFIG. On Windows it may be parted by semicolons or,
// as Git Bash writes it, by colons.
func SplitList(list string) []string {
	if !onWindows {
		return filepath.SplitList(list)
	}
	var names []string
	for _, part := range filepath.SplitList(list) {
		names = append(names, SplitColons(part)...)
	}
	return names
}

// SplitColons splits text at each colon but that of a drive.
func SplitColons(text string) (parts []string) {
	for {
		drive := 0
		if HasDrive(text) {
			drive = len("C:")
		}
		part, rest, more := strings.Cut(text[drive:], ":")
		if parts = append(parts, text[:drive]+part); !more {
			return parts
		}
		text = rest
	}
}
