package history

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Log reads a scenario's history. It holds nothing open between calls, and never creates the file:
// without one it is empty. Its errors are a *Trouble when the file is at fault.
type Log struct{ path string }

// Open checks that a scenario's history is one that can be read.
func Open(scenario string) (*Log, error) {
	turn.Lock()
	defer turn.Unlock()
	path := PathOf(scenario)
	if _, err := inspect(path); err != nil {
		return nil, trouble(path, err)
	}
	return &Log{path}, nil
}

// use does some work in a transaction, unless there is no history.
func (l *Log) use(begin string, work func(*sql.Tx) error) error {
	prepare := migrate
	if begin == "deferred" {
		prepare = standIn
	}
	return l.with(begin, func(db *sql.DB) error { return transactAfter(prepare, db, l.path, work) })
}

func (l *Log) with(begin string, work func(*sql.DB) error) error {
	turn.Lock()
	defer turn.Unlock()
	if exists, err := inspect(l.path); err != nil || !exists {
		return trouble(l.path, err)
	}
	db, err := connect(l.path, "rw", begin, readersPatience) // a reader may have to undo the last write of a killed run
	if err != nil {
		return trouble(l.path, err)
	}
	defer func() { _ = db.Close() }()
	return trouble(l.path, work(db))
}

func each(tx *sql.Tx, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// moment scans a stored time.
type moment struct{ into *time.Time }

func (m moment) Scan(value any) error {
	n, ok := value.(int64)
	if !ok || n < 0 || time.UnixMicro(n).Year() > 9999 {
		return errors.New("not a time")
	}
	if *m.into = (time.Time{}); n != 0 {
		*m.into = time.UnixMicro(n)
	}
	return nil
}

// encoded scans stored JSON.
type encoded[T any] struct{ into *T }

func decode[T any](into *T) encoded[T] { return encoded[T]{into} }

func (e encoded[T]) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), e.into)
}

// orAll makes a limit of 0 SQLite's "no limit".
func orAll(limit int) int {
	if limit <= 0 {
		return -1
	}
	return limit
}

// Runs lists the latest runs, newest first; with a limit of 0, all.
func (l *Log) Runs(limit int) (runs []Run, err error) {
	err = l.use("deferred", func(tx *sql.Tx) error {
		runs, err = l.runs(tx, "ORDER BY id DESC LIMIT ?", int64(orAll(limit)))
		return err
	})
	return runs, err
}

func (l *Log) runs(tx *sql.Tx, which string, arg int64) ([]Run, error) {
	dead, err := deadRuns(tx, l.path)
	if err != nil {
		return nil, err
	}
	runs, spelt := []Run{}, ""
	var r Run
	err = each(tx, func(rows *sql.Rows) error {
		var params string
		r.Measures = nil // or the runs would share them
		if err := rows.Scan(&r.ID, (*string)(&r.State), moment{&r.Started}, moment{&r.Ended}, &params, &r.Design, &r.Resumed, &r.Error, &r.Task,
			&r.Read, &r.Written, &r.Rejected, (*string)(&r.Engine), decode(&r.Measures)); err != nil {
			return err
		}
		if params != spelt { // most runs share theirs with the one before
			if spelt, r.Params = params, (map[string]string{}); params != "null" {
				if err := decode(&r.Params).Scan(params); err != nil {
					return err
				}
			}
		}
		if _, isDead := dead[r.ID]; isDead {
			r.State = Interrupted
		} else if r.State == Running {
			r.Ended = time.Time{}
		}
		runs = append(runs, r)
		return nil
	}, `SELECT id, state, started, ended, params, design, resumed, error, task, read, written, rejected, coalesce(engine, 'duckdb'), coalesce(figures, 'null')
		FROM runs LEFT JOIN measures ON run = id AND step = -1 `+which, arg)
	return runs, err
}

type noRun int64

func (n noRun) Error() string { return fmt.Sprintf("the history has no run %d", int64(n)) }

// Detail returns one run. An id of 0 stands for the newest, which is nil in an empty history.
func (l *Log) Detail(id int64) (*Detail, error) {
	var d *Detail
	err := l.use("deferred", func(tx *sql.Tx) error {
		runs, err := l.runs(tx, "WHERE id = coalesce(nullif(?, 0), (SELECT max(id) FROM runs))", id)
		if err != nil || len(runs) == 0 {
			return err
		}
		d = &Detail{Run: runs[0], Steps: []Step{}}
		if err := tx.QueryRow("SELECT processes FROM designs WHERE hash = ?", d.Design).Scan(decode(&d.Processes)); err != nil {
			return err
		}
		if d.Factors, err = factors(tx, "run = ?", d.ID); err != nil {
			return err
		}
		return readSteps(tx, d)
	})
	if err != nil {
		return nil, err
	}
	if d == nil && id != 0 {
		return nil, noRun(id)
	}
	return d, nil
}

func readSteps(tx *sql.Tx, d *Detail) error {
	place := map[int]int{}
	err := each(tx, func(rows *sql.Rows) error {
		var n int
		var s Step
		err := rows.Scan(&n, &s.Path, &s.Round, &s.Name, &s.Kind, &s.Process, &s.State, moment{&s.Started}, moment{&s.Ended}, &s.Attempts,
			decode(&s.Failures), decode(&s.Message), &s.Read, &s.Written, &s.Rejected, decode(&s.Measures))
		if s.State == Running && d.State != Running {
			s.State, s.Ended = Interrupted, d.Ended
		}
		place[n], d.Steps = len(d.Steps), append(d.Steps, s)
		return err
	}, `SELECT n, path, round, name, kind, process, state, started, ended, attempts, failures, message, read, written, rejected, coalesce(figures, 'null')
		FROM steps LEFT JOIN measures ON measures.run = steps.run AND step = n WHERE steps.run = ? ORDER BY n`, d.ID)
	if err != nil {
		return err
	}
	return each(tx, func(rows *sql.Rows) error {
		var n int
		var t Task
		err := rows.Scan(&n, &t.ID, &t.Name, &t.In, &t.Out, &t.Rejected, decode(&t.Exits))
		if at, ok := place[n]; ok {
			d.Steps[at].Tasks = append(d.Steps[at].Tasks, t)
		}
		return err
	}, "SELECT step, id, name, rows_in, rows_out, rejected, exits FROM tasks WHERE run = ? ORDER BY step, n", d.ID)
}

// Factors lists what was measured in the latest runs, oldest first; with 0, in all.
func (l *Log) Factors(runs int) (found []Factor, err error) {
	err = l.use("deferred", func(tx *sql.Tx) error {
		found, err = factors(tx, "run IN (SELECT id FROM runs ORDER BY id DESC LIMIT ?)", int64(orAll(runs)))
		return err
	})
	return found, err
}

func factors(tx *sql.Tx, which string, arg int64) ([]Factor, error) {
	found := []Factor{}
	err := each(tx, func(rows *sql.Rows) error {
		var f Factor
		err := rows.Scan(&f.Run, &f.Goal, &f.ID, &f.Process, &f.Value, &f.Met, &f.Note)
		found = append(found, f)
		return err
	}, "SELECT run, goal, id, process, value, met, note FROM factors WHERE "+which+" ORDER BY run, n", arg)
	return found, err
}

// Close is a formality, since a Log holds nothing open.
func (l *Log) Close() {}
