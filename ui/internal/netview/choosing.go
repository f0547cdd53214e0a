package netview

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/views/net"
	"millrace/internal/words"
	"millrace/simulate"
	"millrace/ui/internal/markingpanel"
	"millrace/ui/internal/shell"
)

const bindingsListed = 10

// placeChoice is a place that was clicked, or else a selection that points to one. Either outlives an edit.
type placeChoice struct {
	clicked   simulate.Place
	selection shell.Selection
}

func (c placeChoice) isSet() bool { return c.clicked.Task != "" || c.selection.ID != "" }

// in finds the chosen place on a page. Failing that it gives one with stuck rows, the last to change, the first, or -1.
func (c placeChoice) in(page simulate.Page, state simulate.State) int {
	id, reader := c.selection.ID, c.selection.Reader
	tests := []func(simulate.Place) bool{
		func(p simulate.Place) bool { return p == c.clicked },
		func(p simulate.Place) bool { return id != "" && p.FromTask == id && p.Task == reader },
		func(p simulate.Place) bool { return id != "" && p.Store == id },
		func(p simulate.Place) bool { return p.Task == id && !p.Table },
		func(p simulate.Place) bool { return id != "" && p.FromTask == id },
	}
	for _, test := range tests {
		if i := slices.IndexFunc(page.Places, test); i >= 0 {
			return i
		}
	}
	if i := slices.IndexFunc(state.StuckTokens, func(n int) bool { return n > 0 }); i >= 0 {
		return i
	}
	if state.Last != nil {
		t := page.Transitions[state.Last.Transition]
		if touched := slices.Concat(t.Gives, t.Takes); len(touched) > 0 {
			return touched[0]
		}
	}
	return min(0, len(page.Places)-1)
}

func (v *view) selected() {
	if !v.selecting {
		v.place = placeChoice{selection: v.shell.Selection()}
		v.follow()
	}
}

func (v *view) share(selection shell.Selection) {
	v.selecting = true
	v.shell.Select(selection)
	v.selecting = false
}

// shareProcess has the other views follow the net into another process.
func (v *view) shareProcess() {
	if v.shown && v.isElsewhere() {
		v.share(shell.Selection{Process: v.shot.drawing.Page.Process})
	}
}

// isElsewhere reports whether the selection is in another process than the one on show.
func (v *view) isElsewhere() bool {
	page := pageOf(v.shot.pages, v.shell.Selection().Process)
	return page >= 0 && page != v.shot.state.Page
}

func (v *view) click(p gesture.Pointer) {
	if !v.isCurrent() {
		return
	}
	page := v.shot.drawing.Page
	if i, ok := net.PlaceAt(p.Hit); ok {
		place := page.Places[i]
		v.place = placeChoice{clicked: place}
		if place.Store != "" {
			v.share(shell.Selection{ID: place.Store})
		} else {
			v.share(shell.Selection{ID: place.FromTask, Port: place.FromPort, Reader: place.Task})
		}
		v.shell.ShowPanel(markingpanel.Title)
		v.follow()
		return
	}
	i, ok := net.TransitionAt(p.Hit)
	if !ok {
		v.place = placeChoice{}
		v.share(shell.Selection{})
		v.follow()
		return
	}
	v.share(shell.Selection{ID: page.Transitions[i].Task})
	switch v.shot.state.Transitions[i].Bindings {
	case 0:
		v.paint(v.shot.state)
		v.say(net.WhyNot(page, v.shot.state, i))
	case 1:
		v.fire(i, 0)
	default:
		v.pause()
		var bindings []simulate.Binding
		v.do(move{func(_ context.Context, s *simulate.Session) error {
			bindings = s.Bindings(i, bindingsListed)
			return nil
		}, func(*snapshot) { v.offer(i, bindings) }})
	}
}

// offer lists a transition's bindings under it.
func (v *view) offer(transition int, bindings []simulate.Binding) {
	if len(bindings) == 0 {
		return
	}
	total := v.shot.state.Transitions[transition].Bindings
	heading := &fyne.MenuItem{Label: "Fire with which of " + words.Count(total, "row") + "?", Disabled: true}
	items := []*fyne.MenuItem{heading, fyne.NewMenuItemSeparator()}
	for n, binding := range bindings {
		items = append(items, fyne.NewMenuItem(words.Clip(binding.Row, 96), func() {
			v.fire(transition, n)
			v.diagram.Focus()
		}))
	}
	if more := total - len(bindings); more > 0 {
		items = append(items, &fyne.MenuItem{Label: "and " + words.Number(int64(more)) + " more", Disabled: true})
	}
	box := v.shot.drawing.Box(transition)
	at := v.diagram.Camera().ToView(draw.Pt(box.X, box.Bottom()+8))
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), v.shell.Window.Canvas(), fyne.NewPos(float32(at.X), float32(at.Y)), v.diagram)
}
