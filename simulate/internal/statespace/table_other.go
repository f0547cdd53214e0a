//go:build !linux

package statespace

func newTable(slots int) []uint64 { return make([]uint64, slots) }
