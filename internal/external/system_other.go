//go:build !linux && !darwin && !windows

package external

func diskUsage() usage      { return usage{} }
func residentMemory() int64 { return 0 }
