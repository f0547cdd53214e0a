package simulate

import (
	"context"
	"iter"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/simulate/internal/cpn"
	"millrace/simulate/internal/page"
)

// State is where a session stands. It shares nothing with the session, so other goroutines may read it.
type State struct {
	Page    int // the current process, as a position in Pages
	Firings int // in all processes so far
	// Step is the position on the timeline's current Branch, which has Steps steps and is one of Branches.
	Step, Steps      int
	Branch, Branches int
	Dead             bool // no transition of the page is enabled
	// Committed is set when the current process has ended with no row stuck, and Finished when it was also the last.
	Committed, Finished bool
	Sampled             bool // Options.Rows or Picks has left rows out
	GoesOn              bool // this visit is over, and the page Next follows
	Next                int
	Control             *ControlState // nil unless a control flow is drawn, or events are simulated

	Tokens      []int      // by place of the page
	StuckTokens []int      // by place: how many of them can never move
	Transitions []Activity // by transition of the page
	Stuck       []Stuck    // the first 20 causes
	Last        *Binding   // the last firing of this process, if any
	Hit         *Hit       // the breakpoint that it meets, if any
}

// Activity is how a transition stands.
type Activity struct {
	Bindings int // it is enabled when it has any; equal rows are one binding
	Fired    int // so far
}

// Stuck is something on which a run would abort, in the run's words.
type Stuck struct {
	Task    string `json:"task"`
	Name    string `json:"-"` // the task's label
	Cause   string `json:"cause"`
	Row     string `json:"row,omitempty"`
	Message string `json:"message"` // the task, the cause and the row together
}

// Binding is one way to fire a transition.
type Binding struct {
	Transition int
	Takes      int    // rows
	Gives      int    // rows, not counting the copies that fan-out makes
	Row        string // the row taken, when there is just one
	// Change is the columns in which the one row given differs from Row.
	Change string
	// Variables is the assignment in a PNML net, as in "x = a, y = b".
	Variables string
	// Aborts is set when a step of the control flow aborts. Variables says what any step does.
	Aborts bool
}

const stuckListed = 20

// State returns where the last move left the session.
func (s *Session) State() State { return s.state }

// observe ends a move, which may have failed, by taking down the state.
func (s *Session) observe(ctx context.Context, err error) error {
	if len(s.visits) == 0 {
		return err
	}
	if err == nil {
		err = s.settle(ctx)
	}
	v := s.current()
	s.state = State{
		Page: v.page, Firings: s.firings, Step: s.at, Steps: s.branch.end(), Branch: s.branch.number, Branches: len(s.branches),
		Dead: err == nil && v.Dead(), Committed: v.after != nil, Finished: v.after != nil && !s.canGoOn(),
		Sampled: slices.ContainsFunc(s.visits, (*visit).sampled), StuckTokens: make([]int, len(v.sheet.Places)),
	}
	s.state.Next, s.state.GoesOn = s.system.next(v)
	s.state.Control = s.controlState(v)
	for place := range v.sheet.Places {
		s.state.Tokens = append(s.state.Tokens, v.Marking().Size(cpn.Place(place)))
	}
	for i := range v.sheet.Transitions {
		s.state.Transitions = append(s.state.Transitions, Activity{v.Enabled(i), v.Fired(i)})
	}
	if trace := v.Trace(); len(trace) > 0 && trace[len(trace)-1].Transition != cpn.Edit {
		s.state.Last = new(v.describe(trace[len(trace)-1]))
	}
	s.state.Hit = s.hit()
	if err != nil {
		return err
	}
	if v.events() != nil && s.state.Finished {
		s.state.Stuck = v.eventEntry().failed()
	}
	stuck, err := s.stuck(ctx)
	for one := range stuck {
		if one.Lot.Count > 0 {
			s.state.StuckTokens[one.Lot.Place] += int(one.Lot.Count)
		}
		if len(s.state.Stuck) < stuckListed {
			if worded := s.word(one); v.level() == nil || !slices.Contains(s.state.Stuck, worded) {
				s.state.Stuck = append(s.state.Stuck, worded)
			}
		}
	}
	return err
}

func (s *Session) word(stuck page.Stuck) Stuck {
	if task, _ := s.plan.Task(stuck.Task); task != nil {
		return Stuck{stuck.Task, task.Name(), stuck.Cause, stuck.Row, stuck.Error()}
	}
	name := stuck.Task
	for _, t := range s.current().sheet.Transitions {
		if t.Task == stuck.Task {
			name = t.Name
		}
	}
	return Stuck{stuck.Task, name, stuck.Cause, stuck.Row, "step " + name + ": " + stuck.Cause}
}

// stuck lists what a run would abort on, as far as it shows in the current marking.
func (s *Session) stuck(ctx context.Context) (iter.Seq[page.Stuck], error) {
	v := s.current()
	if v.abort != nil {
		return slices.Values([]page.Stuck{{Abort: v.abort}}), nil
	}
	return v.faults(ctx, v.Marking())
}

// Bindings lists the first enabled bindings of a transition of the current page.
func (s *Session) Bindings(transition, limit int) []Binding {
	v := s.current()
	if transition < 0 || transition >= len(v.sheet.Transitions) {
		return nil
	}
	bindings := make([]Binding, min(max(limit, 0), v.Enabled(transition)))
	for i := range bindings {
		bindings[i] = v.describe(v.Binding(transition, i))
	}
	return bindings
}

func (v *visit) describe(firing cpn.Firing) Binding {
	b := Binding{Transition: firing.Transition, Variables: v.variables(firing)}
	if m := v.level(); m != nil {
		b.Aborts = m.acts[firing.Binding].aborts
	}
	var taken, given cpn.Lot
	for _, lot := range firing.Takes {
		if int(lot.Place) < len(v.sheet.Places) {
			b.Takes, taken = b.Takes+int(lot.Count), lot
		}
	}
	for _, lot := range firing.Gives {
		if int(lot.Place) < len(v.sheet.Places) && !v.sheet.Places[lot.Place].copy {
			b.Gives, given = b.Gives+int(lot.Count), lot
		}
	}
	if b.Takes == 1 {
		b.Row = v.text(taken)
	}
	if b.Row != "" && b.Gives == 1 {
		b.Change = v.change(taken, given)
	}
	return b
}

const longestRow = 400

func (v *visit) text(lot cpn.Lot) string {
	row, abort := v.row(lot)
	if abort != nil {
		return ""
	}
	return words.Clip(v.schema(lot.Place).Describe(row), longestRow)
}

func (v *visit) change(taken, given cpn.Lot) string {
	before, _ := v.row(taken)
	after, _ := v.row(given)
	if before == nil || after == nil {
		return ""
	}
	from, to := v.schema(taken.Place), v.schema(given.Place)
	changed := slices.DeleteFunc(to.Visible(), func(i int) bool {
		j := from.Index(to[i].Name)
		return j >= 0 && before[j] == after[i]
	})
	return words.Clip(to.Pick(changed).Describe(plan.Pick(after, changed)), longestRow)
}
