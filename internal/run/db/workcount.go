package db

import (
	"strconv"
	"strings"
)

// NewCounters returns the names of things that a statement can tick for each of many rows.
func (w *Workspace) NewCounters(n int) (names []string, err error) {
	var script strings.Builder
	for range n {
		name := w.newTable()
		names = append(names, name)
		script.WriteString("CREATE TEMPORARY SEQUENCE " + name + " MINVALUE 0 CACHE 10000; SELECT " + Tick(name) + ";")
	}
	w.counters = append(w.counters, names...)
	return names, w.failure(w.tx.exec(w.ctx, script.String()))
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
