package page

import (
	"cmp"
	"hash/maphash"
	"slices"

	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// colour interns the rows of one schema: equal rows are one token.
type colour struct {
	// tokens is by a row's hash, or the first free number after it, so that no row is kept twice.
	tokens map[uint32]cpn.Token
	rows   []plan.Row
	// unreadable holds the tokens that stand for a record on which the run would abort. They never move.
	unreadable map[cpn.Token]*plan.Abort
	bad        []cpn.Token // the same, in order
	lost       bool        // the store cannot be read at all
	key        []byte
}

var hashSeed = maphash.MakeSeed()

func newColour() *colour {
	return &colour{tokens: map[uint32]cpn.Token{}, unreadable: map[cpn.Token]*plan.Abort{}}
}

func (c *colour) intern(row plan.Row) cpn.Token {
	c.key = c.key[:0]
	for _, value := range row {
		c.key = value.AppendKey(c.key)
	}
	for hash := uint32(maphash.Bytes(hashSeed, c.key)); ; hash++ {
		token, taken := c.tokens[hash]
		if !taken {
			token = cpn.Token(len(c.rows))
			c.tokens[hash], c.rows = token, cpn.Push(c.rows, row)
			return token
		}
		if slices.Equal(c.rows[token], row) {
			return token
		}
	}
}

func (c *colour) internUnreadable(abort *plan.Abort) cpn.Token {
	token := cpn.Token(len(c.rows))
	c.unreadable[token], c.rows, c.bad = abort, append(c.rows, nil), append(c.bad, token)
	return token
}

// appendLots adds a copy of the rows for each place, with equal rows in one lot.
func (c *colour) appendLots(lots []cpn.Lot, rows []plan.Row, places []*Place) []cpn.Lot {
	if len(places) == 0 {
		return lots
	}
	first := len(lots)
	for _, row := range rows {
		lots = append(lots, cpn.Lot{Place: places[0].ID, Token: c.intern(row), Count: 1})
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
