package scenariofile

import (
	"errors"
	"io/fs"
	"os"
)

// Watcher notices what other programs do to a file. It polls, because change notices miss
// network drives and folders that are replaced. The zero value is ready, for one goroutine at a time.
type Watcher struct {
	path string
	last fs.FileInfo // nil if the file was missing
	file *File       // what it holds, once that has been read
}

// Poll returns the file if it has stood still since the last call. So one that is half written,
// or gone for a moment as in a git checkout, is never reported. It reads only after a change.
func (w *Watcher) Poll(path string) (File, bool) {
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return File{}, false
	}
	if path != w.path || !same(info, w.last) {
		*w = Watcher{path: path, last: info}
		return File{}, false
	}
	if info == nil {
		return File{}, true
	}
	if w.file == nil {
		file, err := Read(path)
		if err != nil {
			return File{}, false
		}
		w.file = &file
	}
	return *w.file, true
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
