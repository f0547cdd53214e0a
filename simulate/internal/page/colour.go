package page

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"

	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// colour interns the rows of one schema: equal rows are one token.
type colour struct {
	slots []slot // a row's is at its hash, or the first free one after
	spare plan.Row
	rows  []plan.Row
	// unreadable holds the tokens that stand for a record on which the run would abort. They never move.
	unreadable map[cpn.Token]*plan.Abort
	bad        []cpn.Token // the same, in order
	lost       bool        // the store cannot be read at all
	key        []byte
}

var hashSeed = maphash.MakeSeed()

// slot is a place in a colour's hash table. It is free while its hash is 0.
type slot struct {
	hash  uint32
	token cpn.Token
}

func newColour() *colour { return &colour{unreadable: map[cpn.Token]*plan.Abort{}} }

// expect makes room for more rows. The table stays at most half full.
func (c *colour) expect(rows int) {
	if 2*(len(c.rows)+rows) <= len(c.slots) {
		return
	}
	old := c.slots
	c.slots = make([]slot, 2<<bits.Len(uint(len(c.rows)+rows)))
	c.rows = slices.Grow(c.rows, len(c.slots)/2-len(c.rows))
	mask := uint32(len(c.slots) - 1)
	for _, s := range old {
		if s.hash == 0 {
			continue
		}
		at := s.hash & mask
		for c.slots[at].hash != 0 {
			at = (at + 1) & mask
		}
		c.slots[at] = s
	}
}

// intern keeps the row itself, if it is new.
func (c *colour) intern(row plan.Row) cpn.Token {
	c.expect(1)
	c.key = c.key[:0]
	for _, value := range row {
		c.key = value.AppendKey(c.key)
	}
	hash, mask := uint32(maphash.Bytes(hashSeed, c.key))|1<<31, uint32(len(c.slots)-1)
	for at := hash & mask; ; at = (at + 1) & mask {
		s := &c.slots[at]
		if s.hash == 0 {
			*s, c.rows = slot{hash, cpn.Token(len(c.rows))}, append(c.rows, row)
			return s.token
		}
		if s.hash == hash && slices.Equal(c.rows[s.token], row) {
			return s.token
		}
	}
}

// internCopy keeps a copy of the row, if it is new. Copies are allocated in batches, to spare the garbage collector.
func (c *colour) internCopy(row plan.Row) cpn.Token {
	known := len(c.rows)
	token := c.intern(row)
	if len(c.rows) > known {
		if len(c.spare) <= len(row) {
			c.spare = make(plan.Row, min(len(c.rows), 256)*len(row))
		}
		n := copy(c.spare, row)
		c.rows[token], c.spare = c.spare[:n:n], c.spare[n:]
	}
	return token
}

func (c *colour) internUnreadable(abort *plan.Abort) cpn.Token {
	token := cpn.Token(len(c.rows))
	c.unreadable[token], c.rows, c.bad = abort, append(c.rows, nil), append(c.bad, token)
	return token
}

// appendLots adds a copy of the rows for each place, with equal rows in one lot. If they were computed briefly
// from a list of one row, only that row outlasts the call.
func (c *colour) appendLots(lots []cpn.Lot, rows, from []plan.Row, places []*Place) []cpn.Lot {
	if len(places) == 0 {
		return lots
	}
	first := len(lots)
	for _, row := range rows {
		lot := cpn.Lot{Place: places[0].ID, Count: 1}
		if lasts := from == nil || len(row) > 0 && len(from[0]) > 0 && &row[0] == &from[0][0]; lasts {
			lot.Token = c.intern(row)
		} else {
			lot.Token = c.internCopy(row)
		}
		lots = append(lots, lot)
	}
	lots = lots[:first+len(merge(lots[first:]))]
	own := lots[first:]
	for _, place := range places[1:] {
		for _, lot := range own {
			lot.Place = place.ID
			lots = append(lots, lot)
		}
	}
	return lots
}

// merge joins, in place, the lots of one place that have the same token.
func merge(lots []cpn.Lot) []cpn.Lot {
	if len(lots) < 2 {
		return lots
	}
	slices.SortFunc(lots, func(a, b cpn.Lot) int { return cmp.Compare(a.Token, b.Token) })
	merged := lots[:1]
	for _, lot := range lots[1:] {
		if last := &merged[len(merged)-1]; last.Token == lot.Token {
			last.Count += lot.Count
		} else {
			merged = append(merged, lot)
		}
	}
	return merged
}
