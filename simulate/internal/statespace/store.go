package statespace

import (
	"math/bits"
	"slices"
)

// store is the set of packed markings, numbered as they are added.
type store struct {
	words   int
	packed  []uint64
	parents []ID
	// slots is an open-address table, each entry a hash above an ID plus 1. A hash's top bits say where to start,
	// so the table doubles in one sweep without a look at the markings.
	slots []uint64
	drop  uint8
}

func newStore() store { return store{words: 1, slots: make([]uint64, 1<<8), drop: 32 - 8} }

func (s *store) count() ID { return ID(len(s.parents)) }

func (s *store) at(id ID) []uint64 { return s.packed[int(id)*s.words:][:s.words] }

// hashOf ignores words that are zero, so that it survives widen.
func hashOf(packed []uint64) uint32 {
	var sum uint64
	factor := uint64(firstFactor)
	for _, word := range packed {
		sum += fold(word, factor)
		factor = factor*0xd1342543de82ef95 + 2
	}
	return finish(sum)
}

const firstFactor = 0x9e3779b97f4a7c15

func fold(word, factor uint64) uint64 {
	high, low := bits.Mul64(word, factor)
	return high ^ low
}

func finish(sum uint64) uint32 { return uint32((sum ^ sum>>32) * 0xd6e8feb86659fd93 >> 32) }

// find returns a marking's ID, or None and the slot for it.
func (s *store) find(packed []uint64, hash uint32) (ID, int) {
	for i := int(hash >> s.drop); ; i = (i + 1) & (len(s.slots) - 1) {
		slot := s.slots[i]
		if slot == 0 {
			return None, i
		}
		if id := ID(uint32(slot)) - 1; uint32(slot>>32) == hash && slices.Equal(s.at(id), packed) {
			return id, i
		}
	}
}

// guess returns the first marking that has a hash, or None.
func (s *store) guess(hash uint32) ID {
	for i := int(hash >> s.drop); ; i = (i + 1) & (len(s.slots) - 1) {
		if slot := s.slots[i]; min(slot, slot>>32^uint64(hash)) == 0 {
			return ID(uint32(slot)) - 1
		}
	}
}

// warm reads the slots of some hashes. These loads do not wait for each other, as those of find would.
//
//go:noinline
func (s *store) warm(hashes []uint32) (sum uint64) {
	for _, hash := range hashes {
		sum += s.slots[hash>>s.drop]
	}
	return sum
}

// growth is the bytes that the next add will take.
func (s *store) growth() (bytes int64) {
	if len(s.parents) == cap(s.parents) {
		bytes += int64(len(s.parents)) * int64(8*s.words+4)
	}
	if len(s.parents) == len(s.slots)/2 {
		bytes += 8 * int64(len(s.slots))
	}
	return bytes
}

func (s *store) add(packed []uint64, hash uint32, slot int, parent ID) {
	if len(s.parents) == cap(s.parents) {
		room := max(1, 2*len(s.parents))
		s.parents = append(newTable[ID](room)[:0], s.parents...)
		s.packed = append(newTable[uint64](room * s.words)[:0], s.packed...)
	}
	if s.parents = append(s.parents, parent); len(packed) == 1 { // spares a call to copy one word
		s.packed = append(s.packed, packed[0])
	} else {
		s.packed = append(s.packed, packed...)
	}
	s.slots[slot] = uint64(hash)<<32 | uint64(len(s.parents))
	if len(s.parents) > len(s.slots)/2 {
		s.double()
	}
}

func (s *store) double() {
	old := s.slots
	s.slots, s.drop = newTable[uint64](2*len(old)), s.drop-1
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := int(slot >> 32 >> s.drop)
		for s.slots[i] != 0 {
			i = (i + 1) & (len(s.slots) - 1)
		}
		s.slots[i] = slot
	}
}

func (s *store) widen(words int) {
	if words > s.words {
		s.packed, s.words = widened(s.packed, s.words, words), words
	}
}

// widened pads each marking with zeros.
func widened(packed []uint64, from, to int) []uint64 {
	wide := make([]uint64, len(packed)/from*to, cap(packed)/from*to)
	for i := range len(packed) / from {
		copy(wide[i*to:], packed[i*from:][:from])
	}
	return wide
}

func (s *store) bytes() int64 {
	return 8*int64(cap(s.packed)+len(s.slots)) + 4*int64(cap(s.parents))
}
