package control

import (
	"context"
	"errors"
	"slices"

	"millrace/internal/plan"
)

// Kind is a sort of fault.
type Kind uint8

// The kinds.
const (
	Deadlock       Kind = iota // tokens wait at an AND for ever, and nothing has aborted
	Unsynchronised             // a step gets two tokens in one run of its level
	Unreachable                // no run starts the step
	Race                       // two steps can be under way at once, and one writes what the other touches
)

// Fault is something wrong at a step.
type Fault struct {
	Kind Kind
	Step *plan.Step
	// Others are the steps whose tokens a deadlock lacks, those that send the two tokens, those that only an
	// unreachable step leads to, or the other one of a race.
	Others []*plan.Step
	// Store is what Step writes in a race, and OtherStore how the other knows it.
	Store, OtherStore *plan.Store
	OtherWrites       bool
	// Level is where the fault shows, and Moves returns the firings that lead there from the start of the whole flow.
	Level *plan.Control
	Moves func() []Move
}

// ErrTooEntangled is returned, with the faults found until then, when the choices of a level do not fit in memory.
var ErrTooEntangled = errors.New("the choices of the control flow are too entangled to check")

// Checker has tried every branch of each XOR, and both outcomes of each step with an abort arrow.
// It works on the conditions under which steps start, so it lists neither orders of firing nor sets of choices.
type Checker struct {
	top    *plan.Control
	levels map[*plan.Control]*level
	// Binder, if set, tells where each round of a loop over a list finds its stores.
	Binder plan.Binder
	// IsMatch, if set, reports whether a file pattern names a path.
	IsMatch func(pattern, path string) bool
	// ReadLoop, if set, lets every round of a loop over a store or files be compared.
	ReadLoop LoopReader
	rounds   map[*plan.Step][]round
}

// NewChecker prepares every level of a flow.
func NewChecker(top *plan.Control) *Checker {
	c := &Checker{top: top, levels: map[*plan.Control]*level{}, rounds: map[*plan.Step][]round{}}
	for _, control := range slices.Backward(Levels(top)) {
		c.levels[control] = newLevel(control, c.canCommit)
	}
	return c
}

func (c *Checker) canCommit(step *plan.Step) bool {
	return step.Body == nil || c.levels[step.Body].halts != always || step.Loop != nil && len(step.Loop.Values) == 0
}

// Reaches reports whether some run starts a step.
func (c *Checker) Reaches(step *plan.Step) bool {
	return c.levels[step.Level].starts[step] != never && (step.Level.Parent == nil || c.Reaches(step.Level.Parent))
}

// WayInto returns the firings that start a level. It fails if no run gets there.
func (c *Checker) WayInto(control *plan.Control) ([]Move, bool) {
	step := control.Parent
	if step == nil || !c.Reaches(step) {
		return nil, step == nil
	}
	moves, _ := c.WayInto(step.Level)
	l := c.levels[step.Level]
	return slices.Concat(moves, l.storyOf(l.starts[step]).reach(step, l.flow).moves, []Move{{Transition{Step: step}, Entered}}), true
}

// Faults lists those of every level, outermost first. What only follows from another fault is left out.
func (c *Checker) Faults(ctx context.Context) (faults []Fault, err error) {
	for _, control := range Levels(c.top) {
		l := c.levels[control]
		found, doubled := l.doubles()
		found = append(found, l.deadlocks(doubled)...)
		found = append(found, l.unreachable(found)...)
		races, err := c.races(ctx, l)
		if l.exhausted {
			return faults, ErrTooEntangled
		}
		for _, fault := range append(found, races...) {
			within := fault.Moves
			fault.Level, fault.Moves = control, func() []Move {
				moves, ok := c.WayInto(control)
				if ok && within != nil {
					moves = append(moves, within()...)
				}
				return moves
			}
			faults = append(faults, fault)
		}
		if err != nil {
			return faults, err
		}
	}
	return faults, nil
}

// doubles also returns when any of them happens.
func (l *level) doubles() (faults []Fault, doubled condition) {
	harmless := l.harmless()
	for _, step := range l.order {
		if step.Kind == plan.AndStep || harmless[step] {
			continue
		}
		once, twice := never, never
		for _, arrow := range step.In {
			once, twice = l.or(once, l.taken[arrow]), l.or(twice, l.and(once, l.taken[arrow]))
		}
		if doubled = l.or(doubled, twice); twice == never {
			continue
		}
		s, fault := l.storyOf(twice), Fault{Kind: Unsynchronised, Step: step}
		for _, arrow := range step.In {
			if len(fault.Others) < 2 && s.met(l.taken[arrow]) {
				fault.Others = append(fault.Others, arrow.From)
				s.pass(arrow.From, l.flow)
			}
		}
		fault.Moves = func() []Move { return s.moves }
		faults = append(faults, fault)
	}
	return faults, doubled
}

// harmless finds the steps that may well get several tokens: the ends, and the messages that tell of each abort on the way to one.
func (l *level) harmless() map[*plan.Step]bool {
	usual, quiet, harmless := map[*plan.Step]bool{l.Level.Start: true}, map[*plan.Step]bool{}, map[*plan.Step]bool{}
	for _, step := range l.order {
		for _, arrow := range step.Next {
			usual[arrow.To] = usual[arrow.To] || usual[step]
		}
	}
	for _, step := range slices.Backward(l.order) {
		quiet[step] = slices.Contains([]plan.StepKind{plan.EndStep, plan.MessageStep, plan.XorStep}, step.Kind) &&
			!slices.ContainsFunc(arrowsOut(step), func(arrow *plan.Arrow) bool { return !quiet[arrow.To] })
		harmless[step] = step.Kind == plan.EndStep || quiet[step] && !usual[step]
	}
	return harmless
}

func (l *level) deadlocks(doubled condition) (faults []Fault) {
	excused, behind := l.or(l.halts, doubled), map[*plan.Step]condition{} // behind: a join upstream is stuck
	for _, step := range l.order {
		some := never
		for _, arrow := range slices.Backward(step.In) {
			some, behind[step] = l.or(some, l.taken[arrow]), l.or(behind[step], behind[arrow.From])
		}
		stuck := l.without(l.without(some, l.starts[step]), excused)
		first := l.without(stuck, behind[step])
		if behind[step] = l.or(behind[step], stuck); first == never {
			continue
		}
		s := l.storyOf(first)
		fault := Fault{Kind: Deadlock, Step: step, Moves: func() []Move { return l.storyOf(first).whole().moves }}
		for _, arrow := range step.In {
			if !s.met(l.taken[arrow]) {
				fault.Others = append(fault.Others, arrow.From)
			}
		}
		faults = append(faults, fault)
	}
	return faults
}

// unreachable has a fault for the first of each stretch of steps that never start.
func (l *level) unreachable(known []Fault) (faults []Fault) {
	explained, stretch := map[*plan.Step]bool{}, map[*plan.Step]int{} // stretch: a position in faults, from 1
	for _, fault := range known {
		explained[fault.Step] = true
	}
	for _, step := range l.order {
		at := 0
		for _, arrow := range step.In {
			explained[step], at = explained[step] || explained[arrow.From], max(at, stretch[arrow.From])
		}
		switch {
		case l.starts[step] != never || explained[step]:
		case at > 0:
			stretch[step], faults[at-1].Others = at, append(faults[at-1].Others, step)
		default:
			faults = append(faults, Fault{Kind: Unreachable, Step: step})
			stretch[step] = len(faults)
		}
	}
	return faults
}
