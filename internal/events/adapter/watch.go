package adapter

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"millrace/internal/atomicfile"
)

const (
	quietTime = 200 * time.Millisecond // a file must stay the same for this long
	tornTime  = 3 * time.Second        // and a malformed one for this long, as its writer may only have paused
	stuckTime = 10 * time.Second       // how long a file may hold up those after it
	burstTime = time.Second            // and how long when it is itself only waiting for its turn

	never = time.Duration(math.MaxInt64)
)

var errUnfinished = errors.New("it is still being written")

// watch knows which files of a folder have stopped changing, and whose turn it is.
type watch struct {
	// now is how long the folder has been watched. Time spent on other work does not count against a file.
	now   time.Duration
	files []*sighting // in name order
}

// sighting is what is known of a file. Its times are those of the watch.
type sighting struct {
	name                       string
	info                       fs.FileInfo
	appeared, changed, settled time.Duration
	obstacle                   error // why it cannot be taken yet
	torn, taken                bool
}

// look brings the list of files up to date.
func (w *watch) look(dir string, elapsed time.Duration) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s is gone", dir)
	} else if err != nil {
		return atomicfile.Explain("list", dir, err)
	}
	w.now += min(elapsed, quietTime)
	known := make(map[string]*sighting, len(w.files))
	for _, file := range w.files {
		if !file.taken {
			known[file.name] = file
		}
	}
	w.files = nil
	for _, entry := range entries {
		if entry.IsDir() || temporary(entry.Name()) {
			continue
		}
		info, err := os.Stat(filepath.Join(dir, entry.Name()))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		file := known[entry.Name()]
		if file == nil || !unchanged(file.info, info) {
			fresh := &sighting{name: entry.Name(), info: info, appeared: w.now, changed: w.now, settled: never, obstacle: errUnfinished}
			if file != nil {
				fresh.appeared = file.appeared
			}
			file = fresh
		} else if w.now-file.changed >= quietTime {
			file.settled = min(file.settled, w.now)
		}
		w.files = append(w.files, file)
	}
	return nil
}

// turns yields the files that may be read now. The caller sets or clears the obstacle of each.
// A file waits for the earlier names that were there when it settled, unless they are stuck.
// It does not wait for those that came afterwards, which might never stop coming.
func (w *watch) turns() iter.Seq[*sighting] {
	return func(yield func(*sighting) bool) {
		held := never // files that settled from then on must wait
		for _, file := range w.files {
			switch {
			case file.settled == never, file.torn && w.now-file.changed < tornTime:
			case file.settled >= held:
				if file.obstacle = nil; w.now-file.settled < burstTime {
					held = min(held, file.appeared)
				}
			case !yield(file):
				return
			}
			if file.obstacle != nil && !w.isStuck(file) {
				held = min(held, file.appeared)
			}
		}
	}
}

func (w *watch) isStuck(file *sighting) bool {
	return file.obstacle != nil && w.now-file.appeared >= stuckTime
}

// awaits says whether a file that was there at a time may yet be taken.
func (w *watch) awaits(at time.Duration) bool {
	return slices.ContainsFunc(w.files, func(file *sighting) bool { return file.appeared <= at && !file.taken && !w.isStuck(file) })
}

// stuck explains the first file that the others have stopped waiting for.
func (w *watch) stuck() error {
	if at := slices.IndexFunc(w.files, w.isStuck); at >= 0 {
		return fmt.Errorf("%s is left in the folder, and later files go ahead: %w", w.files[at].name, w.files[at].obstacle)
	}
	return nil
}

func unchanged(a, b fs.FileInfo) bool {
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}

var temporaryEndings = []string{"~", ".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".swp", ".lock", "thumbs.db", "desktop.ini"}

// temporary says whether a name is hidden, or of the kind that programs write under before they rename.
func temporary(name string) bool {
	name = strings.ToLower(name)
	return strings.ContainsAny(name[:1], ".~#") || slices.ContainsFunc(temporaryEndings, func(end string) bool { return strings.HasSuffix(name, end) })
}
