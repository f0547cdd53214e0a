package run

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func awaiting(timeout string) string {
	return strings.NewReplacer("SETTINGS, ", "", "next: load}", "next: ready}\n  ready: {kind: wait, file: late.csv, timeout: "+timeout+", next: load}").Replace(lateFile)
}

// grow adds a row to late.csv every few milliseconds, until it has that many or ctx ends.
func (f folder) grow(ctx context.Context, rows int) <-chan error {
	f.put("late.csv", "n\n")
	file, err := os.OpenFile(f.path("late.csv"), os.O_APPEND|os.O_WRONLY, 0)
	f.must(err)
	done := make(chan error, 1)
	go func() {
		for i := 0; i < rows && err == nil && ctx.Err() == nil; i++ {
			time.Sleep(10 * time.Millisecond)
			_, err = file.WriteString("7\n")
		}
		done <- errors.Join(err, file.Close())
	}()
	return done
}

func TestAWaitOutlastsTheWritingOfAFile(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	const rows = 130 // they take longer than the file must be quiet
	p, grown := f.design(awaiting("1m")), f.grow(t.Context(), rows)
	f.commits(p)
	f.must(<-grown)
	f.equal(f.get("copy.csv"), "n\n"+strings.Repeat("7\n", rows))
}

func TestAFileThatNeverStopsGrowingAbortsTheWait(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	p, grown := f.design(awaiting("1500ms")), f.grow(ctx, 1e6)
	f.aborts(p, "late.csv was still growing after 1.5s")
	stop()
	f.must(<-grown)
	f.equal(f.listing(), "late.csv s.etl.yaml")
}
