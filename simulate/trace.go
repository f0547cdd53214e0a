package simulate

import (
	"maps"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// Trace is a sequence of steps, by the names of transitions and the values of rows, so that it outlives its session
// and edits of the design. It never changes, and any goroutine may use it.
type Trace struct {
	options Options
	visits  []*tracedVisit
}

// tracedVisit is the steps made in one visit of a page.
type tracedVisit struct {
	page  string
	tasks []string // those that had transitions: any other has been added since
	steps []tracedStep
	dead  bool // nothing was enabled after the last
}

// tracedStep has only the rows that tell a firing from the others of its transition.
type tracedStep struct {
	transition   string // empty for an edit
	takes, gives []tracedLot
}

type tracedLot struct {
	place *tracedPlace
	// row is shared with the session; or, when read from a file, holds the values as text.
	row   plan.Row
	count int32
	// unreadable marks a record that could not be read. row then holds only where that is.
	unreadable bool
}

type tracedPlace struct {
	id      string
	columns []string
}

// Len counts the steps.
func (t *Trace) Len() int {
	n := max(len(t.visits)-1, 0)
	for _, v := range t.visits {
		n += len(v.steps)
	}
	return n
}

// Options returns the seed, the choice of rows or events and the parameters with which the trace was made.
func (t *Trace) Options() Options { return recorded(t.options) }

func recorded(o Options) Options {
	picks := slices.Clone(o.Picks)
	for i := range picks {
		picks[i].Numbers = slices.Clone(picks[i].Numbers)
	}
	return Options{Seed: o.Seed, Rows: o.Rows, Picks: picks, Params: maps.Clone(o.Params), Events: slices.Clone(o.Events)}
}

// Trace returns the steps that led to the current marking.
func (s *Session) Trace() *Trace {
	r := s.record(s.at)
	r.visit.dead = s.state.Dead
	return r.trace
}

// WholeTrace returns all the steps of the current branch.
func (s *Session) WholeTrace() *Trace {
	if s.at == s.branch.end() {
		return s.Trace()
	}
	return s.record(s.branch.end()).trace
}

// traceWith returns a trace of some firings of a visit's net. Replaying it runs the processes before that first.
func (s *Session) traceWith(v *visit, firings []cpn.Firing) *Trace {
	r := &traceRecorder{trace: &Trace{options: recorded(s.options), visits: slices.Clip(v.lead)}}
	r.begin(v)
	for _, firing := range firings {
		r.add(firing)
	}
	return r.trace
}

// traceRecorder turns steps into a trace.
type traceRecorder struct {
	trace  *Trace
	visit  *tracedVisit
	from   *visit
	places []*tracedPlace
}

func (s *Session) record(steps int) *traceRecorder {
	r := &traceRecorder{trace: &Trace{options: recorded(s.options)}}
	r.begin(s.visits[0])
	for at := range steps {
		if next := s.branch.step(at); next.begins() {
			r.visit.dead = true
			r.begin(next.visit)
		} else {
			r.add(next.Firing)
		}
	}
	return r
}

func (r *traceRecorder) begin(v *visit) {
	r.from, r.visit, r.places = v, &tracedVisit{page: v.sheet.Process}, nil
	r.trace.visits = append(r.trace.visits, r.visit)
	if v.level() != nil {
		return
	}
	for i, place := range v.sheet.Places {
		r.places = append(r.places, &tracedPlace{place.ID, tracedColumns(v.columns[i])})
	}
	for _, t := range v.sheet.Transitions {
		if t.Task != "" && !slices.Contains(r.visit.tasks, t.Task) {
			r.visit.tasks = append(r.visit.tasks, t.Task)
		}
	}
}

// tracedColumns names every column once. Hidden ones may be all that tells two rows apart.
func tracedColumns(schema plan.Schema) []string {
	taken, names := uniqueNames{}, make([]string, len(schema))
	for i, column := range schema {
		if column.Hidden {
			column.Name = "#" + column.Name
		}
		names[i] = taken.take(column.Name, "#")
	}
	return names
}

func (r *traceRecorder) add(firing cpn.Firing) {
	if r.from.level() != nil {
		r.visit.steps = append(r.visit.steps, r.from.tracedMove(firing))
		return
	}
	var made tracedStep
	if firing.Transition != cpn.Edit {
		made.transition = r.from.sheet.Transitions[firing.Transition].ID
	}
	switch {
	case firing.Transition != cpn.Edit && r.from.sheet.Transitions[firing.Transition].Once:
	case firing.Transition != cpn.Edit && r.from.net().Transitions[firing.Transition].Each != nil, r.from.events() != nil:
		made.takes = r.lots(firing.Takes)
	default:
		made.takes, made.gives = r.lots(firing.Takes), r.lots(firing.Gives)
	}
	r.visit.steps = append(r.visit.steps, made)
}

func (r *traceRecorder) lots(lots []cpn.Lot) []tracedLot {
	traced := make([]tracedLot, len(lots))
	for i, lot := range lots {
		row, abort := r.from.row(lot)
		if abort != nil {
			row = plan.Row{expr.TextValue(abort.Row)}
		}
		traced[i] = tracedLot{r.places[lot.Place], row, lot.Count, abort != nil}
	}
	return traced
}
