package run

import (
	"fmt"
	"os"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/files"
)

// watch counts the changes that others make to a file, a database with its log, or the files of a pattern.
type watch struct {
	path    string
	stamp   string
	version uint64
}

func (s *Standing) watch(path string) *watch {
	if s.watches[path] == nil {
		s.watches[path] = &watch{path: path}
		s.watches[path].accept()
	}
	return s.watches[path]
}

// accept takes the file as it is now for our own work.
func (w *watch) accept() {
	paths := []string{w.path, w.path + ".wal", w.path + "-wal"}
	if strings.Contains(w.path, "*") {
		paths = files.Matches(w.path)
	}
	var stamp []byte
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			stamp = fmt.Appendln(stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	w.stamp = string(stamp)
}

// look reports whether the file has changed.
func (w *watch) look() bool {
	before := w.stamp
	if w.accept(); w.stamp == before {
		return false
	}
	w.version++
	return true
}

// Version is a number that changes when another program has changed the file that holds a store.
// It is not known for a server's tables.
func (s *Standing) Version(store *plan.Store) (version uint64, known bool) {
	path := pathOf(store)
	if path == "" {
		return 0, store.Connection == nil
	}
	w := s.watch(path)
	if s.ducks[path] == nil {
		w.look()
	}
	return w.version, true
}

// Place is the same for two stores exactly when they lie in one file or one database, and empty for inline rows.
func Place(store *plan.Store) string {
	if path := pathOf(store); path != "" || store.Connection == nil {
		return path
	}
	return placeOf(store.Connection).Digest
}
