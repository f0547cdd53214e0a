package state

import (
	"crypto/rand"
	"time"
)

// Answer is an answer that is owed.
type Answer struct {
	Number int64
	Key    string // the same each time it is sent
	Route  string // where it goes, without secrets
	Body   []byte
}

// Owed returns the oldest answers of a route.
func (s *Store) Owed(route string, limit int) ([]Answer, error) {
	return list(s, func(a *Answer) []any { return []any{&a.Number, &a.Key, &a.Route, &a.Body} },
		"SELECT number, key, route, body FROM answers WHERE route = ? ORDER BY number LIMIT ?", route, limit)
}

// Routes lists the routes that are owed answers.
func (s *Store) Routes() ([]string, error) {
	return list(s, func(route *string) []any { return []any{route} }, "SELECT DISTINCT route FROM answers")
}

// Sent is an event that a command left for the container.
type Sent struct {
	Number      int64
	Key, Origin string
	Body        []byte
}

// Send leaves an event for the container.
func (s *Store) Send(body []byte, origin string) error {
	return s.exec("INSERT INTO sent (key, origin, body) VALUES (?, ?, ?)", "sent/"+rand.Text(), origin, body)
}

// Unsent returns the oldest few events that were left.
func (s *Store) Unsent() ([]Sent, error) {
	return list(s, func(e *Sent) []any { return []any{&e.Number, &e.Key, &e.Origin, &e.Body} },
		"SELECT number, key, origin, body FROM sent ORDER BY number LIMIT 32")
}

// ForgetSent removes the events that were left, up to a number.
func (s *Store) ForgetSent(number int64) error {
	return s.exec("DELETE FROM sent WHERE number <= ?", number)
}

// LastTick returns the time of a schedule's latest tick, which is zero if it has had none.
func (s *Store) LastTick(schedule string) (time.Time, error) {
	found, err := list(s, func(at *int64) []any { return []any{at} }, "SELECT at FROM ticks WHERE schedule = ?", schedule)
	if len(found) == 0 {
		return time.Time{}, err
	}
	return time.UnixMicro(found[0]), err
}

// SetLastTick notes that a tick is in the queue.
func (s *Store) SetLastTick(schedule string, at time.Time) error {
	return s.exec("INSERT OR REPLACE INTO ticks VALUES (?, ?)", schedule, at.UnixMicro())
}
