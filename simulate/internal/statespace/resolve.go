package statespace

import "slices"

// resolve looks the successors up in the store. It works in short passes, so that no load from memory waits for another.
func (e *expander) resolve(out *successors) {
	const stride = 256
	out.targets = slices.Grow(out.targets[:0], len(out.hashes))[:len(out.hashes)]
	out.absent = out.absent[:0]
	arcs, hashes := e.sift(out)
	for from := 0; from < len(arcs); from += stride {
		end := min(from+stride, len(arcs))
		e.store.warm(hashes[from:end])
		for i := from; i < end; i++ {
			out.targets[arcs[i]] = e.store.guess(hashes[i])
		}
	}
	for i, arc := range arcs {
		target := out.targets[arc]
		if target != None && !slices.Equal(e.store.at(target), out.at(int(arc))) {
			target, _ = e.store.find(out.at(int(arc)), hashes[i])
			out.targets[arc] = target
		}
		if target == None {
			out.absent = append(out.absent, hashes[i])
		}
	}
	for arc, twin := range e.twins {
		target := out.targets[twin]
		out.targets[arc] = target ^ (None^repeated)&-ID(bit(target == None)&bit(int(twin) != arc)) // None becomes repeated
	}
}

// sift returns the arcs that have to be looked up, and their hashes. It gives each of the others a twin: an earlier
// arc to the same marking. Which arcs have one cannot be foreseen, so the loop has no branch on that.
func (e *expander) sift(out *successors) (arcs []int32, hashes []uint32) {
	count := len(out.hashes)
	e.twins = slices.Grow(e.twins[:0], count)[:count]
	e.sifted, e.siftedHashes = slices.Grow(e.sifted[:0], count), slices.Grow(e.siftedHashes[:0], count)
	twins, arcs, hashes, packed, words, kept := e.twins, e.sifted[:count], e.siftedHashes[:count], out.packed, out.words, 0
	for arc, hash := range out.hashes {
		// What an entry says is checked, so one left over from another chunk does no harm.
		entry := &e.recent[hash%uint32(len(e.recent))]
		last := min(int(*entry), arc)
		*entry = int32(arc)
		var differs uint64
		if words == 1 {
			differs = packed[last] ^ packed[arc]
		} else if out.hashes[last] != hash || !slices.Equal(out.at(last), out.at(arc)) {
			differs = 1
		}
		twin := last + (arc-last)&-bit(differs != 0)
		twins[arc], arcs[kept], hashes[kept] = int32(twin), int32(arc), hash
		kept += bit(twin == arc)
	}
	return arcs[:kept], hashes[:kept]
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
