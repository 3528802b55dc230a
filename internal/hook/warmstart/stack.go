// Package warmstart gets the hook's memory ready while it starts. It imports next to nothing, so that it is set up before the libraries are.
package warmstart

func init() { //nolint:gochecknoinits // it saves start-up work
	growStack(false)
	pageInHeap()
}

// growStack grows the main goroutine's stack once, while it is shallow. Growing it in steps, deep inside a library's
// set-up or the parser, makes the runtime look up every frame each time, in tables that have not been paged in.
//
//go:noinline
func growStack(use bool) byte {
	if use {
		var frame [200 << 10]byte
		return frame[len(frame)-1-int(growStack(false))]
	}
	return 0
}
