// Package simulate turns a scenario into a coloured Petri net whose tokens are its real rows, and fires it
// a step at a time. Each process is a page of the net, and so is each level of a drawn control flow, and the event container.
// Nothing is ever written to a store.
// A net from a PNML file is stepped in the same way.
package simulate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
	"millrace/simulate/internal/page"
)

// Options are the settings of a simulation.
type Options struct {
	// Seed decides the order of random firings.
	Seed uint64
	// Rows, if positive, starts each input with only its first rows. Whatever is looked up stays whole.
	Rows int
	// Picks choose the rows of some inputs, in place of Rows.
	Picks []Pick
	// Params overrides the scenario's parameters. OpenPlan only notes them, for traces.
	Params map[string]string
	// Aborts names steps of the control flow that abort whenever they would start.
	Aborts []string
	// Events, if any, are folders, files or patterns of sample events, from the scenario's folder. The net is then that of
	// the container, whose page is known as "events/", and Rows and Picks are not used.
	Events []string
	// Progress, if set, is told the number of firings now and then during a long run.
	Progress func(firings int)
}

// Session is a net being fired. Only one goroutine may use it at a time. A move that is cancelled
// keeps the firings that it made, and the next move carries on from there.
type Session struct {
	system  system
	sheets  []Page
	options Options

	// These are unset for a PNML net.
	plan   *plan.Plan
	world  eval.World
	pages  []*page.Page
	limits page.Limits

	timeline
	watches [][][]watch // by page and transition
	state   State
}

func (s *Session) open(ctx context.Context, system system) (*Session, error) {
	s.system, s.sheets = system, system.sheets()
	if err := s.Reset(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Reset reads the stores again, goes back to the first marking of the first process, and empties the timeline.
func (s *Session) Reset(ctx context.Context) error {
	first, err := s.start(ctx, s.system.first(), nil)
	if err == nil {
		s.timeline = newTimeline(first)
	}
	return s.observe(ctx, err)
}

// Step fires a binding chosen at random, or begins the next process when this one has committed.
// At the end, and when rows are stuck, it does nothing.
func (s *Session) Step(ctx context.Context) error {
	err := s.settle(ctx)
	switch v := s.current(); {
	case err != nil:
	case !v.Dead():
		s.fire(v.Choose(s.options.Seed))
	case s.canGoOn():
		err = s.goOn(ctx)
	}
	return s.observe(ctx, err)
}

// Fire fires a transition of the current page with the binding at a position in its Bindings.
func (s *Session) Fire(ctx context.Context, transition, binding int) error {
	err := s.settle(ctx)
	switch v := s.current(); {
	case err != nil:
	case transition < 0 || transition >= len(v.sheet.Transitions) || binding < 0 || binding >= v.Enabled(transition):
		err = fmt.Errorf("transition %d has no binding %d", transition, binding)
	default:
		s.fire(v.Binding(transition, binding))
	}
	return s.observe(ctx, err)
}

// Drain fires at random until the current process has committed or is stuck, or a breakpoint is met.
func (s *Session) Drain(ctx context.Context) error {
	v := s.current()
	return s.observe(ctx, s.run(ctx, func() bool { return v.Dead() }, true))
}

// Run fires at random until the last process has committed, one is stuck, or a breakpoint is met.
// A PNML net may never end: see RunFor.
func (s *Session) Run(ctx context.Context) error { return s.RunFor(ctx, math.MaxInt) }

// RunFor is Run for no more than a number of firings.
func (s *Session) RunFor(ctx context.Context, firings int) error {
	before := s.firings
	return s.observe(ctx, s.run(ctx, func() bool { return s.firings-before >= firings }, true))
}

// Seek goes to the first marking of a page, running those before it past any breakpoint. It stops at one that gets stuck.
func (s *Session) Seek(ctx context.Context, page int) error {
	page = max(page, 0)
	for _, v := range slices.Backward(s.visits) {
		if v.page == page {
			return s.Jump(ctx, v.began)
		}
	}
	if page >= len(s.sheets) && s.plan == nil {
		return s.observe(ctx, nil)
	}
	for at := s.at; at < s.branch.end(); at++ {
		if v := s.branch.step(at).visit; v.page == page {
			return s.Jump(ctx, v.began)
		}
	}
	return s.observe(ctx, s.run(ctx, func() bool { return s.current().page == page }, false))
}

func (s *Session) canGoOn() bool {
	_, ok := s.system.next(s.current())
	return ok
}

func (s *Session) start(ctx context.Context, page int, before *visit) (*visit, error) {
	m, err := s.system.start(ctx, page, before)
	if err != nil {
		return nil, err
	}
	return &visit{meaning: m, Simulator: cpn.NewSimulator(m.net()), page: page, sheet: &s.sheets[page], columns: s.system.schemas(page)}, nil
}

// goOn begins the visit that follows one that has committed.
func (s *Session) goOn(ctx context.Context) error {
	if s.follow(func(known step) bool { return known.begins() }) {
		return nil
	}
	page, _ := s.system.next(s.current())
	v, err := s.start(ctx, page, s.current())
	if err == nil {
		v.began = s.at + 1
		s.extend(step{visit: v})
	}
	return err
}

// settle works out what is enabled; and when nothing is, whether the process commits.
func (s *Session) settle(ctx context.Context) error {
	v := s.current()
	if err := v.Refresh(ctx); err != nil || v.settled || !v.Dead() {
		return err
	}
	if now := s.now(); v.keptAt != now {
		end, err := v.conclude(ctx)
		if err != nil {
			return err
		}
		v.kept, v.keptAt = end, now
	}
	v.ending, v.settled = v.kept, true
	return nil
}

func (v *visit) conclude(ctx context.Context) (ending, error) {
	faults, err := v.faults(ctx, v.Marking())
	if err != nil {
		return ending{}, err
	}
	var end ending
	var cause *plan.Abort
	for fault := range faults {
		cause = fault.Abort
		break
	}
	if cause == nil {
		if end, err = v.end(ctx, v.Marking()); err != nil {
			return end, err
		}
	}
	switch {
	case v.process() != nil && v.eventEntry() != nil:
		end.onward, err = v.eventEntry().afterProcess(ctx, ending{after: end.after, abort: cmp.Or(cause, end.abort)})
		return end, err
	case v.level() != nil:
		end.then = v.level().afterLevel(ctx, v, end)
	case v.entry() != nil && (end.after != nil || cmp.Or(cause, end.abort) != nil):
		end.then = v.entry().afterProcess(ctx, ending{after: end.after, abort: cmp.Or(cause, end.abort)})
	default:
		return end, nil
	}
	return end, ctx.Err()
}

// checkEvery is the number of steps between looks at the context.
const checkEvery = 2048

// pulse tells of progress now and then, and fails once the move is cancelled.
func (s *Session) pulse(ctx context.Context, n int) error {
	if n%checkEvery != 0 {
		return nil
	}
	if s.options.Progress != nil {
		s.options.Progress(s.firings)
	}
	return ctx.Err()
}

// run steps at random until it is done, or nothing more can happen.
func (s *Session) run(ctx context.Context, done func() bool, breaks bool) error {
	for n := 1; ; n++ {
		if err := s.settle(ctx); err != nil || done() {
			return err
		}
		switch v := s.current(); {
		case !v.Dead():
			firing := v.Choose(s.options.Seed)
			s.fire(firing)
			if met, _ := s.watching(v, firing); breaks && met != nil {
				return nil
			}
		case !s.canGoOn():
			return nil
		default:
			if err := s.goOn(ctx); err != nil {
				return err
			}
		}
		if err := s.pulse(ctx, n); err != nil {
			return err
		}
	}
}
