package netview

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"millrace/internal/views/net"
	"millrace/simulate"
	"millrace/ui/internal/markingpanel"
)

const flightTime = 480 * time.Millisecond

func (v *view) canStep() bool {
	if !v.isCurrent() {
		return false
	}
	state := v.shot.state
	return !state.Finished && (state.Committed || len(state.Stuck) == 0 || v.hasEnabled())
}

func (v *view) hasEnabled() bool {
	return slices.ContainsFunc(v.shot.state.Transitions, func(a simulate.Activity) bool { return a.Bindings > 0 })
}

func (v *view) canGoBack() bool {
	return v.isCurrent() && (v.shot.state.Firings > 0 || v.shot.state.Page > 0)
}

func (v *view) step() {
	v.pause()
	if !v.hasStepped { // once, so that a newcomer finds the rows and nobody else is pestered
		v.hasStepped = true
		v.shell.ShowPanel(markingpanel.Title)
	}
	v.do(move{func(ctx context.Context, s *simulate.Session) error { return s.Step(ctx) }, v.showFiring})
}

func (v *view) fire(transition, binding int) {
	v.pause()
	seen := v.shot.state
	v.do(move{func(ctx context.Context, s *simulate.Session) error {
		if now := s.State(); now.Page != seen.Page || now.Firings != seen.Firings {
			return nil // the binding was one of a marking that has gone
		}
		return s.Fire(ctx, transition, binding)
	}, v.showFiring})
}

func (v *view) back() {
	v.pause()
	v.do(move{func(ctx context.Context, s *simulate.Session) error { return s.Back(ctx) }, func(before *snapshot) {
		if before.state.Last != nil && before.drawing == v.shot.drawing {
			v.say(net.Undone(before.drawing.Page, *before.state.Last))
			v.fly(*before.state.Last, before, true)
		}
	}})
}

// toEnd runs the process on show to its end; or, when it is there, the next one.
func (v *view) toEnd() {
	v.interrupt()
	v.draining = true
	v.do(move{func(ctx context.Context, s *simulate.Session) error {
		if s.State().Committed {
			if err := s.Step(ctx); err != nil {
				return err
			}
		}
		return s.Drain(ctx)
	}, func(*snapshot) { v.draining = false }})
	v.updateControls()
}

func (v *view) reset() {
	v.interrupt()
	v.do(move{act: func(ctx context.Context, s *simulate.Session) error { return s.Reset(ctx) }})
}

func (v *view) seek(page int) {
	v.interrupt()
	v.do(move{act: func(ctx context.Context, s *simulate.Session) error { return s.Seek(ctx, page) }})
}

func (v *view) playOrPause() {
	switch {
	case v.playing || v.draining:
		v.pause()
	case v.canStep():
		v.step()
		v.playing = true
		v.updateControls()
	}
}

// pause stops playing, and stops a run to the end where it has got to.
func (v *view) pause() {
	if v.draining {
		v.interrupt()
		v.do(move{})
	}
	v.playing = false
	v.updateControls()
}

func (v *view) showFiring(before *snapshot) {
	if last := v.shot.state.Last; last != nil && before.drawing == v.shot.drawing && before.state.Firings < v.shot.state.Firings {
		v.fly(*last, before, false)
	} else {
		v.playOn()
	}
}

// playOn makes the next step while playing. It stops at the end of a process, so that its last marking is seen.
func (v *view) playOn() {
	if v.playing && v.hasEnabled() {
		v.step()
		v.playing = true
	} else {
		v.playing = false
	}
	v.updateControls()
}

// fly moves the tokens of a firing along their arcs. While they are under way, neither end counts them.
func (v *view) fly(firing simulate.Binding, before *snapshot, backwards bool) {
	drawing, between := v.shot.drawing, v.shot.state
	between.Tokens, between.StuckTokens, between.Committed = slices.Clone(between.Tokens), before.state.StuckTokens, false
	for i, n := range before.state.Tokens {
		between.Tokens[i] = min(between.Tokens[i], n)
	}
	between.Transitions = before.state.Transitions
	v.paint(between)
	v.diagram.Reveal(drawing.Box(firing.Transition))
	flight := &fyne.Animation{Duration: flightTime, Curve: fyne.AnimationLinear}
	flight.Tick = func(done float32) {
		switch at := float64(done); {
		case v.flight != flight:
		case at >= 1:
			v.flight = nil
			v.diagram.SetOverlay(nil)
			v.paint(v.shot.state)
			v.playOn()
		case backwards:
			v.diagram.SetOverlay(drawing.Flight(firing, 1-at))
		default:
			v.diagram.SetOverlay(drawing.Flight(firing, at))
		}
	}
	v.flight = flight
	flight.Start()
}

// land ends a flight early.
func (v *view) land() {
	if v.flight != nil {
		v.flight.Stop()
		v.flight = nil
		v.diagram.SetOverlay(nil)
	}
}
