//go:build !linux

package adapter

import "os"

// openForWriting cannot tell on this system, so a file is judged by its changes alone.
func openForWriting(*os.File) bool { return false }
