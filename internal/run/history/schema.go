package history

import (
	"database/sql"
	"fmt"
)

// applicationID marks a SQLite file as ours. It spells "Mill".
const applicationID = 0x4d696c6c

// migrations[n] takes a file from format n to n+1. Add to the list, and never change what is in it.
// Times are microseconds since 1970, in UTC.
var migrations = []string{`
CREATE TABLE designs (hash TEXT PRIMARY KEY, processes TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE runs (
	id INTEGER PRIMARY KEY AUTOINCREMENT, token TEXT NOT NULL, lock TEXT NOT NULL, state TEXT NOT NULL,
	started INTEGER NOT NULL, ended INTEGER NOT NULL, params TEXT NOT NULL, design TEXT NOT NULL,
	resumed INTEGER NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '', task TEXT NOT NULL DEFAULT '',
	read INTEGER NOT NULL DEFAULT 0, written INTEGER NOT NULL DEFAULT 0, rejected INTEGER NOT NULL DEFAULT 0);
CREATE INDEX runs_running ON runs (id) WHERE state = 'running';
CREATE TABLE steps (
	run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, n INTEGER NOT NULL,
	path TEXT NOT NULL, round TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, process TEXT NOT NULL, state TEXT NOT NULL,
	started INTEGER NOT NULL, ended INTEGER NOT NULL, attempts INTEGER NOT NULL, failures TEXT NOT NULL, message TEXT NOT NULL,
	read INTEGER NOT NULL, written INTEGER NOT NULL, rejected INTEGER NOT NULL,
	PRIMARY KEY (run, n)) WITHOUT ROWID;
CREATE INDEX steps_of_process ON steps (process, run);
CREATE TABLE tasks (
	run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, step INTEGER NOT NULL, n INTEGER NOT NULL,
	id TEXT NOT NULL, name TEXT NOT NULL, rows_in INTEGER NOT NULL, rows_out INTEGER NOT NULL, rejected INTEGER NOT NULL, exits TEXT NOT NULL,
	PRIMARY KEY (run, step, n)) WITHOUT ROWID;
CREATE INDEX tasks_by_id ON tasks (id, run);
CREATE TABLE factors (
	run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, n INTEGER NOT NULL,
	goal TEXT NOT NULL, id TEXT NOT NULL, process TEXT NOT NULL, value REAL, met INTEGER NOT NULL, note TEXT NOT NULL,
	PRIMARY KEY (run, n)) WITHOUT ROWID;`, `
CREATE TABLE measures (
	run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, step INTEGER NOT NULL, engine TEXT NOT NULL, figures TEXT NOT NULL,
	PRIMARY KEY (run, step)) WITHOUT ROWID;`,
}

// standIn lets a file of format 1 be read as it is, so that looking at it changes nothing and needs no right to write.
func standIn(tx *sql.Tx, path string) error {
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version != 1 {
		return migrate(tx, path)
	}
	_, err := tx.Exec("CREATE TEMP VIEW measures (run, step, engine, figures) AS SELECT 0, 0, '', '' WHERE 0")
	return err
}

func checkVersion(path string, version int) error {
	if version < 0 || version > len(migrations) {
		return &Trouble{Path: path, Lasting: true,
			Why: fmt.Sprintf("was written by a newer Millrace (format %d; this one reads up to %d)", version, len(migrations))}
	}
	return nil
}

// migrate brings a file up to date, within the caller's transaction. An empty file has format 0.
func migrate(tx *sql.Tx, path string) error {
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if err := checkVersion(path, version); err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, version+1)
		if _, err := tx.Exec(stamp + migrations[version]); err != nil {
			return err
		}
	}
	return nil
}
