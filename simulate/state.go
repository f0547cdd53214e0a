package simulate

import (
	"context"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/simulate/internal/cpn"
)

// State is where a session stands. It shares nothing with the session, so other goroutines may read it.
type State struct {
	Page    int // the current process, as a position in Pages
	Firings int // in all processes so far
	// Committed is set when the current process has ended with no row stuck, and Finished when it was also the last.
	Committed, Finished bool
	Sampled             bool // Options.Rows has left rows out

	Tokens      []int      // by place of the page
	StuckTokens []int      // by place: how many of them can never move
	Transitions []Activity // by transition of the page
	Stuck       []Stuck    // the first 20 causes
	Last        *Binding   // the last firing of this process, if any
}

// Activity is how a transition stands.
type Activity struct {
	Bindings int  // it is enabled when it has any; equal rows are one binding
	Fired    int  // so far
	Waits    bool // for the rows upstream of it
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
	Transition  int
	Takes       int    // rows
	Gives       int    // rows, not counting the copies that fan-out makes
	Row, Result string // the row taken and the row given, when there is just one
	// Change is the columns in which Result differs from Row.
	Change string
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
	stuck := v.stuck
	if err == nil && !v.Dead() {
		stuck, err = v.Stuck(ctx, v.Marking())
	}
	s.state = State{
		Page: len(s.visits) - 1, Firings: s.firings(), Committed: v.after != nil, Finished: v.after != nil && !s.canGoOn(),
		Sampled: slices.ContainsFunc(s.visits, func(v *visit) bool { return v.Sampled }), StuckTokens: make([]int, len(v.Places)),
	}
	for _, place := range v.Places {
		s.state.Tokens = append(s.state.Tokens, v.Marking().Size(place.ID))
	}
	for i := range v.Transitions {
		s.state.Transitions = append(s.state.Transitions, Activity{v.Enabled(i), v.Fired(i), v.Net.Transitions[i].Inhibited(v.Marking())})
	}
	for i, one := range stuck {
		if one.Place != nil {
			s.state.StuckTokens[one.Place.ID] += int(one.Lot.Count)
		}
		if i < stuckListed {
			task, _ := s.plan.Task(one.Task)
			s.state.Stuck = append(s.state.Stuck, Stuck{one.Task, task.Name(), one.Cause, one.Row, one.Error()})
		}
	}
	if trace := v.Trace(); len(trace) > 0 {
		last := v.describe(trace[len(trace)-1])
		s.state.Last = &last
	}
	return err
}

// Bindings lists the first enabled bindings of a transition of the current page.
func (s *Session) Bindings(transition, limit int) []Binding {
	v := s.current()
	if transition < 0 || transition >= len(v.Transitions) {
		return nil
	}
	bindings := make([]Binding, min(max(limit, 0), v.Enabled(transition)))
	for i := range bindings {
		bindings[i] = v.describe(v.Binding(transition, i))
	}
	return bindings
}

func (v *visit) describe(firing cpn.Firing) Binding {
	b := Binding{Transition: firing.Transition}
	var taken, given cpn.Lot
	for _, lot := range firing.Takes {
		if int(lot.Place) < len(v.Places) {
			b.Takes, taken = b.Takes+int(lot.Count), lot
		}
	}
	for _, lot := range firing.Gives {
		if !v.Places[lot.Place].Copy {
			b.Gives, given = b.Gives+int(lot.Count), lot
		}
	}
	if b.Takes == 1 {
		b.Row = v.text(taken)
	}
	if b.Gives == 1 {
		b.Result = v.text(given)
	}
	if b.Row != "" && b.Result != "" {
		b.Change = v.change(taken, given)
	}
	return b
}

const longestRow = 400

func (v *visit) text(lot cpn.Lot) string {
	row, abort := v.Row(lot)
	if abort != nil {
		return ""
	}
	return words.Clip(v.Places[lot.Place].Schema.Describe(row), longestRow)
}

func (v *visit) change(taken, given cpn.Lot) string {
	before, _ := v.Row(taken)
	after, _ := v.Row(given)
	from, to := v.Places[taken.Place].Schema, v.Places[given.Place].Schema
	changed := slices.DeleteFunc(to.Visible(), func(i int) bool {
		j := from.Index(to[i].Name)
		return j >= 0 && before[j] == after[i]
	})
	return words.Clip(to.Pick(changed).Describe(plan.Pick(after, changed)), longestRow)
}
