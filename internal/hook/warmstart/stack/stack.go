// Package stack grows the main goroutine's stack once, while it is shallow. Growing it in steps, deep inside a library's
// set-up or the parser, makes the runtime look up every frame each time, in tables that have not been paged in.
// It imports nothing, so that it is set up before the first package that needs the room.
package stack

func init() { grow(false) } //nolint:gochecknoinits // it saves start-up work

//go:noinline
func grow(use bool) byte {
	if use {
		var frame [100 << 10]byte // from 128 KB on, the compiler would put it on the heap
		return frame[len(frame)-1-int(grow(false))]
	}
	return 0
}
