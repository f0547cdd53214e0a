package perspective

import (
	"context"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/watermark"
	"millrace/internal/words"
)

// Watermark is how far an input has read.
type Watermark struct {
	Task   string `json:"task"`
	Store  string `json:"store"`
	Column string `json:"column"`
	Round  string `json:"round,omitempty"`
	Value  string `json:"value,omitempty"`
	// Rows counts the loaded rows that have the value, and Without those that have none or could not be read.
	Rows    int64  `json:"rows_at_value"`
	Without int64  `json:"rows_without_value"`
	Target  string `json:"target"` // the store that the mark is kept with
	KeptIn  string `json:"kept_in"`
	Trouble string `json:"trouble,omitempty"` // why it could not be read
}

// Watermarks reads the marks of one of a process's KeptScans: one for each round, and a blank one if there is none.
func Watermarks(ctx context.Context, scan *plan.Scan) (all []Watermark) {
	kept, marks, err := run.Marks(ctx, scan)
	if len(marks) == 0 {
		marks = append(marks, marks.Find(scan))
	}
	for _, mark := range marks {
		w := Watermark{Task: mark.Task, Store: mark.Source, Column: mark.Column, Round: mark.Round, Value: mark.Value, KeptIn: watermark.Place(kept.Keeper), Target: kept.Home.Store.ID}
		if w.Rows, w.Without = mark.Counts(); err != nil {
			w.Trouble = err.Error()
		}
		all = append(all, w)
	}
	return all
}

// IsBlank reports whether the input has loaded nothing yet.
func (w Watermark) IsBlank() bool { return w.Value == "" && w.Without == 0 }

// String says where the mark stands.
func (w Watermark) String() string {
	var text string
	switch {
	case w.Trouble != "":
		return w.Trouble
	case w.IsBlank():
		return "nothing is loaded yet, so every row is new"
	case w.Value == "":
		text = "loaded " + words.Count(w.Without, "row") + " with no " + w.Column
	default:
		text = "loaded up to " + w.Column + " " + w.Value
	}
	if w.Round != "" {
		text += " for " + w.Round
	}
	return text
}
