// Package netview is the window's Petri net view, with the Marking panel that goes with it.
package netview

import (
	"context"

	"fyne.io/fyne/v2"

	"millrace/canvas"
	"millrace/internal/draw"
	"millrace/internal/views/net"
	"millrace/internal/words"
	"millrace/simulate"
	"millrace/ui/internal/look"
	"millrace/ui/internal/markingpanel"
	"millrace/ui/internal/shell"
)

const (
	title = "Petri net"
	// usualRows keeps a huge source from being read into memory unasked.
	usualRows = 10_000
)

type view struct {
	shell   *shell.Shell
	diagram *canvas.Diagram
	panel   *markingpanel.Panel
	controls

	worker shell.Worker
	bench  bench
	queue  []move

	shown, panelShown bool
	opening           int
	rows              int
	shot              *snapshot // nil until there is a net
	place             placeChoice
	selecting         bool // the selection is being changed from here

	playing, draining bool
	hasStepped        bool
	flight            *fyne.Animation
}

// action is done to the session, in the background.
type action func(context.Context, *simulate.Session) error

// move is an action, which may be nil, and what the window does once it shows the result.
type move struct {
	act  action
	then func(before *snapshot)
}

// Install adds the Petri net view, the Marking panel and their commands.
func Install(s *shell.Shell) { install(s) }

func install(s *shell.Shell) *view {
	v := &view{shell: s, diagram: canvas.New(look.Palette), panel: markingpanel.New(), rows: usualRows}
	v.bench = bench{drawings: map[string]*net.Drawing{}, progress: func(firings int) {
		if firings%(1<<15) < 2048 {
			fyne.Do(func() { v.showProgress(firings) })
		}
	}}
	v.diagram.On.Click, v.diagram.OnKey = v.click, v.key
	s.Views = append(s.Views, shell.View{
		Title: title, Icon: "net", Content: v.build(), Shown: v.setShown,
		Fit: v.diagram.Fit, Zoom: v.diagram.Zoom, Scene: v.picture,
	})
	s.Panels = append(s.Panels, shell.Panel{Title: markingpanel.Title, Content: v.panel.Content, Shown: func(shown bool) {
		if v.panelShown = shown; shown && v.shown {
			fyne.Do(v.diagram.Focus)
		}
		v.follow()
	}})
	s.Commands = append(s.Commands, v.commands()...)
	s.OnDesign(v.follow)
	s.OnSelect(v.selected)
	return v
}

func (v *view) setShown(shown bool) {
	if v.shown = shown; shown {
		fyne.Do(v.diagram.Focus) // once the tab that was clicked has taken the focus
	} else {
		v.pause()
	}
	v.follow()
}

func (v *view) setup() setup { return setup{v.shell.Design().Plan, v.rows} }

func (v *view) isCurrent() bool { return v.shot != nil && v.shot.setup == v.setup() }

// follow catches up with the design and the selection, if anyone is looking.
func (v *view) follow() {
	if opening := v.shell.Design().Opening; opening != v.opening {
		v.interrupt()
		v.opening, v.shot, v.rows, v.place = opening, nil, usualRows, placeChoice{}
		v.diagram.SetScene(nil)
		v.diagram.Fit()
		v.panel.Clear()
	}
	switch {
	case !v.shown && !v.panelShown:
	case !v.isCurrent():
		v.interrupt()
		v.say(net.Caption{Icon: "net", Color: draw.Muted, Headline: "Reading the rows…"})
		v.do(move{})
	case v.isElsewhere():
		v.seek(pageOf(v.shot.pages, v.shell.Selection().Process))
	default:
		v.do(move{then: func(*snapshot) {}})
	}
}

// do makes a move after those already asked for, so that no key press is lost.
func (v *view) do(m move) {
	const longestQueue = 4 // a held key must not run on after it is let go
	if v.awaitsLeave() {
		return
	}
	if v.worker.Busy() {
		if len(v.queue) < longestQueue {
			v.queue = append(v.queue, m)
		}
		return
	}
	r := request{setup: v.setup(), process: v.shell.Selection().Process, place: v.place.in}
	v.worker.Start(func(ctx context.Context) func() {
		shot, err := v.bench.perform(ctx, r, m.act)
		return func() { v.finish(m, shot, err) }
	})
}

func (v *view) finish(m move, shot *snapshot, err error) {
	if err != nil {
		v.interrupt()
		v.say(net.Caption{Icon: "error", Color: draw.Danger, Headline: "The net cannot go on", Detail: look.Sentence(err.Error())})
		return
	}
	before := v.shot
	isSameSession := before != nil && before.setup == shot.setup
	hasMoved := !isSameSession || m.then == nil || before.state.Firings != shot.state.Firings || before.state.Page != shot.state.Page
	if v.shot = shot; before != nil && before.drawing.Page.Process != shot.drawing.Page.Process {
		v.diagram.Fit()
	}
	if hasMoved {
		v.land()
		v.say(net.Narrate(shot.pages, shot.state))
		v.shareProcess()
	}
	if v.flight == nil {
		v.paint(shot.state)
	}
	v.showMarking()
	if m.then != nil && isSameSession {
		m.then(before)
	}
	v.updateControls()
	if len(v.queue) > 0 && !v.worker.Busy() {
		next := v.queue[0]
		v.queue = v.queue[1:]
		v.do(next)
	}
}

// interrupt drops all moves in progress.
func (v *view) interrupt() {
	v.worker.Cancel()
	v.land()
	v.queue, v.playing, v.draining = nil, false, false
	v.updateControls()
}

func (v *view) paint(state simulate.State) {
	chosen := net.Chosen{Place: -1, Task: v.shell.Selection().ID}
	if v.panelShown || v.place.isSet() {
		chosen.Place = v.shot.place
	}
	if v.shell.Selection().Reader != "" {
		chosen.Task = ""
	}
	v.diagram.SetScene(v.shot.drawing.Scene(state, chosen))
}

func (v *view) picture() *draw.Scene {
	if v.shot == nil {
		return nil
	}
	return v.shot.drawing.Scene(v.shot.state, net.Chosen{Place: -1})
}

func (v *view) showMarking() {
	switch place := v.shot.place; {
	case !v.panelShown:
	case place < 0:
		v.panel.Clear()
	default:
		v.panel.Show(v.shot.drawing.Page.Places[place], v.shot.state.Tokens[place], v.shot.marking)
	}
}

func (v *view) showProgress(firings int) {
	if v.worker.Busy() {
		v.say(net.Caption{Icon: "finish", Color: draw.Accent, Headline: "Firing…", Detail: words.Count(firings, "firing") + " so far"})
	}
}
