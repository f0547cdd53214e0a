package statespace

import (
	"errors"
	"math"
	"slices"
)

// successors is what follows some consecutive markings.
type successors struct {
	counts  []int32 // of arcs, by marking; or unknown
	words   int
	packed  []uint64 // by arc, as are the next two
	hashes  []uint32
	targets []ID     // if the store did not have it, None or repeated
	absent  []uint32 // the hashes of those that are None
	reduced bool
}

// repeated is the target of an arc that leads to the same new marking as an earlier one.
const repeated ID = math.MaxInt32

// unknown marks a marking that needs something which the memos lack, or more room than is left.
const unknown = -1

// errNoRoom is the fault of a marking whose successors would take more than the expander's room.
var errNoRoom = errors.New("the successors do not fit in memory")

// arcBytes is what successors need for so many arcs.
func arcBytes(arcs, words int) int64 { return int64(arcs) * int64(8*words+12) }

func (out *successors) at(arc int) []uint64 { return out.packed[arc*out.words:][:out.words] }

func (out *successors) truncate(arcs int) {
	out.packed, out.hashes = out.packed[:arcs*out.words], out.hashes[:arcs]
}

func (out *successors) widen(words int) {
	if words > out.words {
		out.packed, out.words = widened(out.packed, out.words, words), words
	}
}

// expand fills out for the markings from first up to end. It leaves the moves of the last one in e.moves.
func (e *expander) expand(first, end ID, out *successors) {
	out.truncate(0)
	out.counts, out.words, out.reduced = out.counts[:0], e.store.words, false
	for id := first; id < end; id++ {
		e.load(id)
		start := len(out.hashes)
		switch {
		case !e.check(e.ctx.Err()):
		case e.full:
			e.listAll()
			e.emit(id, out)
		default:
			e.emitReduced(id, out)
		}
		if e.failed {
			out.truncate(start)
			out.counts = append(out.counts, unknown)
			continue
		}
		out.counts = append(out.counts, int32(len(e.moves)))
		e.mostTokens = max(e.mostTokens, e.tokens())
	}
	e.resolve(out)
}

// expandOne fills the search's single successors. Only an expander that learns can do so.
func (e *expander) expandOne(id ID) error {
	if e.expand(id, id+1, &e.single); e.failed {
		return e.err
	}
	return nil
}

// emitReduced fires a stubborn set, unless that leads no deeper: then it fires everything, so that no cycle can put
// a transition off for ever.
func (e *expander) emitReduced(id ID, out *successors) {
	start := len(out.hashes)
	e.listStubborn()
	if e.emit(id, out); e.failed {
		return
	}
	enough, end := len(e.moves) == 0, e.levelEnd(id)
	for arc := start; arc < len(out.hashes) && !enough; arc++ {
		target, _ := e.store.find(out.at(arc), out.hashes[arc])
		enough = target == None || target >= end
	}
	if enough {
		out.reduced = out.reduced || !e.reduced && e.leavesOut()
		return
	}
	out.truncate(start)
	e.listAll()
	e.emit(id, out)
}

func (e *expander) leavesOut() bool {
	enabled := 0
	for _, t := range e.transitions {
		if !e.barred(t) {
			enabled += len(e.offers(t))
		}
	}
	return enabled > len(e.moves)
}

// emit adds the marking that each of the moves leads to.
func (e *expander) emit(id ID, out *successors) {
	if e.learning {
		e.learnChanges()
		out.widen(e.store.words)
	}
	if !e.failed && arcBytes(len(out.hashes)+len(e.moves), out.words) > e.room {
		e.check(errNoRoom)
	}
	if e.failed {
		return
	}
	for _, m := range e.moves {
		if !e.fired[m.Transition] { // a write each time would fight other workers for the cache line
			e.fired[m.Transition] = true
		}
	}
	if from := e.store.at(id); len(from) == 1 {
		e.emitNarrow(from[0], out)
	} else {
		e.emitWide(from, out)
	}
}

func (e *expander) emitNarrow(from uint64, out *successors) {
	numbers, moves, size := e.numbers, e.moves, len(out.packed)
	out.packed = slices.Grow(out.packed, len(moves))[:size+len(moves)]
	out.hashes = slices.Grow(out.hashes, len(moves))[:size+len(moves)]
	packed, hashes := out.packed[size:][:len(moves)], out.hashes[size:][:len(moves)]
	for i, m := range moves {
		to := from
		for _, c := range m.changes {
			var flip uint64
			if old := uint(numbers[c.place]); old < uint(len(c.flips)) {
				flip = c.flips[old]
			}
			if flip == 0 {
				out.truncate(size)
				e.emitWide([]uint64{from}, out)
				return
			}
			to ^= flip
		}
		packed[i], hashes[i] = to, finish(fold(to, firstFactor))
	}
}

func (e *expander) emitWide(from []uint64, out *successors) {
	places := e.marking.places.of
	size := len(out.packed)
	out.packed = slices.Grow(out.packed, len(e.moves)*len(from))[:size+len(e.moves)*len(from)]
	for _, m := range e.moves {
		to := out.packed[size:][:len(from)]
		size += len(from)
		copy(to, from)
		for _, c := range m.changes {
			old := e.numbers[c.place]
			next := c.of(old)
			if next < 0 {
				e.failed = true
				return
			}
			for _, f := range places[c.place].fields {
				to[f.word] ^= f.pack(uint32(old ^ next))
			}
		}
		out.hashes = append(out.hashes, hashOf(to))
	}
}

func (e *expander) learnChanges() {
	for _, m := range e.moves {
		for _, c := range m.changes {
			if old := e.numbers[c.place]; !e.failed && c.of(old) < 0 {
				e.check(e.learnChange(c, old))
			}
		}
	}
	e.store.widen(e.marking.places.words())
}
