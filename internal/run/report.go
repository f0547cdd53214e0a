package run

import (
	"time"

	"millrace/internal/words"
)

// DefaultMemoryLimit is what the engine may hold in memory before it spills to disk, in bytes.
const DefaultMemoryLimit = 2 << 30

// Options adjusts a run. The zero value is fine.
type Options struct {
	// MemoryLimit is in bytes; 0 means DefaultMemoryLimit.
	MemoryLimit int64
	// Progress, if not nil, is called about ten times a second, by one goroutine at a time, and never after the run.
	Progress func(Progress)
}

// Progress is how far a process has come.
type Progress struct {
	Process  string
	Rows     int64 // read from its stores so far
	Estimate int64 // of all that it will read, never below Rows; 0 when there is no telling
	// Written counts the rows that have left the engine, which writes DuckDB tables and Parquet files by itself.
	Written int64
	Elapsed time.Duration // since the first row was asked for
}

// String words the progress. It changes at least once a second, so that a long sort does not look hung.
func (p Progress) String() string {
	text := words.Count(p.Rows, "row") + " read"
	if p.Written > 0 {
		text += " · " + words.Number(p.Written) + " written"
	}
	if p.Elapsed >= time.Second {
		text += " · " + p.Elapsed.Truncate(time.Second).String()
	}
	return text
}

// Status is how a run or a process ended.
type Status string

// The endings.
const (
	Committed Status = "committed"
	Aborted   Status = "aborted"
	Cancelled Status = "cancelled"
)

// Report is what a run did.
type Report struct {
	Status    Status
	Processes []ProcessReport // those that started
	// Rows counts, for each task of the committed processes, the rows that left by each exit. An output
	// has the rows that it was given under plan.Main.
	Rows map[string]map[string]int64
	// RowsIn counts the rows that came to each of those tasks; for an input, those that it read.
	RowsIn map[string]int64
	// Err says why the run did not commit. It is a *plan.Abort when a task is at fault.
	Err error
}

// ProcessReport is how one process ended.
type ProcessReport struct {
	ID       string
	Status   Status
	Err      error
	Duration time.Duration
	// Partly is set when the process aborted after its point of no return, or a server did not confirm its commit,
	// so that some targets may have changed. Err says which.
	Partly bool
}
