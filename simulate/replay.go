package simulate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/simulate/internal/cpn"
)

// Replay is how far a trace held.
type Replay struct {
	Done    int `json:"done"`    // the steps of the trace that were passed
	Of      int `json:"of"`      // all its steps
	Added   int `json:"added"`   // the firings of tasks that are new since
	Skipped int `json:"skipped"` // the steps, among Done, of tasks that are gone
	// Stopped says why the step after Done does not hold. It is empty when all did.
	Stopped string `json:"stopped,omitempty"`
}

func (r Replay) String() string {
	text := "The trace of " + words.Count(r.Of, "step") + " was replayed."
	if r.Stopped != "" {
		text = fmt.Sprintf("The trace stopped at step %s of %s. %s", words.Number(int64(min(r.Done+1, r.Of))), words.Number(int64(r.Of)), r.Stopped)
	}
	if r.Added > 0 {
		text += " New tasks added " + words.Count(r.Added, "firing") + "."
	}
	if r.Skipped > 0 {
		text += " Tasks that are gone took " + words.Count(r.Skipped, "step") + " with them."
	}
	return text
}

// Replay goes back to the first marking and makes the steps of a trace, as far as they hold. Rows are matched on the
// columns that they still have, new tasks fire when a row needs them to, and the steps of tasks that are gone are left out.
// Breakpoints do not stop it. The session should have been opened with the trace's Options.
func (s *Session) Replay(ctx context.Context, trace *Trace) (Replay, error) {
	r := &replayer{Session: s, result: Replay{Of: trace.Len()}}
	err := s.jump(ctx, 0)
	for i := 0; i < len(trace.visits) && err == nil && r.result.Stopped == ""; i++ {
		r.result.Stopped, err = r.replayVisit(ctx, trace.visits[i], i == 0)
	}
	return r.result, s.observe(ctx, err)
}

// replayer replays one visit at a time. Its methods return why the trace stops, or "".
type replayer struct {
	*Session
	result Replay

	transitions map[string]int
	added       []int // the transitions of new tasks
	finders     map[*tracedPlace]*tokenFinder
}

func (r *replayer) replayVisit(ctx context.Context, traced *tracedVisit, first bool) (string, error) {
	if why, err := r.enter(ctx, traced.page, first); why != "" || err != nil {
		return why, err
	}
	if !first {
		r.result.Done++
	}
	if r.current().isDirected() && traced.dead && len(traced.tasks)+len(traced.steps) == 0 {
		return "", r.run(ctx, r.current().Dead, false) // in any order
	}
	r.transitions, r.added, r.finders = map[string]int{}, nil, map[*tracedPlace]*tokenFinder{}
	for i, t := range r.current().sheet.Transitions {
		r.transitions[t.ID] = i
		if t.Task != "" && r.current().process() != nil && !slices.Contains(traced.tasks, t.Task) {
			r.added = append(r.added, i)
		}
	}
	for i := range traced.steps {
		if why, err := r.replayStep(ctx, &traced.steps[i]); why != "" || err != nil {
			return why, err
		}
		r.result.Done++
		if err := r.pulse(ctx, r.result.Done); err != nil {
			return "", err
		}
	}
	for traced.dead {
		if err := r.settle(ctx); err != nil || !r.fireAdded(nil) {
			return "", err
		}
	}
	return "", nil
}

// enter begins the visit of a page, running any process that is new before it.
func (r *replayer) enter(ctx context.Context, process string, first bool) (string, error) {
	page := slices.IndexFunc(r.sheets, func(p Page) bool { return p.Process == process })
	switch {
	case page < 0 && process == "":
		return "It was made on a PNML net.", nil
	case page < 0 && strings.HasPrefix(process, controlPrefix):
		return "It was made on a control flow that is no longer there.", nil
	case page < 0 && process == plan.EventsPrefix:
		return "It was made on sample events.", nil
	case page < 0:
		return "There is no process " + process + ".", nil
	case r.current().isDirected() && !first:
		return r.enterDrawn(ctx, page)
	case !r.current().isDirected() && page < r.current().page:
		return r.sheets[page].Name + " now runs earlier.", nil
	}
	if !first {
		if err := r.settle(ctx); err != nil || !r.canGoOn() {
			return r.current().sheet.Name + " has not committed by then.", err
		}
		if err := r.goOn(ctx); err != nil {
			return "", err
		}
	}
	before := r.firings
	err := r.run(ctx, func() bool { return r.current().page == page }, false)
	if !first { // a trace may begin at a later process
		r.result.Added += r.firings - before
	}
	if r.current().page != page {
		return r.current().sheet.Name + " runs before " + r.sheets[page].Name + ", and does not commit.", err
	}
	return "", err
}

func (r *replayer) replayStep(ctx context.Context, traced *tracedStep) (string, error) {
	if r.current().level() != nil {
		return r.replayMove(ctx, traced.transition)
	}
	transition, known := r.transitions[traced.transition]
	if !known && traced.transition != "" {
		return r.gone(traced.transition), nil
	}
	for {
		if err := r.settle(ctx); err != nil {
			return "", err
		}
		var firing cpn.Firing
		var why string
		if known {
			firing = cpn.Firing{Transition: transition, Binding: r.binding(transition, traced)}
		} else {
			firing, why = r.edited(traced)
		}
		switch {
		case firing.Binding != nil:
			r.fire(firing)
			return "", nil
		case r.fireAdded(traced):
		case known:
			return r.whyStopped(ctx, transition, traced)
		default:
			return why, nil
		}
	}
}

// gone skips the step of a task that is no longer there. A task that has lost an exit, or a PNML transition, stops the trace.
func (r *replayer) gone(id string) string {
	sheet := r.current().sheet
	task, _, _ := strings.Cut(strings.ReplaceAll(id, "#", "."), ".")
	if sheet.Process == "" || r.current().events() != nil || slices.ContainsFunc(sheet.Transitions, func(t Transition) bool { return t.Task == task }) {
		return "There is no transition " + id + "."
	}
	if found, _ := r.plan.Task(task); found != nil && found.Broken {
		return found.Name() + " has a fault, or follows a task that has one."
	}
	r.result.Skipped++
	return ""
}

// binding returns the enabled binding that a step stands for, or nil.
func (r *replayer) binding(transition int, traced *tracedStep) *cpn.Binding {
	v := r.current()
	switch t := &v.net().Transitions[transition]; {
	case v.Enabled(transition) == 0:
		return nil
	case v.sheet.Transitions[transition].Once:
		return v.Binding(transition, 0).Binding
	case t.Each != nil && len(traced.takes) == 1:
		token, _ := r.finder(traced.takes[0].place, t.Consumes[0]).find(traced.takes[0], func(token cpn.Token) bool { return v.BindingOf(transition, token) != nil })
		if token < 0 {
			return nil
		}
		return v.BindingOf(transition, token)
	}
	takes, gives := r.exactly(traced.takes), r.exactly(traced.gives)
	for n := range v.Enabled(transition) {
		if b := v.Binding(transition, n).Binding; sameLots(b.Takes, takes) && (v.events() != nil || sameLots(b.Gives, gives)) {
			return b
		}
	}
	return nil
}

func sameLots(a, b []cpn.Lot) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(lot cpn.Lot) bool { return !slices.Contains(b, lot) })
}

// exactly returns the lots that traced ones stand for. One that cannot be made is left zero.
func (r *replayer) exactly(traced []tracedLot) []cpn.Lot {
	lots := make([]cpn.Lot, len(traced))
	for i, lot := range traced {
		if f := r.finderByName(lot.place); f != nil {
			if token, err := f.make(lot, nil); err == nil {
				lots[i] = cpn.Lot{Place: f.place, Token: token, Count: lot.count}
			}
		}
	}
	return lots
}

// edited makes an edit again, or says why it cannot be.
func (r *replayer) edited(traced *tracedStep) (cpn.Firing, string) {
	v, change := r.current(), &cpn.Binding{}
	first := slices.Concat(traced.takes, traced.gives)[0]
	f := r.finderByName(first.place)
	if f == nil {
		return cpn.Firing{}, "A token was edited in " + first.place.id + ", and there is no such place."
	}
	if err := v.mayEdit(v.Marking(), f.place); err != nil {
		return cpn.Firing{}, "A token cannot be edited: " + err.Error() + "."
	}
	var base *cpn.Lot
	for _, lot := range traced.takes {
		token, ok := f.find(lot, f.holds)
		if !ok {
			return cpn.Firing{}, v.sheet.Places[f.place].Name + " does not hold the token that was edited (" + lot.text() + ")."
		}
		base = &cpn.Lot{Place: f.place, Token: token, Count: 1}
		change.Takes = []cpn.Lot{*base}
	}
	for _, lot := range traced.gives {
		token, err := r.finder(lot.place, f.place).make(lot, base)
		if err != nil {
			return cpn.Firing{}, "A token no longer fits " + v.sheet.Places[f.place].Name + ": " + err.Error() + "."
		}
		change.Gives = []cpn.Lot{{Place: f.place, Token: token, Count: 1}}
	}
	return cpn.Firing{Transition: cpn.Edit, Binding: change}, ""
}

// fireAdded fires a transition of a new task, with the row that a step wants if it has that. It reports whether any could fire.
func (r *replayer) fireAdded(wanted *tracedStep) bool {
	v := r.current()
	var firing cpn.Firing
	for _, transition := range r.added {
		if v.Enabled(transition) == 0 {
			continue
		}
		firing = v.Binding(transition, 0)
		if wanted == nil || v.sheet.Transitions[transition].Once {
			continue
		}
		if b := r.binding(transition, wanted); b != nil {
			firing.Binding = b
			break
		}
	}
	if firing.Binding != nil {
		r.fire(firing)
		r.result.Added++
	}
	return firing.Binding != nil
}

func (r *replayer) whyStopped(ctx context.Context, transition int, traced *tracedStep) (string, error) {
	v := r.current()
	t, rule := &v.sheet.Transitions[transition], &v.net().Transitions[transition]
	if rule.Each != nil && len(traced.takes) == 1 && !rule.Inhibited(v.Marking()) {
		f := r.finder(traced.takes[0].place, rule.Consumes[0])
		token, ok := f.find(traced.takes[0], f.holds)
		if !ok {
			return fmt.Sprintf("The row that %s took is not in %s (%s).", t.title(), v.sheet.Places[f.place].Name, traced.takes[0].text()), nil
		}
		return r.otherFate(ctx, t, cpn.Lot{Place: f.place, Token: token})
	}
	if m := v.events(); m != nil && len(traced.takes) == 1 {
		if why := m.whyNotWith(v, transition, traced.takes[0]); why != "" {
			return why, nil
		}
	}
	why, err := r.WhyNot(ctx, transition)
	return cmp.Or(why, t.title()+" is enabled, but not with those tokens."), err
}

// otherFate says what now becomes of a row that a transition once took.
func (r *replayer) otherFate(ctx context.Context, t *Transition, lot cpn.Lot) (string, error) {
	v := r.current()
	for i := range v.sheet.Transitions {
		if other := &v.sheet.Transitions[i]; slices.Contains(other.Takes, int(lot.Place)) && v.BindingOf(i, lot.Token) != nil {
			return fmt.Sprintf("The row that %s took now goes to %s (%s).", t.title(), other.title(), v.text(lot)), nil
		}
	}
	stuck, err := r.stuck(ctx)
	for one := range stuck {
		if one.Lot.Place == lot.Place && one.Lot.Token == lot.Token || one.Lot.Count == 0 && one.Task == t.Task {
			return "A run would now abort there: " + one.Error() + ".", err
		}
	}
	return fmt.Sprintf("%s no longer takes the row (%s).", t.title(), v.text(lot)), err
}
