package frame

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const besidePreference = "split.view" // the title of the view beside the drawing, if any

// views is the middle of the window: one view, or the first one, the drawing, beside another.
type views struct {
	all         []shell.View
	buttons     []*look.Button
	splitButton *look.Button
	box         *fyne.Container
	halves      *split
	shown       []bool
	onChosen    func()

	current int // whose tab was chosen last
	other   int // the view to put beside the drawing
	split   bool
	open    fileSort
	opening int
}

func newViews(all []shell.View, choose func(title string)) *views {
	v := &views{all: all, other: 1, shown: make([]bool, len(all)), splitButton: look.Tool("panes", "Split: the drawing beside another view", nil)}
	others := container.NewStack()
	for i, view := range all {
		view.Content.Hide()
		v.buttons = append(v.buttons, look.NewButton(view.Icon, view.Title, func() { choose(view.Title) }))
		if i > 0 {
			others.Add(view.Content)
		}
	}
	v.halves = newSplit("views", right, 0, all[0].Content, others)
	v.halves.shares = true
	v.box = v.halves.box
	return v
}

func (v *views) row() *fyne.Container {
	row := look.Row(2)
	for _, b := range v.buttons {
		row.Add(b)
	}
	return row
}

// restore shows what was on show last time, if that was a split, and otherwise the drawing.
func (v *views) restore() {
	beside := fyne.CurrentApp().Preferences().String(besidePreference)
	if i := slices.IndexFunc(v.all, func(view shell.View) bool { return view.Title == beside }); i > 0 {
		v.other, v.split = i, true
	}
	v.choose(0)
}

func (v *views) toggleSplit() {
	if v.split = !v.split; !v.split {
		v.current = 0
	}
	v.choose(v.current)
}

func (v *views) choose(index int) {
	if !v.open.suits(v.all[index]) {
		index = max(0, slices.IndexFunc(v.all, v.open.suits))
	}
	if v.current = index; index > 0 {
		v.other = index
	}
	beside := ""
	if v.split {
		beside = v.all[v.other].Title
	}
	fyne.CurrentApp().Preferences().SetString(besidePreference, beside)
	v.splitButton.SetActive(v.split)

	was := slices.Clone(v.shown)
	for i, view := range v.all {
		v.shown[i] = i == index || v.split && v.open == scenarioFile && (i == 0 || i == v.other)
		v.buttons[i].SetActive(v.shown[i])
		setVisible(view.Content, v.shown[i])
	}
	setVisible(v.halves.side, v.shown[v.other])
	v.onChosen()
	v.box.Refresh()
	for i, view := range v.all {
		if v.shown[i] != was[i] && view.Shown != nil {
			view.Shown(v.shown[i])
		}
	}
}

// active returns the view that zooming and exporting are meant for: the half with the focus, or else the one chosen last.
func (v *views) active(canvas fyne.Canvas) shell.View {
	if focused, ok := canvas.Focused().(fyne.CanvasObject); ok && v.split && v.open == scenarioFile {
		driver := fyne.CurrentApp().Driver()
		for _, view := range []shell.View{v.all[0], v.all[v.other]} {
			at, size := driver.AbsolutePositionForObject(focused).Subtract(driver.AbsolutePositionForObject(view.Content)), view.Content.Size()
			if at.X >= 0 && at.Y >= 0 && at.X < size.Width && at.Y < size.Height {
				return view
			}
		}
	}
	return v.all[v.current]
}
