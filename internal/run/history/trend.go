package history

import (
	"database/sql"
	"slices"
	"time"
)

// A step that was skipped did no work in that run, so it is no point of a trend.
const (
	engineOfRun = `coalesce((SELECT engine FROM measures m WHERE m.run = r.id AND m.step = -1), 'duckdb')`

	runsTrend = `SELECT id, started, state, ended - started, design, '{}', '', read, written, rejected, ` + engineOfRun + `
		FROM runs r ORDER BY id DESC LIMIT ?2`

	// Of a process's occurrences, one that did not commit gives the state.
	processTrend = `SELECT s.run, r.started, coalesce(max(nullif(s.state, 'committed')), 'committed'),
			sum(iif(s.ended = 0, r.ended, s.ended) - s.started), r.design, d.processes, s.process, sum(s.read), sum(s.written), sum(s.rejected), ` + engineOfRun + `
		FROM steps s JOIN runs r ON r.id = s.run JOIN designs d ON d.hash = r.design
		WHERE s.process = ?1 AND s.state <> 'skipped' GROUP BY s.run ORDER BY s.run DESC LIMIT ?2`

	taskTrend = `SELECT t.run, r.started, s.state, sum(s.ended - s.started), r.design, d.processes, s.process, sum(t.rows_in), sum(t.rows_out), sum(t.rejected), ` + engineOfRun + `
		FROM tasks t JOIN steps s ON s.run = t.run AND s.n = t.step JOIN runs r ON r.id = t.run JOIN designs d ON d.hash = r.design
		WHERE t.id = ?1 AND s.state = 'committed' GROUP BY t.run ORDER BY t.run DESC LIMIT ?2`
)

// Trend follows a subject through the latest runs that it had a part in, oldest first; with a limit of 0, through all.
func (l *Log) Trend(of Subject, limit int) ([]Point, error) {
	query, id := runsTrend, ""
	if of.Task != "" {
		query, id = taskTrend, of.Task
	} else if of.Process != "" {
		query, id = processTrend, of.Process
	}
	points := []Point{}
	err := l.use("deferred", func(tx *sql.Tx) error {
		dead, err := deadRuns(tx, l.path)
		if err != nil {
			return err
		}
		designs := map[string]map[string]string{}
		return each(tx, func(rows *sql.Rows) error {
			var p Point
			var processes, process string
			var took int64
			if err := rows.Scan(&p.Run, moment{&p.Started}, &p.State, &took, &p.Design, &processes, &process, &p.Read, &p.Written, &p.Rejected, &p.Engine); err != nil {
				return err
			}
			if p.Duration = max(0, time.Duration(took)*time.Microsecond); process != "" {
				hashes, known := designs[p.Design]
				if !known {
					if err := decode(&hashes).Scan(processes); err != nil {
						return err
					}
					designs[p.Design] = hashes
				}
				p.Design = hashes[process]
			}
			if _, isDead := dead[p.Run]; isDead && p.State == Running {
				p.State = Interrupted
			}
			points = append(points, p)
			return nil
		}, query, id, orAll(limit))
	})
	slices.Reverse(points)
	return points, err
}

// Prune forgets the runs that are neither among the latest few nor started since a time, and counts them.
// A zero time keeps none for its age. A run in progress always stays.
func (l *Log) Prune(keep int, since time.Time) (removed int64, err error) {
	err = l.with("immediate", func(db *sql.DB) error {
		err := transact(db, l.path, func(tx *sql.Tx) error {
			if err := bury(tx, l.path); err != nil {
				return err
			}
			result, err := tx.Exec(`DELETE FROM runs WHERE state <> 'running' AND (?2 = 0 OR started < ?2)
				AND id NOT IN (SELECT id FROM runs ORDER BY id DESC LIMIT ?1)`, max(0, keep), micros(since))
			if err != nil {
				return err
			}
			removed, _ = result.RowsAffected()
			_, err = tx.Exec("DELETE FROM designs WHERE hash NOT IN (SELECT design FROM runs)")
			return err
		})
		if err == nil && removed > 0 {
			_, _ = db.Exec("VACUUM") // if it fails, later runs use the room
		}
		return err
	})
	return removed, err
}
