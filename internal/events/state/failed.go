package state

import (
	"database/sql"
	"fmt"
	"time"
)

// Failed is an event that was kept with its reason, or an answer that its receiver refused.
type Failed struct {
	Number          int64
	EventID, Type   string
	Adapter, Origin string
	ETLet           string // the first that failed; "" when the event could not be read
	Reason          string
	At              time.Time
	Attempts        int
	Retrying        bool
	Raw             []byte // not in lists
	Repeated        bool   // not stored: the event came again, ran nothing, and only replaced the kept text

	Identity string // the same for every failure of one event
	Key      string // what the ledger calls it, if it has no id; or an answer's key
	Route    string // of an answer

	micros int64
}

// The values of failed.retry, besides 0.
const (
	retryAsked  = "1"
	retryQueued = "2"
)

// NoSuchFailure says that no failed event has a number.
type NoSuchFailure struct{ Number int64 }

func (e *NoSuchFailure) Error() string { return fmt.Sprintf("there is no failed event %d", e.Number) }

func (s *Store) failures(body, clauses string, args ...any) ([]Failed, error) {
	found, err := list(s, func(f *Failed) []any {
		return []any{&f.Number, &f.Identity, &f.Key, &f.EventID, &f.Type, &f.Adapter, &f.Origin, &f.ETLet, &f.Reason, &f.micros, &f.Attempts, &f.Retrying, &f.Route, &f.Raw}
	}, "SELECT number, identity, key, event_id, type, adapter, origin, etlet, reason, at, attempts, retry > 0, answer, "+body+" FROM failed "+clauses, args...)
	for i := range found {
		found[i].At = time.UnixMicro(found[i].micros)
	}
	return found, err
}

// Failures lists the newest failed events.
func (s *Store) Failures(limit int) ([]Failed, error) {
	return s.failures("NULL", "ORDER BY number DESC LIMIT ?", limit)
}

// Failure returns a failed event with its text.
func (s *Store) Failure(number int64) (Failed, error) {
	found, err := s.failures("body", "WHERE number = ?", number)
	if err != nil {
		return Failed{}, err
	}
	if len(found) == 0 {
		return Failed{}, &NoSuchFailure{number}
	}
	return found[0], nil
}

// Counts says how many failed events are kept, and how many answers are owed.
func (s *Store) Counts() (failed, answers int64, err error) {
	err = s.db.QueryRow("SELECT (SELECT count(*) FROM failed), (SELECT count(*) FROM answers)").Scan(&failed, &answers)
	return failed, answers, s.explain(err)
}

// Choice is some failed events, or all of them.
type Choice struct {
	All     bool
	Numbers []int64
}

// Retry asks the container to try failed events again, now or when it next starts. It returns how many.
func (s *Store) Retry(c Choice) (int64, error) {
	return s.change("UPDATE failed SET retry = "+retryAsked, c)
}

// Correct gives a failed event another text, and asks for a retry.
func (s *Store) Correct(number int64, raw []byte) error {
	return s.transact(func(tx *sql.Tx) error {
		result, err := tx.Exec("UPDATE failed SET body = ?, retry = "+retryAsked+" WHERE number = ?", raw, number)
		if err != nil {
			return err
		}
		if rows, _ := result.RowsAffected(); rows == 0 {
			return &NoSuchFailure{number}
		}
		return nil
	})
}

// Discard forgets failed events, and returns how many.
func (s *Store) Discard(c Choice) (int64, error) { return s.change("DELETE FROM failed", c) }

// change changes nothing if any number is wrong.
func (s *Store) change(statement string, c Choice) (int64, error) {
	var changed int64
	err := s.transact(func(tx *sql.Tx) error {
		if c.All {
			result, err := tx.Exec(statement)
			if err == nil {
				changed, err = result.RowsAffected()
			}
			return err
		}
		done := map[int64]bool{}
		for _, number := range c.Numbers {
			result, err := tx.Exec(statement+" WHERE number = ?", number)
			if err != nil {
				return err
			}
			if rows, _ := result.RowsAffected(); rows == 0 && !done[number] {
				return &NoSuchFailure{number}
			}
			done[number] = true
		}
		changed = int64(len(done))
		return nil
	})
	return changed, err
}

// Retries returns the oldest few failed events that are to be tried again, and are not yet in the queue.
func (s *Store) Retries() ([]Failed, error) {
	return s.failures("body", "WHERE retry > 0 AND retry = "+retryAsked+" ORDER BY number LIMIT 32")
}

// MarkQueued notes that retries are in the queue, unless they have been handled meanwhile.
func (s *Store) MarkQueued(retries []Failed) error {
	return s.transact(func(tx *sql.Tx) error {
		return forEach(tx, retries, "UPDATE failed SET retry = "+retryQueued+" WHERE number = ? AND attempts = ?",
			func(f Failed) []any { return []any{f.Number, f.Attempts} })
	})
}

// Changes are what a batch of events leaves behind. Recording them again does no harm.
type Changes struct {
	Failed    []Failed // those that were retried have their Number
	Mended    []int64  // failed events that have now succeeded
	Owed      []Answer
	Delivered []Answer
}

// Record makes changes durable, all or none, and numbers the failed events.
func (s *Store) Record(c Changes) error {
	if len(c.Failed)+len(c.Mended)+len(c.Owed)+len(c.Delivered) == 0 {
		return nil
	}
	numbers := make([]int64, len(c.Failed))
	err := s.transact(func(tx *sql.Tx) (err error) {
		for i, f := range c.Failed {
			if numbers[i], err = keep(tx, f); err != nil {
				return err
			}
		}
		if err := forEach(tx, c.Mended, "DELETE FROM failed WHERE number = ?", func(n int64) []any { return []any{n} }); err != nil {
			return err
		}
		if err := forEach(tx, c.Delivered, "DELETE FROM answers WHERE number = ?", func(a Answer) []any { return []any{a.Number} }); err != nil {
			return err
		}
		return forEach(tx, c.Owed, "INSERT OR IGNORE INTO answers (key, route, body) VALUES (?, ?, ?)",
			func(a Answer) []any { return []any{a.Key, a.Route, a.Body} })
	})
	for i := 0; err == nil && i < len(numbers); i++ {
		c.Failed[i].Number = numbers[i]
	}
	return err
}

func keep(tx *sql.Tx, f Failed) (int64, error) {
	if f.Number != 0 { // one that was discarded meanwhile stays so
		_, err := tx.Exec("UPDATE failed SET etlet = ?, reason = ?, at = ?, attempts = attempts + 1, retry = 0 WHERE number = ?",
			f.ETLet, f.Reason, f.At.UnixMicro(), f.Number)
		return f.Number, err
	}
	err := tx.QueryRow(`INSERT INTO failed (identity, key, event_id, type, adapter, origin, etlet, reason, at, answer, body)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (identity) DO UPDATE SET reason = excluded.reason, body = excluded.body RETURNING number`,
		f.Identity, f.Key, f.EventID, f.Type, f.Adapter, f.Origin, f.ETLet, f.Reason, f.At.UnixMicro(), f.Route, f.Raw).Scan(&f.Number)
	return f.Number, err
}
