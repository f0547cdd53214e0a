package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"time"

	"millrace/internal/plan"
	"millrace/internal/words"
)

// quiet is how long a file must stay as it is to count as whole.
const quiet = time.Second

// stamp is what changes while a file is being written.
type stamp struct{ size, changed int64 }

// wait ends when a file is there, and all that match have stopped growing.
func (r *runner) wait(ctx context.Context, o *occurrence, step *plan.Step) error {
	const pause = 100 * time.Millisecond
	enough, deadline := min(quiet, step.Timeout/2), time.After(step.Timeout)
	var before map[string]stamp
	var since time.Time
	for {
		now, newest := stamps(step.File)
		switch {
		case len(now) == 0 || !maps.Equal(now, before):
			before, since = now, time.Now()
		case time.Since(since) >= enough || time.Since(newest) >= quiet:
			o.Message = "found " + words.Count(len(now), "file")
			r.memo.note(o.entry())
			return nil
		}
		select {
		case <-time.After(min(pause, enough/2)):
		case <-ctx.Done():
			return ctx.Err()
		case <-r.game.Halted().Done():
			return errors.New("it gave up waiting, since the run had aborted")
		case <-deadline:
			if len(now) > 0 {
				return fmt.Errorf("%s was still growing after %v", shownFrom(r.plan.Dir, step.File), step.Timeout)
			}
			return fmt.Errorf("no file %s came within its timeout of %v", shownFrom(r.plan.Dir, step.File), step.Timeout)
		}
	}
}

func stamps(pattern string) (found map[string]stamp, newest time.Time) {
	found = map[string]stamp{}
	for _, path := range plainFiles(pattern) {
		if info, err := os.Stat(path); err == nil {
			found[path] = stamp{info.Size(), info.ModTime().UnixNano()}
			if info.ModTime().After(newest) {
				newest = info.ModTime()
			}
		}
	}
	return found, newest
}
