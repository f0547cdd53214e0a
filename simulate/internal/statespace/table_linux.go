package statespace

import (
	"syscall"
	"unsafe"
)

// newTable asks for huge pages, without which most probes of a large table first miss the address cache.
func newTable[T ID | uint64](slots int) []T {
	table := make([]T, slots)
	if slots >= 1<<19 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), slots*int(unsafe.Sizeof(table[0]))), syscall.MADV_HUGEPAGE) // only advice
	}
	return table
}
