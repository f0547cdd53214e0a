// Package ldlview is the window's view of the LDL++ program.
package ldlview

import (
	"context"
	"io"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/ldl"
	"millrace/internal/views/rules"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const leastColumns = 36

type view struct {
	shell   *shell.Shell
	list    *widget.List
	summary *look.Text
	empty   fyne.CanvasObject
	worker  shell.Worker

	shown, choosing bool
	columns         int // how many characters fit across
	lines           []ldl.Line
}

// Install adds the view, and the export of its program.
func Install(s *shell.Shell) {
	v := &view{
		shell: s, columns: leastColumns, summary: look.NewText("", look.Body, draw.Muted, look.Elided),
		empty: look.Empty("script", "Connect some tasks in Design, and their rules show here."),
	}
	v.list = widget.NewList(func() int { return len(v.lines) }, func() fyne.CanvasObject { return newRow() }, func(i int, o fyne.CanvasObject) {
		if i < len(v.lines) {
			o.(*row).show(v.lines[i], v.isChosen(v.lines[i]))
		}
	})
	v.list.HideSeparators, v.list.OnSelected = true, v.choose
	v.empty.Hide()
	copyAll := look.NewButton("copy", "Copy", func() {
		fyne.CurrentApp().Clipboard().SetContent(textOf(s.Design()))
		s.Notify("Copied the program")
	})
	page := container.NewStack(look.NewFill(draw.Paper, draw.None, 0), container.New(sheet{v}, v.list), v.empty)
	s.Views = append(s.Views, shell.View{
		Title: "LDL", Icon: "script", ShowsRules: true,
		Content: look.Column(0, look.Bar(look.Grow(v.summary), copyAll, look.NewButton("export", "Export…", v.export)), look.Grow(page)),
		Drawer: func() func() *draw.Scene {
			design := s.Design()
			return func() *draw.Scene { return rules.Scene(design.Program()) }
		},
		Shown: func(shown bool) {
			v.shown = shown
			v.update(true)
		},
	})
	s.Exports = append(s.Exports, shell.Export{Title: "LDL++ program…", Run: v.export})
	s.OnDesign(func() { v.update(false) })
	s.OnSelect(func() {
		if v.list.Refresh(); v.shown && !v.choosing {
			v.reveal()
		}
	})
}

// textOf keeps a file's own text, since printing it would lose its comments and its faulty rules.
func textOf(design *shell.Design) string {
	if design.Rules != nil {
		return design.RulesText
	}
	return design.Program().String()
}

func (v *view) export() {
	design := v.shell.Design()
	v.shell.SaveFile("Export the LDL++ program", v.shell.FileName(".ldl"), func(w io.Writer) error {
		_, err := io.WriteString(w, textOf(design))
		return err
	})
}

func (v *view) update(reveal bool) {
	if !v.shown {
		return
	}
	design, columns := v.shell.Design(), v.columns
	v.worker.Start(func(context.Context) func() {
		program := design.Program()
		var lines []ldl.Line
		if design.Rules != nil {
			lines = rules.Annotated(design.RulesText, program, design.Diagnostics, columns)
		} else {
			lines = program.Lines(columns)
		}
		return func() {
			if v.lines = lines; len(program.Modules) == 0 && design.Rules == nil {
				v.lines = nil
				v.empty.Show()
			} else {
				v.empty.Hide()
			}
			if count := words.Count(len(program.Rules), "rule"); design.Faulty() && design.Rules != nil {
				v.summary.Set(count+" without problems. The others are left out of the graph.", draw.Warning)
			} else if design.Faulty() {
				v.summary.Set(count+". Tasks with problems have none yet.", draw.Warning)
			} else {
				v.summary.Set(count, draw.Muted)
			}
			if v.list.Refresh(); reveal {
				v.reveal()
			}
		}
	})
}

func (v *view) isChosen(line ldl.Line) bool {
	selection := v.shell.Selection()
	if process := edit.Inside(v.shell.Scenario(), selection.ID); process != "" {
		return edit.Tasks(v.shell.Scenario(), process).Get(line.Owner).Shape() != model.Absent
	}
	return line.Owner != "" && line.Owner == selection.ID || line.Number > 0 && line.Number == selection.Line
}

func (v *view) choose(i int) {
	v.list.UnselectAll()
	v.choosing = true
	v.shell.Select(shell.Selection{ID: v.lines[i].Owner})
	v.choosing = false
}

// reveal scrolls to the chosen task's rules, preferring their start to their end.
func (v *view) reveal() {
	first := slices.IndexFunc(v.lines, v.isChosen)
	if first < 0 {
		return
	}
	last := first
	for last+1 < len(v.lines) && v.isChosen(v.lines[last]) {
		last++
	}
	v.list.ScrollTo(last)
	v.list.ScrollTo(max(0, first-1))
}

// sheet gives the list all its room, and wraps the rules to it.
type sheet struct{ *view }

func (sheet) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(120, 80) }

func (s sheet) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	const top = 6
	s.list.Move(fyne.NewPos(0, top))
	s.list.Resize(size.SubtractWidthHeight(0, top))
	if columns := max(leastColumns, int((size.Width-2*indent)/widthOf("0"))); columns != s.columns {
		s.columns = columns
		s.update(true)
	}
}
