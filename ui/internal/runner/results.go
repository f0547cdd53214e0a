package runner

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const panelTitle = "Run"

// results is the panel that keeps the last run's counts, and why it failed.
type results struct {
	shell            *shell.Shell
	grid             *look.Grid
	caption, failure *look.Text
	none, table      fyne.CanvasObject
	content          *fyne.Container
}

func newResults(s *shell.Shell) *results {
	r := &results{shell: s, grid: look.NewGrid(), none: look.Empty("play", "Press Run to see each task's rows in, out and rejected."),
		caption: look.NewText("", look.Small, draw.Muted, look.Elided), failure: look.NewText("", look.Body, draw.Danger, look.Wrapped)}
	r.caption.Align, r.table = draw.Right, look.Dense(r.grid.Table)
	r.content = container.NewStack(r.none, look.Pad(8, 0, look.Column(0, look.Pad(10, 0, r.failure), look.Grow(r.table))))
	s.Panels = append(s.Panels, shell.Panel{Title: panelTitle, Content: r.content, Caption: r.caption})
	r.show(nil, &run.Report{}, "")
	return r
}

func setVisible(o fyne.CanvasObject, visible bool) {
	if visible {
		o.Show()
	} else {
		o.Hide()
	}
}

// show fills the panel. With no design it empties it.
func (r *results) show(design *shell.Design, report *run.Report, failure string) {
	var tallies []run.Tally
	if r.caption.Set("", draw.Muted); design != nil {
		tallies = report.Tallies(design.Plan)
		var took time.Duration
		for _, process := range report.Processes {
			took += process.Duration
		}
		r.caption.Set("Ended at "+time.Now().Format(time.TimeOnly)+", after "+took.Round(time.Millisecond).String(), draw.Muted)
	}
	r.failure.Set(failure, draw.Danger)
	setVisible(r.failure, failure != "")
	setVisible(r.table, len(tallies) > 0)
	setVisible(r.none, len(tallies) == 0 && failure == "")
	columns := []look.GridColumn{{Name: "Task"}, {Name: "In", Numeric: true}, {Name: "Out", Numeric: true}, {Name: "Rejected", Numeric: true}, {Name: "Exits"}, {Name: "Process"}}
	count := func(n int64) look.Cell { return look.Cell{Text: words.Number(n), Faint: n == 0} }
	r.grid.Set(columns, len(tallies), func(row, column int) look.Cell {
		t := tallies[row]
		process := edit.Label(t.Process.ID, edit.Get(design.Scenario, "processes", t.Process.ID))
		return []look.Cell{{Text: t.Task.Name()}, count(t.In), count(t.Out), count(t.Rejected), {Text: sideExits(design, report, t)}, {Text: process, Faint: true}}[column]
	})
	r.grid.OnRow = func(row int) { r.shell.Select(shell.Selection{ID: tallies[row].Task.ID}) }
	r.content.Refresh()
}

func sideExits(design *shell.Design, report *run.Report, t run.Tally) string {
	var parts []string
	for _, exit := range edit.Exits(edit.Tasks(design.Scenario, t.Process.ID).Get(t.Task.ID)) {
		if rows := report.Rows[t.Task.ID][exit.Port]; exit.Port != plan.Main && rows > 0 {
			parts = append(parts, exit.Label+": "+words.Number(rows))
		}
	}
	return strings.Join(parts, ", ")
}
