//go:build unix

package spark

import (
	"os/exec"
	"syscall"
)

// ownGroup keeps the launcher and all that it starts together, and away from the terminal's Ctrl+C.
func ownGroup(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// endGroup lets Spark withdraw its application from the master, unless it is forced.
func endGroup(command *exec.Cmd, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-command.Process.Pid, signal) // it may have gone
}
