package statespace

import "slices"

// successors is what follows some consecutive markings.
type successors struct {
	counts  []int32 // of arcs, by marking; or unknown
	words   int
	packed  []uint64 // by arc, as are the next two
	hashes  []uint32
	targets []ID // None if the store did not have it
	reduced bool
}

// unknown marks a marking that needs something which the memos lack.
const unknown = -1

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
		if e.full {
			e.listAll()
			e.emit(id, out)
		} else {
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
	const stride = 64
	out.targets = slices.Grow(out.targets[:0], len(out.hashes))[:len(out.hashes)]
	for arc, hash := range out.hashes {
		if arc%stride == 0 {
			e.store.warm(out.hashes[arc:min(arc+stride, len(out.hashes))])
		}
		out.targets[arc], _ = e.store.find(out.at(arc), hash)
	}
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
	if e.failed {
		return
	}
	from, places := e.store.at(id), e.marking.places.of
	size := len(out.packed)
	out.packed = slices.Grow(out.packed, len(e.moves)*len(from))[:size+len(e.moves)*len(from)]
	for _, m := range e.moves {
		to := out.packed[size:][:len(from)]
		size += len(from)
		for i := 0; i < len(from); i++ { // quicker than copy for so few
			to[i] = from[i]
		}
		for _, c := range m.changes {
			old := e.numbers[c.place]
			next := c.of(old)
			if next < 0 {
				e.failed = true
				return
			}
			flips := uint32(old ^ next)
			for _, f := range places[c.place].fields {
				to[f.word] ^= uint64(flips>>(f.low&31)&f.mask) << (f.shift & 63)
			}
		}
		out.hashes = append(out.hashes, hashOf(to))
		if !e.fired[m.Transition] {
			e.fired[m.Transition] = true
		}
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
