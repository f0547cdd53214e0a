package statespace

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"millrace/simulate/internal/cpn"
)

// move is a firing, with its net effect on each place.
type move struct {
	cpn.Firing
	changes []*change
}

// change is an effect on one place, shared by all the moves that have it. It remembers what it makes of each contents.
type change struct {
	place  cpn.Place
	shifts []shift
	dense  []int32 // the new number plus 1, for the first numbers
	sparse map[int32]int32
	flips  []uint64 // beside dense, while a marking is one word: the bits that change in it
}

// denseNumbers bounds a change's dense table, as there may be as many changes as contents.
const denseNumbers = 1024

// entryBytes is roughly what an entry in one of the memos costs.
const entryBytes = 96

// of returns the number of the changed contents, or -1 if that is not yet known.
func (c *change) of(number int32) int32 {
	if int(number) < len(c.dense) {
		return c.dense[number] - 1
	}
	return c.sparse[number] - 1
}

func (s *search) learnChange(c *change, number int32) error {
	contents, err := s.places.bags.shifted(s.places.of[c.place].contents[number], c.shifts)
	if err != nil {
		return err
	}
	next := s.places.number(c.place, contents) + 1
	if number < denseNumbers {
		c.dense = reach(c.dense, number)
		c.dense[number] = next
		if codes := s.places.of[c.place].codes; s.places.words() == 1 {
			c.flips = reach(c.flips, number)
			c.flips[number] = codes[number] ^ codes[next-1]
		}
	} else {
		if c.sparse == nil {
			c.sparse = map[int32]int32{}
		}
		c.sparse[number] = next
	}
	s.memoBytes += entryBytes / 4
	return nil
}

func (s *search) newMove(t *transition, binding *cpn.Binding) (*move, error) {
	m := &move{cpn.Firing{Transition: t.index, Binding: binding}, s.changesOf(binding)}
	for _, c := range m.changes {
		if !slices.Contains(t.changes, c.place) {
			return nil, fmt.Errorf("transition %d changes place %d, to which it has no arc", t.index, c.place)
		}
	}
	s.memoBytes += entryBytes + 12*int64(len(binding.Takes)+len(binding.Gives))
	return m, nil
}

func (s *search) changesOf(binding *cpn.Binding) (changes []*change) {
	lots := slices.Concat(binding.Takes, binding.Gives)
	for i := range binding.Takes {
		lots[i].Count = -lots[i].Count
	}
	slices.SortFunc(lots, func(a, b cpn.Lot) int { return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Token, b.Token)) })
	var shifts []shift
	for len(lots) > 0 {
		first, by := lots[0], int64(0)
		for ; len(lots) > 0 && lots[0].Place == first.Place && lots[0].Token == first.Token; lots = lots[1:] {
			by += int64(lots[0].Count)
		}
		if by != 0 {
			shifts = append(shifts, shift{first.Token, by})
		}
		if len(shifts) > 0 && (len(lots) == 0 || lots[0].Place != first.Place) {
			changes, shifts = append(changes, s.internChange(first.Place, shifts)), shifts[:0]
		}
	}
	return changes
}

func (s *search) internChange(place cpn.Place, shifts []shift) *change {
	key := binary.AppendVarint(make([]byte, 0, 32), int64(place))
	for _, each := range shifts {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(each.token)), each.by)
	}
	c := s.changes[string(key)]
	if c == nil {
		c = &change{place: place, shifts: slices.Clone(shifts)}
		s.changes[string(key)] = c
		s.memoBytes += entryBytes + 20*int64(len(shifts))
	}
	return c
}

// reach lengthens items with zeros until it has position i.
func reach[T any](items []T, i int32) []T {
	return append(items, make([]T, max(0, int(i)+1-len(items)))...)
}
