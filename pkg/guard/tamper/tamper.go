// Package tamper knows which changes would take the guard out of force.
package tamper

import (
	"path"
	"strings"

	"relaybay/pkg/hostpath"
)

// HookName is the hook's program.
const HookName = "relaybay-hook"

// Lookup finds a variable of the hook's process.
type Lookup func(name string) (string, bool)

// HoldsHook reports whether a settings file names the hook.
func HoldsHook(text string) bool { return strings.Contains(text, HookName) }

// IsInstalledHook reports whether a file is a copy of the hook outside the folder being worked in.
func IsInstalledHook(file, workDir string) bool {
	return hostpath.Program(file) == HookName && path.Base(path.Dir(file)) == "bin" &&
		!strings.HasPrefix(file, workDir+"/")
}
