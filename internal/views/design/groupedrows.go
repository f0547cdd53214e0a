package design

import (
	"slices"

	"millrace/internal/draw"
)

// block is what automatic layout keeps clear for a group's frame: some columns, from its first line to its last.
type block struct {
	members     []*Node
	first, last int // columns
	placed      []*Node
}

// blocks returns the block of each grouped task. A task in two groups stays with the first.
func (d *Drawing) blocks(column map[string]int) map[*Node]*block {
	blocks := map[*Node]*block{}
	for _, g := range d.Groups {
		b := new(block)
		for _, n := range g.Members {
			c, laidOut := column[n.ID]
			if !laidOut || blocks[n] != nil {
				continue
			}
			if b.members == nil {
				b.first, b.last = c, c
			}
			b.members, b.first, b.last, blocks[n] = append(b.members, n), min(b.first, c), max(b.last, c), b
		}
	}
	return blocks
}

// mayFollow reports whether two tasks can share a line without either standing in the other's frame.
func mayFollow(from, to *Node, column map[string]int, blocks map[*Node]*block) bool {
	end, start := column[from.ID], column[to.ID]
	if blocks[from] != blocks[to] {
		if b := blocks[from]; b != nil {
			end = b.last
		}
		if b := blocks[to]; b != nil {
			start = b.first
		}
	}
	return end < start
}

// clearance returns the least height of a member's centre at which the frame is under all that is placed.
func (b *block) clearance(n *Node, floor map[int]float64) (y float64) {
	for c := b.first; c <= b.last && b.placed == nil; c++ {
		if bottom, ok := floor[c]; ok {
			y = max(y, bottom+2*Grid+groupTitle+groupPadding+n.Center.Y-n.Bounds().Y)
		}
	}
	return y
}

// add records a placed member, and lowers the floor across the frame to what is drawn of it so far.
func (b *block) add(n *Node, at draw.Point, floor map[int]float64) {
	b.placed = append(b.placed, n.Moved(at.Sub(n.Center)))
	bottom := b.placed[len(b.placed)-1].Bounds().Bottom()
	if len(b.placed) == len(b.members) {
		bottom = Frame(b.placed).Bottom()
	}
	for c := b.first; c <= b.last; c++ {
		floor[c] = max(floor[c], bottom)
	}
}

// detach returns the members that are on no line yet. It cuts their lines where they enter the group, and before any other group.
func (b *block) detach(next, previous map[*Node]*Node, seen map[*Node]bool, blocks map[*Node]*block) (rest []*Node) {
	rest = slices.DeleteFunc(slices.Clone(b.members), func(n *Node) bool { return seen[n] })
	for _, n := range rest {
		end := n
		for next[end] != nil && (blocks[next[end]] == nil || blocks[next[end]] == b) {
			end = next[end]
		}
		if after := next[end]; after != nil {
			next[end], previous[after] = nil, nil
		}
		if before := previous[n]; before != nil && blocks[before] != b {
			next[before], previous[n] = nil, nil
		}
	}
	return rest
}
