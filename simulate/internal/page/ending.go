package page

import (
	"context"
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

// Stuck lists what the run would abort on, as far as it shows in this marking. Rows that only wait for a stuck one are left out.
func (in *Instance) Stuck(ctx context.Context, marking cpn.Contents) ([]Stuck, error) {
	var found []Stuck
	told := map[*plan.Abort]bool{}
	for _, place := range in.Places {
		if len(in.colours[place.ID].unreadable) == 0 {
			continue
		}
		for lot := range marking.Lots(place.ID) {
			if _, abort := in.Row(lot); abort != nil && !told[abort] {
				found, told[abort] = append(found, Stuck{abort, lot, place}), true
			}
		}
	}
	for _, u := range in.units {
		own, err := in.workers[u].stuck(ctx, marking)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(own, func(s Stuck) bool { return told[s.Abort] })...)
	}
	return found, nil
}

func (w *worker) stuck(ctx context.Context, marking cpn.Contents) ([]Stuck, error) {
	if !w.isDue(marking) {
		return nil, nil
	}
	if err := w.prepare(ctx, marking); err != nil {
		return nil, err
	}
	if w.abort != nil {
		return []Stuck{{Abort: w.abort}}, nil
	}
	if !slices.ContainsFunc(w.task.Ops(), isAssert) {
		return nil, nil
	}
	var found []Stuck
	for _, s := range w.streams {
		for lot := range marking.Lots(s.place.ID) {
			f, err := w.fateOf(ctx, s, lot.Token)
			if err != nil {
				return nil, err
			}
			if f.abort != nil {
				found = append(found, Stuck{f.abort, lot, s.place})
			}
		}
	}
	return found, nil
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
