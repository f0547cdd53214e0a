package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// Instance is a page with rows in it. Its rules remember their answers, so only one goroutine may use it at a time.
type Instance struct {
	*Page
	Net *cpn.Net
	// Sampled is set when a limit has left records out.
	Sampled bool

	before  *eval.Stores
	colours []*colour     // by place
	loaded  [][]cpn.Token // by place: a store's snapshot, in the store's order
	workers map[*unit]*worker
}

// Start reads the snapshots of the stores. A place in limits gets only some of its store's records.
func (p *Page) Start(ctx context.Context, stores *eval.Stores, limits Limits) (*Instance, error) {
	in := &Instance{
		Page: p, Net: &cpn.Net{Places: len(p.Places)}, before: stores,
		loaded: make([][]cpn.Token, len(p.Places)), workers: map[*unit]*worker{},
	}
	colours := map[plan.Op]*colour{}
	for _, place := range p.Places {
		if colours[place.colour] == nil {
			colours[place.colour] = newColour()
		}
		in.colours = append(in.colours, colours[place.colour])
	}
	if err := in.load(ctx, limits); err != nil {
		return nil, err
	}
	for _, u := range p.units {
		in.workers[u] = newWorker(in, u)
	}
	for _, t := range p.Transitions {
		in.Net.Transitions = append(in.Net.Transitions, in.transition(t))
		if t.Once() {
			in.Net.Places++
			in.Net.Initial = append(in.Net.Initial, cpn.Lot{Place: t.ready, Count: 1})
		}
	}
	return in, nil
}

func (in *Instance) load(ctx context.Context, limits Limits) error {
	snapshots := map[*plan.Scan][]cpn.Token{}
	for _, place := range in.Places {
		if place.scan == nil {
			continue
		}
		tokens, ok := snapshots[place.scan]
		if !ok {
			var err error
			if tokens, err = in.snapshot(ctx, place, in.mostWanted(place.scan, limits)); err != nil {
				return err
			}
			snapshots[place.scan] = tokens
		}
		if c := in.colours[place.ID]; !c.lost {
			chosen, err := limits[place].choose(c, tokens)
			if err != nil {
				return fmt.Errorf("%s: %w", place.scanner.Name(), err)
			}
			tokens, in.Sampled = chosen, in.Sampled || len(chosen) < len(tokens)
		}
		lots := make([]cpn.Lot, len(tokens))
		for i, token := range tokens {
			lots[i] = cpn.Lot{Place: place.ID, Token: token, Count: 1}
		}
		in.loaded[place.ID], in.Net.Initial = tokens, append(in.Net.Initial, merge(lots)...)
	}
	return nil
}

// mostWanted is how many records to read for the places that a scan fills, or 0 for all.
// One more than the largest limit tells whether any are left out.
func (in *Instance) mostWanted(scan *plan.Scan, limits Limits) (most int) {
	for _, place := range in.Places {
		if place.scan != scan {
			continue
		}
		if limits[place].reach() == 0 {
			return 0
		}
		most = max(most, limits[place].reach()+1)
	}
	return most
}

// snapshot reads a place's store. One that cannot be read at all is a single unreadable token.
func (in *Instance) snapshot(ctx context.Context, place *Place, limit int) ([]cpn.Token, error) {
	c := in.colours[place.ID]
	records, err := in.before.Scan(ctx, place.scan, limit)
	if err != nil {
		abort, err := asAbort(eval.Blame(ctx, place.scanner, err))
		c.lost = true
		return []cpn.Token{c.internUnreadable(abort)}, err
	}
	tokens := make([]cpn.Token, len(records))
	c.expect(len(records))
	for i := range records {
		if row, abort := eval.Scanned(place.scanner, place.scan, &records[i], i); abort != nil {
			tokens[i] = c.internUnreadable(abort)
		} else {
			tokens[i] = c.intern(row)
		}
	}
	return tokens, ctx.Err()
}

// asAbort tells an abort, which is a state of the net, from an error, which stops the simulator.
func asAbort(err error) (*plan.Abort, error) {
	if err == nil {
		return nil, nil
	}
	var abort *plan.Abort
	if errors.As(err, &abort) {
		return abort, nil
	}
	return nil, err
}

func (in *Instance) transition(t *Transition) cpn.Transition {
	made := cpn.Transition{Reads: ids(t.Reads), Gives: ids(t.Gives), Inhibits: ids(t.Awaits)}
	for _, earlier := range t.After {
		made.Inhibits = append(made.Inhibits, earlier.ready)
	}
	w := in.workers[t.unit]
	if !t.Once() {
		made.Consumes, made.Each = ids(t.Takes), w.tokenRule(t)
		return made
	}
	made.Consumes, made.TakesAll = []cpn.Place{t.ready}, ids(t.Takes)
	made.Rule = func(ctx context.Context, marking cpn.Contents) ([]*cpn.Binding, error) {
		if marking.Size(t.ready) == 0 {
			return nil, nil
		}
		gives, abort, err := w.takeAll(ctx, marking, t)
		if abort != nil || err != nil {
			return nil, err
		}
		takes := []cpn.Lot{{Place: t.ready, Count: 1}}
		for _, place := range t.Takes {
			takes = slices.AppendSeq(takes, marking.Lots(place.ID))
		}
		return []*cpn.Binding{{Takes: takes, Gives: gives}}, nil
	}
	return made
}

func ids(places []*Place) []cpn.Place {
	found := make([]cpn.Place, len(places))
	for i, place := range places {
		found[i] = place.ID
	}
	return found
}

// Row returns the row that a token stands for, or else why its record cannot be read.
func (in *Instance) Row(lot cpn.Lot) (plan.Row, *plan.Abort) {
	c := in.colours[lot.Place]
	return c.rows[lot.Token], c.unreadable[lot.Token]
}

// Token returns the token that stands for a row in a place.
func (in *Instance) Token(place cpn.Place, row plan.Row) cpn.Token {
	return in.colours[place].intern(row)
}

// rows returns all the rows of a place in an order that does not depend on the order of firing: a
// snapshot's own, and then that of their values. An unreadable record among them is an abort.
func (in *Instance) rows(marking cpn.Contents, place *Place) ([]plan.Row, *plan.Abort) {
	c, rows := in.colours[place.ID], make([]plan.Row, 0, marking.Size(place.ID))
	var left []int32
	if len(in.loaded[place.ID]) > 0 {
		left = make([]int32, len(c.rows))
		for lot := range marking.Lots(place.ID) {
			left[lot.Token] = lot.Count
		}
		for _, token := range in.loaded[place.ID] {
			if left[token] > 0 {
				left[token]--
				rows = append(rows, c.rows[token])
			}
		}
	}
	inOrder := len(rows)
	for lot := range marking.Lots(place.ID) {
		if abort := c.unreadable[lot.Token]; abort != nil {
			return nil, abort
		}
		if left != nil {
			lot.Count = left[lot.Token]
		}
		for range lot.Count {
			rows = append(rows, c.rows[lot.Token])
		}
	}
	sortRows(rows[inOrder:])
	return rows, nil
}
