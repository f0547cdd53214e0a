//go:build unix

package run

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"
)

// crampedVariable keeps every file of the child under 100 KiB, which is how a full disk looks to a writer.
const crampedVariable = "MILLRACE_TEST_CRAMPED"

func init() {
	beforeChildRun = func() {
		if os.Getenv(crampedVariable) != "" {
			signal.Ignore(syscall.SIGXFSZ)
			_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100 << 10, Max: 100 << 10}) // else the run commits, and the test fails
		}
	}
}

func TestAWriteThatFindsNoRoomChangesNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		rows         int
		large, place string
	}{
		"a file":           {100_000, "plain", "plain.csv"},
		"a Parquet file":   {many, "packed", "task large"},
		"a table":          {many, "table", "dw"},
		"a table's commit": {40_000, "table", "cannot commit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			f.putLoadInput(10)
			p := f.compile(loadStores, loadTasks)
			f.commits(p)
			before := f.listing()
			f.putLoadInput(test.rows)
			child := f.child(loadStores, `all: {kind: input, store: source}
				read: {kind: filter, from: all, where: id <= 10}
				w1: {kind: output, from: read, store: plain}
				w2: {kind: output, from: read, store: table}
				w3: {kind: output, from: read, store: packed}
				large: {kind: output, from: all, store: `+test.large+"}")
			child.Env = append(child.Env, crampedVariable+"=1")
			said, _ := child.Output()
			f.says(errors.New(string(said)), test.place)
			f.must(os.Remove(f.path("s.etl.yaml")))
			f.equal(fmt.Sprint(f.loadsIn(p, 10), f.listing()), fmt.Sprint([3]int{1, 1, 1}, before))
		})
	}
}
