package index

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks that a large new slice be made of 2 MB pages. With small ones, the
// first touch of each takes nearly as long as decoding the events that fill it. Some
// distributions give them to every program, and others only to one that asks.
func preferHugePages[T any](s []T) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(s)))
	if size := uintptr(len(s)) * unsafe.Sizeof(s[0]); size >= hugePage {
		// Its ends share their pages with other memory. It is only advice, and so is a refusal.
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start&^(hugePage-1), size+2*hugePage, unix.MADV_HUGEPAGE)
	}
}
