package run

import (
	"errors"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestAMoveToAnotherFileSystem(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	dir, err := os.MkdirTemp("/dev/shm", "millrace")
	f.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	far, then := folder{t, dir}, time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	f.put("a.csv", "new")
	f.put("b.csv", "other")
	if err := os.Link(f.path("a.csv"), far.path("link")); !errors.Is(err, syscall.EXDEV) {
		t.Skip("the temporary folder is on the file system of /dev/shm")
	}
	f.must(os.Chmod(f.path("a.csv"), 0o600))
	f.must(os.Chtimes(f.path("a.csv"), then, then))
	far.put("b.csv", "old")
	moving := func(settings string) string {
		return scenario("one: {columns: {n: int}, rows: [[1]]}\nt: {file: t.txt}", "read: {kind: input, store: one}\nwrite: {kind: output, from: read, store: t}") +
			"control:\n  begin: {kind: start, next: keep}\n  keep: {kind: move, file: '*.csv', to: " + dir + "/" + settings + ", next: done}\n  done: {kind: end}\n"
	}
	f.aborts(f.design(moving("")), "b.csv already")
	f.equal(f.listing()+"; "+far.listing()+": "+far.get("b.csv"), "a.csv b.csv s.etl.yaml; b.csv: old")

	f.must(Run(t.Context(), f.design(moving(", overwrite: true")), f.resumable()).Err)
	f.equal(f.listing()+"; "+far.listing()+": "+far.get("a.csv")+" "+far.get("b.csv"), "s.etl.yaml; a.csv b.csv: new other")
	if info, err := os.Stat(far.path("a.csv")); err != nil || info.Mode() != 0o600 || !info.ModTime().Equal(then) {
		t.Errorf("the mode or the time was lost: %+v, %v", info, err)
	}

	f.put("c.csv", "free") // and with no overwriting
	f.commits(f.design(moving("")))
	f.equal(f.listing()+"; "+far.listing(), "s.etl.yaml; a.csv b.csv c.csv")
}
