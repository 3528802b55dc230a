//go:build unix

package cli

import (
	"os/signal"
	"syscall"
)

// keepRunningInBackground makes reading the terminal fail under `relaybay ui &`, where it would suspend the server.
func keepRunningInBackground() { signal.Ignore(syscall.SIGTTIN) }
