package statespace

import (
	"syscall"
	"unsafe"
)

// newTable asks for huge pages, without which most probes of a large table first miss the address cache.
func newTable(slots int) []uint64 {
	table := make([]uint64, slots)
	if slots >= 1<<19 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), 8*slots), syscall.MADV_HUGEPAGE) // only advice
	}
	return table
}
