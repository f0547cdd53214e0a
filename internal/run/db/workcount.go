package db

import (
	"strconv"
	"strings"
)

// NewCounter returns the name of something that a statement can tick, at about the cost of a comparison of texts.
func (w *Workspace) NewCounter() (string, error) {
	name := w.newTable()
	w.counters = append(w.counters, name)
	return name, w.failure(w.tx.exec(w.ctx, "CREATE TEMPORARY SEQUENCE "+name+" MINVALUE 0 CACHE 1000000000; SELECT "+Tick(name)))
}

// Tick returns an expression, never NULL, that adds one to a counter.
func Tick(counter string) string { return "nextval('" + counter + "')" }

// Ticks reads some counters, and drops all that there are.
func (w *Workspace) Ticks(counters []string) ([]int64, error) {
	if len(counters) == 0 {
		return nil, nil
	}
	found, err := texts(w.ctx, w.tx, "SELECT currval('"+strings.Join(counters, "'), currval('")+"')")
	if err != nil {
		return nil, w.failure(err)
	}
	ticks := make([]int64, len(counters))
	for i, text := range found[0] {
		ticks[i], _ = strconv.ParseInt(text, 10, 64)
	}
	drop := "DROP SEQUENCE " + strings.Join(w.counters, ", ")
	w.counters = nil
	return ticks, w.failure(w.tx.exec(w.ctx, drop))
}
