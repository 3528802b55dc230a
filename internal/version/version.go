// Package version says which build of relaybay is running.
package version

import (
	"runtime/debug"
	"slices"
)

// Release is the number of this release. The Makefile reads it from this line.
const Release = "0.3.0"

// stamp is set by the Makefile, through the linker.
var stamp string

// String gives the release and, where the build knows it, the commit: 0.3.0+9468902.
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok { // as `go install` records it
		if i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" }); i >= 0 {
			commit := info.Settings[i].Value
			return Release + "+" + commit[:min(len(commit), shortCommit)]
		}
	}
	return Release
}

const shortCommit = 7
