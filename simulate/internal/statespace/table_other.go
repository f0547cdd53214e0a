//go:build !linux

package statespace

func newTable[T ID | uint64](slots int) []T { return make([]T, slots) }
