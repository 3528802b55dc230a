// Package version says which build of relaybay is running.
package version

import "runtime/debug"

// stamp is set by the Makefile, through the linker.
var stamp string

// String gives the stamped version, or the one that `go install` recorded, or "devel".
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
