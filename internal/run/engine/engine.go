// Package engine is what a run and an engine outside Millrace know of each other. The run keeps the control flow,
// the locks, the ledger and the commit; the engine works out one process's rows.
package engine

import (
	"context"

	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/stream"
	"millrace/internal/watermark"
)

// Engine serves one run. Branches call Run at the same time.
type Engine interface {
	// Check says, before any step starts, why the plan cannot run here.
	Check(ctx context.Context) error
	// Run checks a process's asserts, gates included, and hands its writes to the host, which commits them later.
	// A task's fault is a *plan.Abort. When ctx ends, so must the work.
	Run(ctx context.Context, process *plan.Process, host Host) (Counts, error)
	// Close is called when no step works any more.
	Close()
}

// Counts is the rows of each exit's operator, each Inlet and each Scan of a process and its gates.
type Counts = map[plan.Op]int64

// Host is a process's transaction, with its targets locked. One goroutine uses it at a time.
// Nothing done through it lasts unless the process commits.
type Host interface {
	// Open reads a scan's store with Millrace's own readers, and sifts it by its watermark, which moves at the commit
	// and so must be read to its end. Records have the scan's Columns; a bad one has an Error. The host closes the source.
	Open(scan *plan.Scan) (stream.Source, error)
	// Write applies rows of a write's first len(Columns) columns to any store. A file gets them in the order given.
	Write(w *plan.Write, rows stream.Source) error
	// Stage has fill make a local file's next content at staged. Current is its content so far, which may be missing.
	Stage(store *plan.Store, fill func(staged, current string) error) error
	// Transaction returns the one on a SQLite, PostgreSQL or MySQL connection. If the process writes nothing there,
	// it is begun now and rolled back at the end.
	Transaction(connection *plan.Connection) (*db.Tx, error)
	// Progress adds to the rows read and written, and to the estimate of all that will be read. Any goroutine may call it.
	Progress(read, written, estimate int64)
	// Describe returns the columns of a local Parquet file, each in the type that suits it.
	Describe(file *plan.File) (plan.Schema, error)
	// Sieve starts a scan's watermark for an engine that reads the store by itself. The mark moves at the commit.
	Sieve(scan *plan.Scan) (*watermark.Sieve, error)
	// OnCommit has move put a file at a URI in its place, before the local files take theirs.
	OnCommit(move func() error)
	// OnClose has release called after the commit or the rollback.
	OnClose(release func())
}
