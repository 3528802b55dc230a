// Package roomystack grows the main goroutine's stack once, while it is shallow. Growing it in steps, deep inside
// a library's set-up or the parser, makes the runtime look up every frame each time, in tables that have not been paged in.
//
// It imports nothing, so that it is set up before the libraries are.
package roomystack

func init() { reserve(false) } //nolint:gochecknoinits // it saves start-up work

//go:noinline
func reserve(use bool) byte {
	if use {
		var frame [200 << 10]byte
		return frame[len(frame)-1-int(reserve(false))]
	}
	return 0
}
