// Package historytest makes long histories quickly, for tests and benchmarks.
package historytest

import (
	"database/sql"
	"errors"
	"fmt"

	"millrace/internal/run/history"
)

// Repeat copies a scenario's only run until there are so many, an hour apart.
func Repeat(scenario string, runs int) error {
	db, err := sql.Open("sqlite", history.PathOf(scenario))
	if err != nil {
		return err
	}
	_, err = db.Exec(fmt.Sprintf(`BEGIN;
		CREATE TEMP TABLE copies AS WITH RECURSIVE c(run) AS (SELECT 2 UNION ALL SELECT run + 1 FROM c WHERE run < %[1]d)
			SELECT run AS copy, (%[1]d - run) * 3600000000 AS age FROM c;
		INSERT INTO runs SELECT copy, token, lock, state, started - age, ended - age, params, design, resumed, error, task, read, written, rejected FROM runs, copies;
		INSERT INTO steps SELECT copy, n, path, round, name, kind, process, state, started - age, ended - age, attempts, failures, message, read, written, rejected FROM steps, copies;
		INSERT INTO tasks SELECT copy, step, n, id, name, rows_in, rows_out, rejected, exits FROM tasks, copies;
		COMMIT`, runs))
	return errors.Join(err, db.Close())
}
