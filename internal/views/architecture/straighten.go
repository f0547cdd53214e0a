package architecture

import (
	"cmp"
	"math"
	"slices"

	"millrace/internal/draw"
)

const ribbonHeight = 28

// slot is what takes up height in a column of modules: a module, or a ribbon of wires that passes through.
type slot struct {
	y, height   float64
	left, right []tie
	wish, pull  float64 // where it would like its top, and how many wires say so
}

// tie says that some wires run level when a slot's top is at the other's plus an offset.
type tie struct {
	other         *slot
	offset, wires float64
}

// columns is the layout's ranks, with a slot for each module and for each bundle in each rank that it crosses.
type columns struct {
	bounds  []draw.Rect
	slots   [][]*slot // by rank
	modules []*slot
	ribbons [][]*slot // by bundle
}

func (c *columns) rankOf(frame draw.Rect) int {
	i, _ := slices.BinarySearchFunc(c.bounds, frame.Center().X, func(rank draw.Rect, x float64) int { return cmp.Compare(rank.Right(), x) })
	return min(i, len(c.bounds)-1)
}

func (p *Picture) findColumns(bundles []bundle, guides [][]draw.Point) *columns {
	c := &columns{ribbons: make([][]*slot, len(bundles))}
	for _, m := range slices.SortedFunc(slices.Values(p.modules), func(a, b *module) int { return cmp.Compare(a.frame.X, b.frame.X) }) {
		if last := len(c.bounds) - 1; last >= 0 && m.frame.X < c.bounds[last].Right() {
			c.bounds[last] = c.bounds[last].Union(m.frame)
		} else {
			c.bounds = append(c.bounds, m.frame)
		}
	}
	c.slots = make([][]*slot, len(c.bounds))
	add := func(rank int, y, height float64) *slot {
		c.slots[rank] = append(c.slots[rank], &slot{y: y, height: height})
		return c.slots[rank][len(c.slots[rank])-1]
	}
	for _, m := range p.modules {
		c.modules = append(c.modules, add(c.rankOf(m.frame), m.frame.Y, m.frame.H))
	}
	for i, b := range bundles {
		source, target := p.modules[b.from].frame, p.modules[b.to].frame
		first, last := c.rankOf(source), c.rankOf(target)
		if first >= last {
			continue
		}
		from, to := p.ends(p.wires[b.wires[(len(b.wires)-1)/2]])
		previous, port := c.modules[b.from], from.Y-source.Y
		join := func(next *slot, nextPort float64) {
			wires := float64(len(b.wires))
			next.left = append(next.left, tie{previous, port - nextPort, wires})
			previous.right = append(previous.right, tie{next, nextPort - port, wires})
			previous, port = next, nextPort
		}
		height := min(ribbonHeight, 4*float64(len(b.wires)-1))
		for rank := first + 1; rank < last; rank++ {
			ribbon := add(rank, heightAt(guides[i], c.bounds[rank].Center().X)-height/2, height)
			c.ribbons[i] = append(c.ribbons[i], ribbon)
			join(ribbon, height/2)
		}
		join(c.modules[b.to], to.Y-target.Y)
	}
	return c
}

// straighten shifts slots up and down so that most wires run level. Graphviz cannot, since it knows no rows.
func (c *columns) straighten(gap float64) {
	for range 2 {
		for _, rank := range c.slots {
			settle(rank, gap, func(s *slot) []tie { return s.left })
		}
		for _, rank := range slices.Backward(c.slots) {
			settle(rank, gap, func(s *slot) []tie {
				if s.left != nil {
					return nil
				}
				return s.right
			})
		}
	}
}

// settle moves each slot of a rank to where its heaviest tie runs level. Where two want one place, the weaker gives way.
func settle(rank []*slot, gap float64, ties func(*slot) []tie) {
	for _, s := range rank {
		s.wish, s.pull = s.y, 0
		for _, t := range slices.Concat(s.left, s.right) {
			s.pull += t.wires
		}
		if own := ties(s); own != nil {
			heaviest := slices.MaxFunc(own, func(a, b tie) int { return cmp.Compare(a.wires, b.wires) })
			s.wish = heaviest.other.y + heaviest.offset
		}
	}
	slices.SortStableFunc(rank, func(a, b *slot) int { return cmp.Compare(a.wish+a.height/2, b.wish+b.height/2) })
	type stack struct { // slots that touch
		first             int
		top, height, pull float64
	}
	var stacks []stack
	for i, s := range rank {
		next := stack{i, s.wish, s.height + gap, s.pull}
		for len(stacks) > 0 && stacks[len(stacks)-1].top+stacks[len(stacks)-1].height > next.top {
			above := stacks[len(stacks)-1]
			if next.pull > above.pull {
				above.top, above.pull = next.top-above.height, next.pull
			}
			above.height += next.height
			next, stacks = above, stacks[:len(stacks)-1]
		}
		stacks = append(stacks, next)
	}
	y := 0.0
	for i, s := range rank {
		if len(stacks) > 0 && stacks[0].first == i {
			y, stacks = stacks[0].top, stacks[1:]
		}
		s.y, y = math.Round(y), y+s.height+gap
	}
}
