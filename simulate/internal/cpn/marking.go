package cpn

import "iter"

// Marking is a multiset of tokens for each place.
type Marking struct{ bags []bag }

type bag struct {
	counts   []int32
	distinct tokenSet
	size     int
	stamp    uint64
}

// Size implements Contents.
func (m *Marking) Size(place Place) int { return m.bags[place].size }

// Count returns how many times a place holds a token.
func (m *Marking) Count(place Place, token Token) int32 {
	if counts := m.bags[place].counts; int(token) < len(counts) {
		return counts[token]
	}
	return 0
}

// Span is above every token that a place has ever held.
func (m *Marking) Span(place Place) Token { return Token(len(m.bags[place].counts)) }

// Stamp implements Contents.
func (m *Marking) Stamp(place Place) uint64 { return m.bags[place].stamp }

// Lots implements Contents.
func (m *Marking) Lots(place Place) iter.Seq[Lot] {
	return func(yield func(Lot) bool) {
		b := &m.bags[place]
		for token := range b.distinct.all() {
			if !yield(Lot{place, token, b.counts[token]}) {
				return
			}
		}
	}
}

// add changes the count of a token, and returns the new count.
func (m *Marking) add(place Place, token Token, n int32) int32 {
	b := &m.bags[place]
	b.counts = Reach(b.counts, int(token))
	b.counts[token] += n
	b.distinct.set(token, b.counts[token] > 0)
	b.size += int(n)
	b.stamp++
	return b.counts[token]
}
