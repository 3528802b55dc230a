//go:build !windows

package hostpath

// NameOnDisk gives the last part of a path as its folder lists it, or "". Only Windows looks.
func NameOnDisk(string) string { return "" }
