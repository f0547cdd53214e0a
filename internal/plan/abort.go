package plan

import (
	"fmt"
	"regexp"
	"strings"

	"millrace/internal/words"
)

// Abort is the error with which every engine stops a process.
type Abort struct {
	Task  string // the task's id
	Cause string
	Row   string // the row, or its file and line; may be empty
}

func (a *Abort) Error() string {
	if factor := a.Factor(); factor != "" {
		return strings.TrimSuffix(fmt.Sprintf("quality factor %s: %s (%s)", factor, a.Cause, a.Row), " ()")
	}
	if a.Row == "" {
		return fmt.Sprintf("task %s: %s", a.Task, a.Cause)
	}
	return fmt.Sprintf("task %s: %s (%s)", a.Task, a.Cause, a.Row)
}

// Abort words the failure of an assert on a row of its input.
func (a *Assert) Abort(task *Task, cause string, row Row) *Abort {
	shown := a.schema.Pick(a.Shown).Describe(Pick(row, a.Shown))
	if shown != "" {
		shown = "row: " + words.Clip(shown, 400)
	}
	return &Abort{Task: task.ID, Cause: cause, Row: shown}
}

// Record is one row of a store as it was read, good or bad.
type Record struct {
	Values Row    // the columns that were asked for; all NULL when Error is set
	File   string // the file as the scenario names it; empty for a table
	Line   int64  // from the top of the file; for a table, the row's number
	Raw    string // the record's text, when Error is set
	Error  string // why it cannot be read, starting with the column's name where one is at fault
}

var oneLine = regexp.MustCompile(`\s*\n\s*`)

// Abort words a bad record that no exit takes.
func (r *Record) Abort(task *Task) *Abort {
	place := fmt.Sprintf("row %d", r.Line)
	if r.File != "" {
		place = fmt.Sprintf("%s, line %d", r.File, r.Line)
	}
	if r.Raw != "" {
		place += ": " + words.Clip(oneLine.ReplaceAllString(r.Raw, " "), 200)
	}
	return &Abort{Task: task.ID, Cause: r.Error, Row: place}
}
