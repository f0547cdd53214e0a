package run

import (
	"fmt"
	"strings"
	"sync/atomic"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/duck"
	"millrace/internal/run/sqlgen"
	"millrace/internal/run/stream"
	"millrace/internal/watermark"
)

// host is a transaction as an engine outside Millrace sees it.
type host struct {
	t                       *transaction
	read, written, estimate atomic.Int64
}

// handOver has the run's engine work out the process and make its writes.
func (t *transaction) handOver() (map[plan.Op]int64, error) {
	h := &host{t: t}
	defer t.reportProgress(func() (int64, int64, int64) { return h.read.Load(), h.written.Load(), h.estimate.Load() })()
	rows, err := t.outside.Run(t.ctx, t.process, h)
	if err == nil && len(t.sifting) > 0 {
		err = t.startEngine() // it writes the marks
	}
	return rows, t.explain(err)
}

func (h *host) Open(scan *plan.Scan) (stream.Source, error) {
	t := h.t
	if isParquet(scan.Store) || isDuckDB(scan.Store) || scan.Mark != nil {
		if err := t.startEngine(scan.Store); err != nil {
			return nil, err
		}
	}
	in, err := t.openScan(scan)
	if err != nil || in.source != nil {
		return in.source, t.explain(err)
	}
	conn, err := t.connect(t.instance)
	if err != nil {
		return nil, err
	}
	return t.records(conn, in.table, in.rows), nil
}

// Write lands the rows in the embedded engine, from where every sort of target knows how to take them.
func (h *host) Write(w *plan.Write, rows stream.Source) error {
	t := h.t
	if err := t.startEngine(); err != nil {
		return err
	}
	table, types := sqlgen.Temporary("landed"), sqlgen.Types(w.Store.Schema.Pick(w.Columns))
	feed := &duck.Feed{Source: rows, Types: append(types, expr.IntType), Position: true}
	err := t.feed(t.engine, feed, func(rows string) ([]string, error) {
		return []string{"CREATE OR REPLACE TEMPORARY TABLE " + table + " AS " + rows}, nil
	})
	if err != nil {
		return t.explain(err)
	}
	names := make([]string, len(types))
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	landed := "SELECT " + strings.Join(names, ", ") + " FROM " + table
	if w.Store.File != nil {
		landed += fmt.Sprint(" ORDER BY c", len(types))
	}
	return t.explain(t.write(w, landed))
}

func (h *host) Stage(store *plan.Store, fill func(staged, current string) error) error {
	return h.t.files.Stage(pathOf(store), fill)
}

func (h *host) Transaction(connection *plan.Connection) (*db.Tx, error) {
	if d := h.t.database(&plan.Store{Connection: connection}); d != nil {
		return d.target.(*foreignTarget).tx, nil
	}
	tx, err := db.Begin(h.t.ctx, connection)
	if err == nil {
		h.t.onClose(func() { _ = tx.Rollback() }) // it holds nothing that lasts
	}
	return tx, err
}

func (h *host) Progress(read, written, estimate int64) {
	h.read.Add(read)
	h.written.Add(written)
	h.estimate.Add(estimate)
}

func (h *host) Describe(file *plan.File) (plan.Schema, error) { return h.t.describeParquet(file) }

func (h *host) Sieve(scan *plan.Scan) (*watermark.Sieve, error) { return h.t.sieve(scan) }

func (h *host) OnCommit(move func() error) { h.t.moves = append(h.t.moves, move) }

func (h *host) OnClose(release func()) { h.t.onClose(release) }
