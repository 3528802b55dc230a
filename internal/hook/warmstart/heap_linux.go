package warmstart

import (
	"runtime"
	"syscall"
	"unsafe"
)

const (
	// populateWrite is MADV_POPULATE_WRITE, which Linux has since 5.14. It changes no byte.
	populateWrite = 23
	// heapBytes covers what a task in every package of a monorepo allocates, on two cores.
	heapBytes = 1536 << 10
)

// heapTop is too large to share pages with anything, so it lies where the heap goes on.
var heapTop *[36 << 10]byte

// pageInHeap has an idle core fetch the pages that the call is about to use. Faulting them in one by one is a fifth
// of a slow call, and a quick one has ended before many are fetched.
func pageInHeap() {
	if runtime.NumCPU() > 1 {
		heapTop = new([36 << 10]byte)
		go syscall.Syscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(heapTop)), heapBytes, populateWrite) //nolint:errcheck // only speed is at stake
	}
}
