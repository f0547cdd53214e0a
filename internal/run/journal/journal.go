// Package journal changes several files, and perhaps a database with them, all or not at all, even if the program
// is killed. New contents are staged beside their targets and renamed over them. A journal beside each target lets
// the next run finish those renames or drop them.
//
// The commit point is the database's own commit, which includes a marker. With no database it is the first rename.
package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"millrace/internal/atomicfile"
)

// ErrPartly is in the error of a commit that failed after its point of no return.
var ErrPartly = errors.New("some targets have changed")

// Tx is the files of one process.
type Tx struct {
	judge   Judge
	locks   []*lock
	folders []string // those that it made, outermost first
	scratch []string // staged files, which a rollback removes
	staged  map[string]string
	entry   entry
	witness func() error
	written bool // the journal is on the disk, and decides from now on
}

// Begin makes the targets' folders, locks the targets and settles what a killed run left of them.
// Targets are as Resolve gives them.
func Begin(ctx context.Context, targets []string, judge Judge) (*Tx, error) {
	t := &Tx{judge: judge, staged: map[string]string{}, entry: entry{ID: rand.Text()}}
	// One order of locking for all runs, so that no two wait for each other.
	for _, target := range slices.Compact(slices.Sorted(slices.Values(targets))) {
		if err := Wait(ctx, func() error { return t.lock(target) }); err != nil {
			t.Close()
			return nil, atomicfile.Explain("write", target, err)
		}
	}
	for _, target := range targets {
		if err := recoverLocked(target, judge); err != nil {
			t.Close()
			return nil, err
		}
	}
	return t, nil
}

func (t *Tx) lock(target string) error {
	info, err := os.Stat(target)
	switch {
	case err != nil:
		if err := t.makeFolder(filepath.Dir(target)); err != nil {
			return err
		}
	case !info.Mode().IsRegular():
		return errors.New("it is not a plain file")
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	held, err := tryLock(target)
	if err == nil {
		t.locks = append(t.locks, held)
	}
	return err
}

func (t *Tx) makeFolder(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", path)
	}
	if err == nil || filepath.Dir(path) == path {
		return err
	}
	if err := t.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err = os.Mkdir(path, 0o777); err == nil {
		t.folders = append(t.folders, path)
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// ID is what the database's marker must hold.
func (t *Tx) ID() string { return t.entry.ID }

// HasFiles reports whether anything is staged.
func (t *Tx) HasFiles() bool { return len(t.staged) > 0 }

// Scratch returns a new path beside a target. Whatever is there is removed when the transaction ends, or by the next one.
func (t *Tx) Scratch(target string) string {
	path := beside(target, stagedPrefix+t.entry.ID+"-"+strconv.Itoa(len(t.scratch)))
	t.scratch = append(t.scratch, path)
	return path
}

// Stage has write make the next content of a target at staged. Its content so far is at current, if it has any.
func (t *Tx) Stage(target string, write func(staged, current string) error) error {
	current, again := t.staged[target]
	if !again {
		current = target
	}
	staged := t.Scratch(target)
	old, missing := os.Stat(current)
	if missing == nil { // so that a private file's rows are never open to others
		if err := os.WriteFile(staged, nil, old.Mode().Perm()|0o200); err != nil {
			return atomicfile.Explain("write", target, err)
		}
	}
	if err := write(staged, current); err != nil {
		return err
	}
	if missing == nil {
		_ = os.Chmod(staged, old.Mode().Perm()) // undoes the umask; some file systems have no modes
	}
	if t.staged[target] = staged; again {
		return os.Remove(current)
	}
	t.entry.Targets = append(t.entry.Targets, target)
	return nil
}

// Prepare writes the journal. Database is the one whose commit decides, or nil.
func (t *Tx) Prepare(database *Database) error {
	t.entry.Database = database
	for _, target := range t.entry.Targets {
		if err := os.Rename(t.staged[target], t.entry.staged(target)); err != nil {
			return atomicfile.Explain("write", target, err)
		}
		t.scratch = append(t.scratch, t.entry.staged(target))
	}
	if len(t.entry.Targets) <= 1 && database == nil && t.witness == nil {
		return nil // one rename is whole by itself
	}
	t.written = true
	return t.entry.write()
}

// Commit renames the staged files, after Prepare and the database's commit.
func (t *Tx) Commit() error {
	for i, target := range t.entry.Targets {
		if err := rename(t.entry.staged(target), target); err != nil {
			if i == 0 && t.entry.Database == nil {
				return err
			}
			return fmt.Errorf("%w; %w, and the next run will finish this one", err, ErrPartly)
		}
	}
	if t.witness != nil && t.witness() != nil {
		return nil // Close settles the journal, which leaves a receipt
	}
	t.entry.remove()
	t.written, t.folders = false, nil
	return nil
}

// Close drops what was not committed, and lets other runs in. Databases must be closed first.
func (t *Tx) Close() {
	// A commit that reported an error may have happened all the same. If there is no telling, the next run asks again.
	if !t.written || t.entry.settle(t.judge) == nil {
		for _, path := range t.scratch {
			_ = os.Remove(path)
		}
	}
	for _, held := range t.locks {
		held.release()
	}
	for _, folder := range slices.Backward(t.folders) {
		_ = os.Remove(folder) // stays if something is in it
	}
}
