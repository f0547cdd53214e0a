package page

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// Stuck is a reason why the process cannot commit.
type Stuck struct {
	*plan.Abort
	// Lot is the rows that stay where they are. Its Count is 0 when the cause is no one row, and then Place is nil.
	Lot   cpn.Lot
	Place *Place
}

// Stuck lists what the run would abort on, as far as it shows in any marking. Rows that only wait for a stuck one are left out.
func (in *Instance) Stuck(ctx context.Context, marking cpn.Contents) ([]Stuck, error) {
	due, err := in.due(ctx, marking)
	if err != nil {
		return nil, err
	}
	for _, w := range due {
		if err := w.meetRows(ctx, marking); err != nil {
			return nil, err
		}
	}
	counts := map[cpn.Place]map[cpn.Token]int32{}
	return slices.Collect(in.stuck(due, func(place cpn.Place, token cpn.Token) int32 {
		if counts[place] == nil {
			counts[place] = map[cpn.Token]int32{}
			for lot := range marking.Lots(place) {
				counts[place][lot.Token] = lot.Count
			}
		}
		return counts[place][token]
	})), nil
}

// StuckNow is Stuck for the marking of a simulator that has been refreshed. Its rules have met every row
// that could move, so only those that they refused need a look.
func (in *Instance) StuckNow(ctx context.Context, marking *cpn.Marking) (iter.Seq[Stuck], error) {
	due, err := in.due(ctx, marking)
	for _, w := range due {
		if err == nil && w.task.IsPlain() && w.mayRefuse() {
			err = w.meetNewRows(ctx, marking)
		}
	}
	return in.stuck(due, marking.Count), err
}

func (w *worker) mayRefuse() bool {
	return w.abort == nil && slices.ContainsFunc(w.task.Ops(), isAssert)
}

// meetNewRows stands in for the rules that a plain output does not have.
func (w *worker) meetNewRows(ctx context.Context, marking *cpn.Marking) error {
	for _, s := range w.streams {
		for ; s.met < marking.Span(s.place.ID); s.met++ {
			if _, err := w.fateOf(ctx, s, s.met); err != nil {
				return err
			}
		}
	}
	return nil
}

// due prepares the workers that have all that they wait for.
func (in *Instance) due(ctx context.Context, marking cpn.Contents) (due []*worker, err error) {
	for _, u := range in.units {
		if w := in.workers[u]; w.isDue(marking) {
			if err := w.prepare(ctx, marking); err != nil {
				return nil, err
			}
			due = append(due, w)
		}
	}
	return due, nil
}

func (w *worker) meetRows(ctx context.Context, marking cpn.Contents) error {
	if !w.mayRefuse() {
		return nil
	}
	for _, s := range w.streams {
		for lot := range marking.Lots(s.place.ID) {
			if _, err := w.fateOf(ctx, s, lot.Token); err != nil {
				return err
			}
		}
	}
	return nil
}

type counter func(cpn.Place, cpn.Token) int32

func (in *Instance) stuck(due []*worker, count counter) iter.Seq[Stuck] {
	return func(yield func(Stuck) bool) {
		if !in.yieldUnreadable(count, yield) {
			return
		}
		for _, w := range due {
			if !w.yieldRefused(count, yield) {
				return
			}
		}
	}
}

// yieldUnreadable tells of each bad record once, though fan-out may have copied it.
func (in *Instance) yieldUnreadable(count counter, yield func(Stuck) bool) bool {
	for i, place := range in.Places {
		c := in.colours[i]
		for _, token := range c.bad {
			n := count(place.ID, token)
			told := func(other *Place) bool { return in.colours[other.ID] == c && count(other.ID, token) > 0 }
			if n > 0 && !slices.ContainsFunc(in.Places[:i], told) && !yield(Stuck{c.unreadable[token], cpn.Lot{Place: place.ID, Token: token, Count: n}, place}) {
				return false
			}
		}
	}
	return true
}

func (w *worker) yieldRefused(count counter, yield func(Stuck) bool) bool {
	if w.abort != nil {
		return w.unread || yield(Stuck{Abort: w.abort})
	}
	for _, s := range w.streams {
		if s.unsorted {
			slices.SortFunc(s.refused, func(a, b refusal) int { return cmp.Compare(a.token, b.token) })
			s.unsorted = false
		}
		for _, r := range s.refused {
			lot := cpn.Lot{Place: s.place.ID, Token: r.token, Count: count(s.place.ID, r.token)}
			if lot.Count > 0 && !yield(Stuck{r.abort, lot, s.place}) {
				return false
			}
		}
	}
	return true
}

func isAssert(op plan.Op) bool {
	_, ok := op.(*plan.Assert)
	return ok
}

// isDue reports whether a task has everything that it reads whole, and has not yet used it up.
func (w *worker) isDue(marking cpn.Contents) bool {
	for i, t := range w.in.Transitions {
		if t.unit == w.unit && t.Sort != Gathers {
			return !w.in.Net.Transitions[i].Inhibited(marking) && (!t.Once() || marking.Size(t.ready) > 0)
		}
	}
	return !w.blocking // a plain output, which has no transition
}

// Commit returns the stores after the writes that are pending in a dead marking with nothing stuck,
// or else the abort that they meet.
func (in *Instance) Commit(ctx context.Context, marking cpn.Contents) (*eval.Stores, *plan.Abort, error) {
	for _, task := range in.Process.Tasks {
		if task.Broken {
			return nil, &plan.Abort{Task: task.ID, Cause: "this task has a fault to mend before rows can pass it"}, nil
		}
	}
	pending := map[*plan.Write][]plan.Row{}
	for _, u := range in.units {
		if abort, err := in.workers[u].collect(ctx, marking, pending); abort != nil || err != nil {
			return nil, abort, err
		}
	}
	after, err := in.before.Commit(ctx, in.Process, pending)
	abort, err := asAbort(err)
	return after, abort, err
}

// collect adds the rows of the task's writes to pending. A plain output shapes its rows only now.
func (w *worker) collect(ctx context.Context, marking cpn.Contents, pending map[*plan.Write][]plan.Row) (*plan.Abort, error) {
	if !w.task.IsPlain() {
		for i, write := range w.task.Writes {
			pending[write], _ = w.in.rows(marking, w.outlets[len(w.task.Exits)+i].places[0])
		}
		return nil, nil
	}
	abort, err := w.compute(ctx, marking, w.leaves, w.task.Ops())
	pending[w.task.Writes[0]] = w.circuit.Rows(w.task.Writes[0].In)
	return abort, err
}
