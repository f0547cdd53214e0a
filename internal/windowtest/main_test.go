package windowtest

import (
	"fmt"
	"os"
	"testing"
)

// program is the one build that all the tests drive.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "millrace-window-*")
	if err == nil {
		program, err = Build(dir)
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir) // the system clears its temporary folder in the end
	os.Exit(status)
}
