package history

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A run holds a lock on a small file until it has recorded its end. The system drops the lock when the program
// dies, which a process id could not tell: ids are used again, and mean nothing on another machine.

func lockPath(history, name string) string {
	return filepath.Join(filepath.Dir(history), "."+filepath.Base(history)+".run-"+filepath.Base(name))
}

func takeLock(history string) (lock *flock.Flock, name string, err error) {
	name = rand.Text()[:10]
	lock = flock.New(lockPath(history, name), flock.SetPermissions(0o666))
	_, err = lock.TryLock()
	return lock, name, err
}

func isAlive(history, name string) bool {
	probe := flock.New(lockPath(history, name), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = probe.Close() }()
	free, err := probe.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}

// deadRuns gives the lock's name of each run that is recorded as running and is not. No run can record its end
// while the transaction is open, so none is taken for dead because it has just finished.
func deadRuns(tx *sql.Tx, history string) (map[int64]string, error) {
	dead := map[int64]string{}
	return dead, each(tx, func(rows *sql.Rows) error {
		var id int64
		var name string
		err := rows.Scan(&id, &name)
		if err == nil && !isAlive(history, name) {
			dead[id] = name
		}
		return err
	}, "SELECT id, lock FROM runs WHERE state = 'running'")
}

// bury records the dead runs as interrupted, and clears their lock files away.
func bury(tx *sql.Tx, history string) error {
	dead, err := deadRuns(tx, history)
	for id, name := range dead {
		if _, err := tx.Exec("UPDATE runs SET state = ? WHERE id = ?", Interrupted, id); err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE steps SET state = ?, ended = (SELECT ended FROM runs WHERE id = run) WHERE run = ? AND state = ?", Interrupted, id, Running); err != nil {
			return err
		}
		_ = os.Remove(lockPath(history, name))
	}
	return err
}
