package page

import (
	"context"
	"slices"

	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// worker answers for the transitions of one task, by running the task's own operators.
type worker struct {
	*unit
	in      *Instance
	circuit *eval.Circuit

	// whole are the leaves that are read whole. What follows holds while their places keep these stamps.
	whole    []plan.Op
	wholeIDs []cpn.Place
	stamps   []uint64
	held     [][]cpn.Lot // or come back to these tokens, as after a step back and forward
	prepared bool
	abort    *plan.Abort
	unread   bool      // the abort is that of an unreadable record, which is reported where it lies
	gives    []cpn.Lot // of a blocking task
	streams  []*stream
}

// stream is a leaf that is consumed a row at a time, with the fate of each token that it has seen.
type stream struct {
	leaf  plan.Op
	place *Place
	fates []*fate
	spare []fate
	// refused are the readable tokens whose fate is an abort.
	refused  []refusal
	unsorted bool
	met      cpn.Token // of a plain output: every token below it has a fate
}

type refusal struct {
	token cpn.Token
	abort *plan.Abort
}

// fate is what a task does with one row: it aborts, or fires one of its transitions.
type fate struct {
	cpn.Binding
	outlet int
	abort  *plan.Abort
	lots   [2]cpn.Lot // room for the usual binding, which takes one row and gives one
}

const discarded = -1

func newWorker(in *Instance, u *unit) *worker {
	w := &worker{unit: u, in: in, circuit: eval.NewCircuit(u.task, in.before.World())}
	for _, leaf := range u.leaves {
		if place := u.places[leaf]; u.streamed[leaf] && !u.blocking {
			w.streams = append(w.streams, &stream{leaf: leaf, place: place})
		} else {
			w.whole, w.wholeIDs = append(w.whole, leaf), append(w.wholeIDs, place.ID)
		}
	}
	w.stamps, w.held = make([]uint64, len(w.whole)), make([][]cpn.Lot, len(w.whole))
	return w
}

// prepare computes all that depends only on what is read whole, unless that has stayed the same.
func (w *worker) prepare(ctx context.Context, marking cpn.Contents) (err error) {
	for i, place := range w.wholeIDs {
		if stamp := marking.Stamp(place); stamp != w.stamps[i] || !w.prepared {
			w.stamps[i] = stamp
			if !holds(marking, place, w.held[i]) {
				w.held[i], w.prepared = slices.AppendSeq(w.held[i][:0], marking.Lots(place)), false
			}
		}
	}
	if w.prepared {
		return nil
	}
	for _, s := range w.streams {
		s.fates, s.refused, s.met = nil, nil, 0
	}
	ops := w.fixed
	if w.blocking {
		ops = w.task.Ops()
	}
	if w.abort, err = w.compute(ctx, marking, w.whole, ops); err != nil {
		return err
	}
	w.prepared, w.gives = true, nil
	if w.blocking && w.abort == nil {
		for _, o := range w.outlets {
			w.gives = w.appendLots(w.gives, o, nil)
		}
	}
	return nil
}

func holds(marking cpn.Contents, place cpn.Place, lots []cpn.Lot) bool {
	for lot := range marking.Lots(place) {
		if len(lots) == 0 || lots[0] != lot {
			return false
		}
		lots = lots[1:]
	}
	return len(lots) == 0
}

// compute feeds leaves all the rows of their places, and evaluates ops.
func (w *worker) compute(ctx context.Context, marking cpn.Contents, leaves, ops []plan.Op) (*plan.Abort, error) {
	for _, leaf := range leaves {
		rows, abort := w.in.rows(marking, w.places[leaf])
		if w.unread = abort != nil; w.unread {
			return abort, nil
		}
		w.circuit.Feed(leaf, rows)
	}
	return asAbort(w.circuit.Compute(ctx, ops...))
}

// appendLots adds the rows of an outlet. from is the one row that they were briefly computed from, or nil.
func (w *worker) appendLots(lots []cpn.Lot, o outlet, from []plan.Row) []cpn.Lot {
	if len(o.places) == 0 {
		return lots
	}
	return w.in.colours[o.places[0].ID].appendLots(lots, w.circuit.Rows(o.op), from, o.places)
}

// takeAll returns what a transition that fires once would give.
func (w *worker) takeAll(ctx context.Context, marking cpn.Contents, t *Transition) ([]cpn.Lot, *plan.Abort, error) {
	if t.Sort == Gathers {
		lots := slices.Collect(marking.Lots(t.Takes[0].ID))
		for i := range lots {
			lots[i].Place = t.Gives[0].ID
		}
		return lots, nil, nil
	}
	err := w.prepare(ctx, marking)
	return w.gives, w.abort, err
}

func (w *worker) tokenRule(t *Transition) cpn.TokenRule {
	s := w.streams[slices.IndexFunc(w.streams, func(s *stream) bool { return s.place == t.Takes[0] })]
	outlet := t.outlet
	if t.Sort == Discards {
		outlet = discarded
	}
	return func(ctx context.Context, marking cpn.Contents, token cpn.Token) (*cpn.Binding, error) {
		if err := w.prepare(ctx, marking); err != nil || w.abort != nil {
			return nil, err
		}
		f, err := w.fateOf(ctx, s, token)
		if err != nil || f.abort != nil || f.outlet != outlet {
			return nil, err
		}
		return &f.Binding, nil
	}
}

// newFate allocates in batches, which spares the garbage collector a million small objects.
func (s *stream) newFate() *fate {
	if len(s.spare) == 0 {
		s.spare = make([]fate, min(len(s.fates), 256))
	}
	f := &s.spare[0]
	s.spare = s.spare[1:]
	return f
}

// fateOf needs the worker prepared.
func (w *worker) fateOf(ctx context.Context, s *stream, token cpn.Token) (*fate, error) {
	if s.fates = cpn.Reach(s.fates, int(token)); s.fates[token] != nil {
		return s.fates[token], nil
	}
	c := w.in.colours[s.place.ID]
	f := s.newFate()
	f.outlet, f.abort = discarded, c.unreadable[token]
	if f.abort == nil {
		for _, other := range w.streams {
			if other != s {
				w.circuit.Feed(other.leaf, nil)
			}
		}
		w.circuit.Feed(s.leaf, c.rows[token:token+1:token+1])
		var err error
		if f.abort, err = asAbort(w.circuit.ComputeBriefly(ctx, w.perRow...)); err != nil {
			return nil, err
		}
		if f.abort != nil {
			s.unsorted = s.unsorted || len(s.refused) > 0 && s.refused[len(s.refused)-1].token > token
			s.refused = append(s.refused, refusal{token, f.abort})
		}
	}
	if f.abort == nil {
		f.lots[0] = cpn.Lot{Place: s.place.ID, Token: token, Count: 1}
		f.Takes, f.Gives = f.lots[:1:1], f.lots[1:1]
		for i, o := range w.outlets {
			if len(w.circuit.Rows(o.op)) == 0 {
				continue
			}
			if f.outlet == discarded {
				f.outlet = i
			}
			f.Gives = w.appendLots(f.Gives, o, c.rows[token:token+1])
		}
	}
	s.fates[token] = f
	return f, nil
}
