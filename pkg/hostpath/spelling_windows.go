package hostpath

import (
	"strings"
	"syscall"
)

// NameOnDisk gives the last part of a path as its folder lists it, or "" if it is not there.
// That undoes another letter case, and a short name such as RELAYB~1.
func NameOnDisk(file string) string {
	pattern, err := syscall.UTF16PtrFromString(file)
	if err != nil || strings.ContainsAny(file, `*?<>"`) { // all five are wildcards here
		return ""
	}
	var entry syscall.Win32finddata
	search, err := syscall.FindFirstFile(pattern, &entry)
	if err != nil {
		return ""
	}
	_ = syscall.FindClose(search)
	return syscall.UTF16ToString(entry.FileName[:])
}
