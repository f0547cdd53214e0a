// Package datapanel is the panel that shows the rows of the chosen task, arrow or store.
package datapanel

import (
	"context"
	"fmt"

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

const mostRows = 1000

type panel struct {
	shell   *shell.Shell
	worker  shell.Worker
	shown   bool
	subject subject // of the rows on show
	grid    *look.Grid
	caption *look.Text
	notice  *fyne.Container
	table   *fyne.Container
}

// subject is what to preview: a store or an exit.
type subject struct {
	name  string
	store *plan.Store
	exit  *plan.Exit
}

// Install adds the panel.
func Install(s *shell.Shell) {
	p := &panel{shell: s, grid: look.NewGrid(), caption: look.NewText("", look.Small, draw.Muted, look.Elided), notice: container.NewStack()}
	p.caption.Align = draw.Right
	p.table = look.Pad(8, 0, look.Dense(p.grid.Table))
	s.Panels = append(s.Panels, shell.Panel{Title: "Data", Content: container.NewStack(p.table, p.notice), Caption: p.caption,
		Shown: func(shown bool) { p.shown = shown; p.reload() }})
	s.OnDesign(p.update)
	s.OnSelect(p.update)
	s.OnCounts(p.reload)
}

func (p *panel) reload() {
	p.subject = subject{}
	p.update()
}

func (p *panel) say(icon, message string) {
	p.caption.Set("", draw.Muted)
	p.table.Hide()
	p.notice.Objects = []fyne.CanvasObject{look.Empty(icon, message)}
	p.notice.Refresh()
}

// chosen returns what the selection asks for, or advice if it has no rows.
func (p *panel) chosen() (subject, string) {
	design, selection := p.shell.Design(), p.shell.Selection()
	if store := design.Plan.Store(selection.ID); store != nil {
		return subject{name: store.Name(), store: store}, ""
	}
	task, process := design.Plan.Task(selection.ID)
	switch {
	case selection.ID == "":
		return subject{}, "Choose a task, an arrow or a store to see its rows."
	case task == nil || task.Broken || len(task.Exits)+len(task.Writes) == 0:
		return subject{}, "Rows show here once this and what feeds it have no problems."
	case len(task.Exits) == 0:
		return subject{name: task.Writes[0].Store.Name(), store: task.Writes[0].Store}, ""
	}
	exit := task.Exit(selection.Port)
	if exit == nil {
		exit = task.Exits[0]
	}
	name := edit.SourceName(edit.Tasks(design.Scenario, process.ID), edit.Source{Task: task.ID, Port: exit.Port})
	return subject{name: name, exit: exit}, ""
}

func (p *panel) update() {
	if !p.shown {
		p.worker.Cancel()
		return
	}
	next, advice := p.chosen()
	if advice == "" && next == p.subject {
		return
	}
	if p.subject = next; advice != "" {
		p.worker.Cancel()
		p.say("table", advice)
		return
	}
	if !p.table.Visible() {
		p.say("table", "Reading…")
	}
	p.caption.Set("Reading "+next.name+"…", draw.Muted)
	design := p.shell.Design()
	p.worker.Start(func(ctx context.Context) func() {
		table, err := next.preview(ctx, design.Plan)
		if err != nil {
			return func() { p.say("error", design.Explain(err)) }
		}
		return func() { p.show(next, table) }
	})
}

func (s subject) preview(ctx context.Context, p *plan.Plan) (*plan.Table, error) {
	if s.store != nil {
		return run.PreviewStore(ctx, s.store, mostRows+1)
	}
	return run.PreviewExit(ctx, p, s.exit, mostRows+1)
}

func (p *panel) show(of subject, table *plan.Table) {
	if len(table.Rows) == 0 {
		if of.store != nil && of.store.Target {
			p.say("table", of.name+" has no rows yet. Press Run to fill it.")
		} else {
			p.say("table", "There are no rows in "+of.name+".")
		}
		return
	}
	visible := table.Schema.Visible()
	columns := make([]look.GridColumn, len(visible))
	for i, at := range visible {
		c := table.Schema[at]
		columns[i] = look.GridColumn{Name: c.Name, Detail: c.Type.String(), Numeric: c.Type.IsNumber()}
	}
	count := words.Count(len(table.Rows), "row")
	if len(table.Rows) > mostRows {
		count = "the first " + words.Count(mostRows, "row")
	}
	p.caption.Set(fmt.Sprintf("%s · %s", of.name, count), draw.Muted)
	p.notice.RemoveAll()
	p.table.Show()
	p.grid.Set(columns, min(mostRows, len(table.Rows)), func(row, column int) look.Cell {
		if v := table.Rows[row][visible[column]]; !v.IsNull() {
			return look.Cell{Text: v.String()}
		}
		return look.Cell{Text: "NULL", Faint: true}
	})
}
