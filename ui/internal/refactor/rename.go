// Package refactor holds the dialogs that change a design in many places at once: renaming a column, and repairing source drift.
package refactor

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/compile"
	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// Install adds the commands.
func Install(s *shell.Shell) {
	s.Commands = append(s.Commands,
		&shell.Command{Menu: "Run", Submenu: "Columns", Title: "Rename a column everywhere…", Gap: true, Shortcut: shell.Key(fyne.KeyF2, 0), Run: func() { askRename(s) }},
		&shell.Command{Menu: "Run", Submenu: "Data", Title: "Compare the stores with their data…", Run: func() { showDrift(s) }})
}

// renamer previews a rename as it is typed.
type renamer struct {
	shell        *shell.Shell
	scenario     *model.Scenario
	id, from, to string
	preview      *fyne.Container
	worker       shell.Worker
}

func askRename(s *shell.Shell) {
	id := s.Selection().ID
	columns := columnsOf(s.Design(), id)
	if len(columns) == 0 {
		s.Notify("Choose the store or the task whose column is to be renamed.")
		return
	}
	r := &renamer{shell: s, scenario: s.Scenario(), id: id, from: columns[0], preview: look.Column(4)}
	if slices.Contains(columns, s.Selection().Column) {
		r.from = s.Selection().Column
	}
	column := form.Pick("", form.Fixed(columns...))(model.Text(r.from), func(v model.Value, _ bool) { r.from = v.Text(); r.refresh() })
	name := form.NewEntry("", "Its new name", func(text string) { r.to = text; r.refresh() })
	body := look.Column(10,
		look.Row(12, look.Grow(form.Labelled("Column", column)), look.Grow(form.Labelled("New name", look.Field(name)))),
		look.Sized(640, 280, container.NewVScroll(r.preview)))
	dialog := s.Ask("Rename a column of "+edit.Name(r.scenario, id)+" everywhere", body, shell.Answer{Label: "Cancel", Do: r.worker.Cancel}, shell.Answer{Label: "Rename", Do: r.apply})
	name.OnSubmitted = func(string) { dialog.Accept() }
	s.Window.Canvas().Focus(name)
	r.refresh()
}

func columnsOf(design *shell.Design, id string) []string {
	if store := design.Plan.Store(id); store != nil {
		return store.Schema.Names()
	}
	switch task, _ := design.Plan.Task(id); {
	case task != nil && len(task.Exits) > 0:
		return task.Exits[0].Op.Schema().Names()
	case task != nil && len(task.Inlets) > 0:
		return task.Inlets[0].Schema().Names()
	}
	return nil
}

// work renames in the background, and hands the outcome to the window's goroutine.
func (r *renamer) work(then func(outcome, error)) {
	design, scenario, options, from, to := r.shell.Design().Plan, r.scenario, compile.Options{Sources: r.shell.Sources}, r.from, r.to
	r.worker.Start(func(ctx context.Context) func() {
		made, err := renameSafely(ctx, scenario, design, options, r.id, from, strings.TrimSpace(to))
		return func() { then(made, err) }
	})
}

func (r *renamer) refresh() {
	if strings.TrimSpace(r.to) == "" {
		r.worker.Cancel()
		show(r.preview, paragraph("Type the new name to see what would change. Conditions, matches and SQL follow it; the data stays as it is.", draw.Muted))
		return
	}
	r.work(func(result outcome, err error) {
		if err != nil {
			show(r.preview, paragraph(look.Sentence(err.Error()), draw.Danger))
			return
		}
		lines := []fyne.CanvasObject{paragraph(strings.Join(append([]string{"This changes " + result.Names() + "."}, result.Notes...), " "), draw.Ink)}
		if result.warning != "" {
			lines = slices.Insert(lines, 0, paragraph(result.warning, draw.Warning))
		}
		show(r.preview, append(lines, diffLines(result.diff)...)...)
	})
}

func (r *renamer) apply() {
	r.work(func(result outcome, err error) {
		switch {
		case err != nil:
			r.shell.Fail("Nothing was renamed", err)
		case r.shell.Scenario() != r.scenario:
			r.shell.Notify("The design changed meanwhile, so nothing was renamed.")
		default:
			r.shell.Apply(result.Scenario)
			r.shell.Notify("Renamed " + r.from + " to " + r.to + " in " + words.Count(len(result.Changed), "place") + ".")
		}
	})
}

func diffLines(diff string) []fyne.CanvasObject {
	const most = 200
	var lines []fyne.CanvasObject
	_, changes, _ := strings.Cut(diff, "\n@@")
	for line := range strings.Lines(changes) {
		color, changed := map[byte]draw.Color{'-': draw.Muted, '+': draw.Success}[line[0]]
		if changed && len(lines) < most {
			lines = append(lines, look.NewText(line[:1]+"  "+strings.TrimSpace(line[1:]), look.Small, color, look.Wrapped))
		}
	}
	return lines
}

func paragraph(text string, color draw.Color) fyne.CanvasObject {
	return look.NewText(text, look.Body, color, look.Wrapped)
}

func show(in *fyne.Container, objects ...fyne.CanvasObject) {
	in.Objects = objects
	in.Refresh()
}
