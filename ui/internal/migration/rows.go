package migration

import (
	"path/filepath"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/exchange"
	"millrace/internal/exchange/build"
	"millrace/ui/internal/look"
)

// statuses come in the order of the work that they leave.
var statuses = []build.Status{build.Opaque, build.Approximate, build.Exact}

// row is one line of the list: a file, or one of its steps.
type row struct {
	file *exchange.Result
	step *build.Entry // nil for the file itself
}

// rowsOf lists the steps that have a status, or all for "". Among several files, each has a line above its steps.
func rowsOf(report *exchange.Migration, only build.Status) (rows []row) {
	for _, file := range report.Files {
		var steps []row
		for _, status := range statuses {
			for i := range file.Tasks {
				if step := &file.Tasks[i]; step.Status == status && (only == "" || only == status) {
					steps = append(steps, row{file, step})
				}
			}
		}
		alone := len(report.Files) == 1 && file.Error == "" && len(file.Remarks) == 0
		if !alone && (only == "" || len(steps) > 0) {
			rows = append(rows, row{file: file})
		}
		rows = append(rows, steps...)
	}
	return rows
}

func (r row) needsReview() bool { return r.step != nil && r.step.Status != build.Exact }

// mark tells the statuses apart by an icon and a word as well as by colour.
func (r row) mark() (icon, word string, color draw.Color) {
	switch {
	case r.file.Error != "":
		return "error", "Refused", draw.Danger
	case r.step == nil:
		return "file", "File", draw.Accent
	case r.step.Status == build.Opaque:
		return "opaque", "Opaque", draw.Warning
	case r.step.Status == build.Approximate:
		return "info", "Approximate", draw.Accent
	}
	return "ok", "Exact", draw.Success
}

func (r row) name() string {
	if r.step == nil {
		return filepath.Base(r.file.Source)
	}
	return r.step.Label
}

func (r row) sourceType() string {
	if r.step == nil {
		return r.file.Product
	}
	return r.step.SourceType
}

// sentences are the reasons, the differences or the remarks.
func (r row) sentences() []string {
	notes := r.file.Remarks
	if r.step != nil {
		notes = r.step.Notes
	} else if r.file.Error != "" {
		notes = []string{r.file.Error}
	}
	notes = slices.Clone(notes)
	for i, note := range notes {
		notes[i] = look.Sentence(note)
	}
	return notes
}
