package warmstart

import (
	"runtime"
	"syscall"
	"unsafe"
)

// populateWrite is MADV_POPULATE_WRITE, which Linux has since 5.14. It changes no byte, so a wrong address costs only time.
const populateWrite = 23

// steps are in the order in which a call uses the pages. Together they cover a task in every package of a monorepo.
var steps = [...]struct{ heap, records uintptr }{{384 << 10, 64 << 10}, {384 << 10, 160 << 10}, {768 << 10, 0}}

// heapTop is too large to share pages with anything, so it lies where the heap goes on.
var heapTop *[36 << 10]byte

// pageInHeap has an idle core fetch the pages that the call is about to use: the heap, and the runtime's records of it.
// Faulting them in one by one is a quarter of a slow call, and a quick one has ended before many are fetched.
func pageInHeap() {
	if runtime.NumCPU() == 1 {
		return
	}
	heapTop = new([36 << 10]byte)
	heap, records := uintptr(unsafe.Pointer(heapTop)), newestRecord()&^uintptr(syscall.Getpagesize()-1)
	go func() {
		for _, step := range steps {
			_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, heap, step.heap, populateWrite)
			_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, records, step.records, populateWrite)
			heap, records = heap+step.heap, records+step.records
		}
	}()
}

type marker struct{}

func (marker) mark() {}

var unknownValue any = marker{}

// newestRecord gives the address from which the runtime's own records go on. A type assertion that the compiler
// cannot settle makes one: the table of methods, which is the first word of an interface.
func newestRecord() uintptr {
	asserted, _ := unknownValue.(interface{ mark() })
	return *(*uintptr)(unsafe.Pointer(&asserted))
}
