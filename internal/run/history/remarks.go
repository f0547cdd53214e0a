package history

import (
	"fmt"
	"slices"
	"time"
)

// Remark is a message or an error of a run.
type Remark struct {
	Message
	At     time.Time
	From   string // the occurrence's title, and which attempt it was if there were several
	Path   string
	Task   string // at fault, if any
	Failed bool
}

// Remarks lists a run's messages and errors in order of time. An error that aborts a subprocess too is listed once.
func (d *Detail) Remarks() []Remark {
	var remarks []Remark
	said := map[string]bool{}
	for _, step := range slices.Backward(d.Steps) { // a subprocess comes before what it holds
		if step.Message != nil {
			remarks = append(remarks, Remark{Message: *step.Message, At: step.Ended, From: step.Title(), Path: step.Path})
		}
		for i, failure := range slices.Backward(step.Failures) {
			if step.Kind == "subprocess" && said[failure.Error] {
				continue
			}
			from := step.Title()
			if said[failure.Error] = true; step.Attempts > 1 && step.State != Skipped {
				from += fmt.Sprintf(", attempt %d", i+1)
			}
			remarks = append(remarks, Remark{Message: Message{Text: failure.Error}, At: failure.At, From: from, Path: step.Path, Task: failure.Task, Failed: true})
		}
	}
	slices.Reverse(remarks)
	slices.SortStableFunc(remarks, func(a, b Remark) int { return a.At.Compare(b.At) })
	return remarks
}

// Grid gives a message's rows as text, under the names of its columns.
func (m Message) Grid() [][]string {
	lines := [][]string{slices.Clone(m.Columns)}
	for _, row := range m.Rows {
		line := slices.Repeat([]string{"NULL"}, len(m.Columns))
		for i, cell := range row[:min(len(row), len(line))] {
			if cell != nil {
				line[i] = *cell
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Changed lists the processes of a run that are different in another design, or gone from it.
func (d *Detail) Changed(now Design) []string {
	var changed []string
	for id, hash := range d.Processes {
		if now.Processes[id] != hash {
			changed = append(changed, id)
		}
	}
	slices.Sort(changed)
	return changed
}
