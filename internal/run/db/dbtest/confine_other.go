//go:build !linux

package dbtest

import "os/exec"

// confine leaves the command to the user who runs the tests.
func confine(*exec.Cmd, string) error { return nil }
