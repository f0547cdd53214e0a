package statespace

import (
	"context"
	"encoding/binary"
	"math"

	"millrace/simulate/internal/cpn"
)

// expander works out what follows a marking. Many may run at once on the memos, which they only read, and give up on a
// marking that needs more. The one that learns runs alone, so rules are called in the same order however many there are.
type expander struct {
	*search
	marking
	learning bool
	ctx      context.Context // for the rules, during one call of the package
	room     int64           // in bytes, for the successors of one call of expand
	failed   bool
	err      error

	key        []byte
	moves      []*move
	stubborn   closure
	fired      []bool
	mostTokens int

	recent        [1 << 13]int32 // arcs, by hash
	twins, sifted []int32
	siftedHashes  []uint32
}

func (s *search) newExpander(ctx context.Context, learning bool) *expander {
	return &expander{
		search: s, marking: marking{&s.places, make([]int32, len(s.around))}, learning: learning, ctx: ctx, room: math.MaxInt64,
		stubborn: closure{has: make([]bool, len(s.transitions))}, fired: make([]bool, len(s.transitions)),
	}
}

func (e *expander) load(id ID) {
	e.failed = false
	e.marking.places.unpack(e.store.at(id), e.numbers)
}

// mayLearn is called on a miss in a memo.
func (e *expander) mayLearn() bool {
	e.failed = e.failed || !e.learning
	return !e.failed && e.check(e.ctx.Err())
}

func (e *expander) check(err error) bool {
	if err != nil {
		e.failed, e.err = true, err
	}
	return err == nil
}

func (e *expander) keyOf(places []cpn.Place) []byte {
	e.key = e.key[:0]
	for _, p := range places {
		e.key = binary.LittleEndian.AppendUint32(e.key, uint32(e.numbers[p]))
	}
	return e.key
}

// barred reports whether the arcs alone keep a transition from firing.
func (e *expander) barred(t *transition) bool {
	for _, p := range t.needs {
		if e.isEmpty(p) {
			return true
		}
	}
	for _, p := range t.Inhibits {
		if !e.isEmpty(p) {
			return true
		}
	}
	return false
}

// listAll sets moves to everything that is enabled.
func (e *expander) listAll() {
	e.moves = e.moves[:0]
	for _, t := range e.transitions {
		if !e.barred(t) {
			e.moves = append(e.moves, e.offers(t)...)
		}
	}
}

// offers returns the moves of a transition that is not barred.
func (e *expander) offers(t *transition) (moves []*move) {
	single := len(t.looks) == 1
	if !single {
		moves = t.byKey[string(e.keyOf(t.looks))]
	} else if n := e.numbers[t.looks[0]]; int(n) < len(t.byNumber) {
		moves = t.byNumber[n]
	}
	if moves != nil || !e.mayLearn() {
		return moves
	}
	if moves = e.ask(t); e.failed {
		return nil
	}
	if single {
		n := e.numbers[t.looks[0]]
		t.byNumber = reach(t.byNumber, n)
		t.byNumber[n] = moves
	} else {
		t.byKey[string(e.keyOf(t.looks))] = moves
	}
	e.memoBytes += entryBytes + 8*int64(len(moves))
	return moves
}

func (e *expander) ask(t *transition) []*move {
	moves := []*move{}
	if t.Each != nil {
		for lot := range e.Lots(t.Consumes[0]) {
			if m := e.offer(t, lot.Token); m != nil {
				moves = append(moves, m)
			}
		}
		return moves
	}
	bindings, err := t.Rule(e.ctx, &e.marking)
	if !e.check(err) {
		return nil
	}
	for _, binding := range bindings {
		m, err := e.newMove(t, binding)
		if !e.check(err) {
			return nil
		}
		moves = append(moves, m)
	}
	return moves
}

// offer returns the move, or nil, of a TokenRule that is not barred for a token that is there.
func (e *expander) offer(t *transition, token cpn.Token) *move {
	e.key = binary.LittleEndian.AppendUint32(e.keyOf(t.whole), uint32(token))
	m, ok := t.byToken[string(e.key)]
	if ok || !e.mayLearn() {
		return m
	}
	binding, err := t.Each(e.ctx, &e.marking, token)
	if err == nil && binding != nil {
		m, err = e.newMove(t, binding)
	}
	if e.check(err) {
		t.byToken[string(e.key)] = m
		e.memoBytes += entryBytes / 2
	}
	return m
}
