package duck

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const spillPattern = "millrace-spill-*"

// spillFolder is a private folder for what does not fit in memory. Its lock tells that its owner lives.
type spillFolder struct {
	path string // empty when none could be made; DuckDB then does not spill
	lock *flock.Flock
}

func spillLock(folder string) *flock.Flock { return flock.New(filepath.Join(folder, "lock")) }

func newSpillFolder() *spillFolder {
	path, err := os.MkdirTemp("", spillPattern)
	if err != nil {
		return &spillFolder{}
	}
	folder := &spillFolder{path, spillLock(path)}
	_, _ = folder.lock.TryLock() // where locks do not work, nothing is swept either
	return folder
}

func (f *spillFolder) remove() {
	if f.path != "" {
		_ = f.lock.Close()
		_ = os.RemoveAll(f.path)
	}
}

// SweepSpills removes the spill folders of programs that were killed.
func SweepSpills() {
	const youngest = time.Minute // a newer one may not be locked yet
	paths, _ := filepath.Glob(filepath.Join(os.TempDir(), spillPattern))
	for _, path := range paths {
		if info, err := os.Lstat(path); err != nil || !info.IsDir() || time.Since(info.ModTime()) < youngest {
			continue
		}
		folder := &spillFolder{path, spillLock(path)}
		if locked, _ := folder.lock.TryLock(); locked {
			folder.remove()
		}
	}
}
