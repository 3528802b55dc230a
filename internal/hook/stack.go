package hook

// reserveStack grows the stack once while it is shallow. Growing it in steps deep inside the parser makes the runtime
// look up every frame each time, in tables that have not been paged in.
//
//go:noinline
func reserveStack(use bool) byte {
	if use {
		var frame [48 << 10]byte
		return frame[len(frame)-1-int(reserveStack(false))]
	}
	return 0
}
