// Package simulate turns a scenario into a coloured Petri net whose tokens are its real rows, and fires it
// a step at a time. Each process is a page of the net. Nothing is ever written to a store.
package simulate

import (
	"context"
	"errors"
	"fmt"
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
	// Params overrides the scenario's parameters. OpenPlan has no use for it.
	Params map[string]string
	// Progress, if set, is told the number of firings now and then during a long run.
	Progress func(firings int)
}

// Session is a net being fired. Only one goroutine may use it at a time. A move that is cancelled
// keeps the firings that it made, and the next move carries on from there.
type Session struct {
	plan    *plan.Plan
	world   eval.World
	options Options
	pages   []*page.Page
	limits  map[*page.Place]int

	visits []*visit // the processes begun so far; the last is the current one
	state  State
}

// visit is one process under way.
type visit struct {
	*page.Instance
	*cpn.Simulator
	// In a dead marking one of these is set, once the visit has been settled.
	after *eval.Stores
	stuck []page.Stuck
}

// OpenPlan is Open for a scenario that has been compiled. Rows rest before a task that has a fault.
func OpenPlan(ctx context.Context, p *plan.Plan, world eval.World, options Options) (*Session, error) {
	s := &Session{plan: p, world: world, options: options}
	for _, process := range p.Processes {
		s.pages = append(s.pages, page.New(process))
	}
	if len(s.pages) == 0 {
		s.pages = append(s.pages, page.New(&plan.Process{}))
	}
	s.limits = page.Sample(s.pages, options.Rows)
	if err := s.Reset(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Reset reads the stores again and goes back to the first marking of the first process.
func (s *Session) Reset(ctx context.Context) error {
	return s.observe(ctx, s.begin(ctx, 0))
}

// Step fires a binding chosen at random, or begins the next process when this one has committed.
// At the end, and when rows are stuck, it does nothing.
func (s *Session) Step(ctx context.Context) error {
	err := s.settle(ctx)
	switch v := s.current(); {
	case err != nil:
	case !v.Dead():
		v.Fire(v.Choose(s.options.Seed))
	case s.canGoOn():
		err = s.begin(ctx, len(s.visits))
	}
	return s.observe(ctx, err)
}

// Fire fires a transition of the current page with the binding at a position in its Bindings.
func (s *Session) Fire(ctx context.Context, transition, binding int) error {
	err := s.settle(ctx)
	switch v := s.current(); {
	case err != nil:
	case transition < 0 || transition >= len(v.Transitions) || binding < 0 || binding >= v.Enabled(transition):
		err = fmt.Errorf("transition %d has no binding %d", transition, binding)
	default:
		v.Fire(v.Binding(transition, binding))
	}
	return s.observe(ctx, err)
}

// Back takes back the last firing; or, at the start of a process, returns to the end of the one before.
func (s *Session) Back(ctx context.Context) error {
	if v := s.current(); len(v.Trace()) > 0 {
		v.Undo()
		v.after, v.stuck = nil, nil
	} else if len(s.visits) > 1 {
		s.visits = s.visits[:len(s.visits)-1]
	}
	return s.observe(ctx, nil)
}

// Drain fires at random until the current process has committed or is stuck.
func (s *Session) Drain(ctx context.Context) error { return s.observe(ctx, s.drain(ctx)) }

// Run fires at random until the last process has committed or one is stuck.
func (s *Session) Run(ctx context.Context) error {
	err := s.advance(ctx, len(s.pages)-1)
	if err == nil {
		err = s.drain(ctx)
	}
	return s.observe(ctx, err)
}

// Seek goes to the first marking of a page, running those before it. It stops at one that gets stuck.
func (s *Session) Seek(ctx context.Context, page int) error {
	if page = max(page, 0); page < len(s.visits) {
		return s.observe(ctx, s.begin(ctx, page))
	}
	return s.observe(ctx, s.advance(ctx, page))
}

// Targets returns, by id, the stores that the scenario writes, as the committed processes have left them.
// One that cannot be read is left out, and named in the error.
func (s *Session) Targets(ctx context.Context) (map[string]Table, error) {
	stores := s.before(len(s.visits) - 1)
	if after := s.current().after; after != nil {
		stores = after
	}
	tables, failures := map[string]Table{}, []error(nil)
	for _, store := range s.plan.Stores {
		if !slices.ContainsFunc(s.plan.Stores, func(other *plan.Store) bool { return other.Target && other.SameData(store) }) {
			continue
		}
		if table, err := stores.Table(ctx, store); err != nil {
			failures = append(failures, err)
		} else {
			tables[store.ID] = tableOf(table.Schema, table.Rows)
		}
	}
	return tables, errors.Join(failures...)
}

func (s *Session) current() *visit { return s.visits[len(s.visits)-1] }

func (s *Session) canGoOn() bool { return s.current().after != nil && len(s.visits) < len(s.pages) }

// before returns the stores as a process finds them.
func (s *Session) before(page int) *eval.Stores {
	if page == 0 {
		return eval.NewStores(s.world)
	}
	return s.visits[page-1].after
}

func (s *Session) begin(ctx context.Context, page int) error {
	instance, err := s.pages[page].Start(ctx, s.before(page), s.limits)
	if err == nil {
		s.visits = append(s.visits[:page], &visit{Instance: instance, Simulator: cpn.NewSimulator(instance.Net)})
	}
	return err
}

func (s *Session) firings() (n int) {
	for _, v := range s.visits {
		n += len(v.Trace())
	}
	return n
}

// settle works out what is enabled; and when nothing is, whether the process commits.
func (s *Session) settle(ctx context.Context) (err error) {
	v := s.current()
	if err = v.Refresh(ctx); err != nil || !v.Dead() || v.after != nil || v.stuck != nil {
		return err
	}
	if v.stuck, err = v.Stuck(ctx, v.Marking()); err != nil || v.stuck != nil {
		return err
	}
	after, abort, err := v.Commit(ctx, v.Marking())
	if v.after = after; abort != nil {
		v.stuck = []page.Stuck{{Abort: abort}}
	}
	return err
}

// checkEvery is the number of firings between looks at the context.
const checkEvery = 2048

func (s *Session) drain(ctx context.Context) error {
	for v, n := s.current(), 1; ; n++ {
		if err := s.settle(ctx); err != nil || v.Dead() {
			return err
		}
		v.Fire(v.Choose(s.options.Seed))
		if n%checkEvery != 0 {
			continue
		}
		if s.options.Progress != nil {
			s.options.Progress(s.firings())
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// advance runs processes until a page has begun.
func (s *Session) advance(ctx context.Context, page int) error {
	for len(s.visits) <= page {
		if err := s.drain(ctx); err != nil || !s.canGoOn() {
			return err
		}
		if err := s.begin(ctx, len(s.visits)); err != nil {
			return err
		}
	}
	return nil
}
