package statespace

import (
	"iter"
	"math"
	"sync/atomic"

	"millrace/simulate/internal/cpn"
)

// places numbers the contents that each place has been seen to hold, from 0 for the initial ones, and packs a marking
// as those numbers. A place that needs more bits gets a further field after all the others, so what is packed stays
// valid, and a place that never changes takes no room.
type places struct {
	bags   bags
	of     []place
	empty  []int32 // by place: the number of its empty contents, or -1
	fields []field
	bits   int
	stamp  uint64
}

type place struct {
	contents []bag
	sizes    []int
	codes    []uint64 // each number as it is packed, while a marking is one word
	numbers  map[bag]int32
	fields   []field
	bits     int
	bound    Bound
}

// field holds some bits of a place's number, from bit low upwards.
type field struct {
	place      cpn.Place
	word       int32
	mask       uint32
	shift, low uint8
}

func (f field) pack(number uint32) uint64 { return uint64(number>>(f.low&31)&f.mask) << (f.shift & 63) }

// searches keeps the stamps of one search apart from those of another, and of a simulator, that use the same rules.
var searches atomic.Uint64

func newPlaces(count int) places {
	p := places{bags: newBags(), of: make([]place, count), empty: make([]int32, count), stamp: searches.Add(1) << 32}
	for i := range p.of {
		p.of[i].numbers, p.of[i].bound.Min, p.empty[i] = map[bag]int32{}, math.MaxInt, -1
	}
	return p
}

func (p *places) number(id cpn.Place, contents bag) int32 {
	at := &p.of[id]
	n, ok := at.numbers[contents]
	if ok {
		return n
	}
	n = int32(len(at.contents))
	node := &p.bags.nodes[contents]
	at.contents, at.sizes, at.numbers[contents] = append(at.contents, contents), append(at.sizes, node.size), n
	at.bound = Bound{min(at.bound.Min, node.size), max(at.bound.Max, node.size), max(at.bound.MaxOfOneColour, int(node.most))}
	if contents == 0 {
		p.empty[id] = n
	}
	if n>>at.bits > 0 {
		width := min(1+2*len(at.fields), 64-p.bits%64, 31-at.bits)
		f := field{id, int32(p.bits / 64), 1<<width - 1, uint8(p.bits % 64), uint8(at.bits)}
		at.fields, p.fields = append(at.fields, f), append(p.fields, f)
		at.bits, p.bits = at.bits+width, p.bits+width
	}
	if p.words() == 1 {
		var code uint64
		for _, f := range at.fields {
			code |= f.pack(uint32(n))
		}
		at.codes = append(at.codes, code)
	}
	return n
}

// words is the length of a packed marking.
func (p *places) words() int { return max(1, (p.bits+63)/64) }

func (p *places) unpack(packed []uint64, numbers []int32) {
	clear(numbers)
	for _, f := range p.fields {
		numbers[f.place] |= int32(uint32(packed[f.word]>>(f.shift&63)) & f.mask << (f.low & 31))
	}
}

// marking is an unpacked marking.
type marking struct {
	places  *places
	numbers []int32
}

func (m *marking) bag(place cpn.Place) bag { return m.places.of[place].contents[m.numbers[place]] }

func (m *marking) isEmpty(place cpn.Place) bool { return m.numbers[place] == m.places.empty[place] }

func (m *marking) tokens() (total int) {
	for place, n := range m.numbers {
		total += m.places.of[place].sizes[n]
	}
	return total
}

// Size implements cpn.Contents.
func (m *marking) Size(place cpn.Place) int { return m.places.of[place].sizes[m.numbers[place]] }

// Stamp implements cpn.Contents.
func (m *marking) Stamp(place cpn.Place) uint64 { return m.places.stamp | uint64(m.bag(place)) }

// Lots implements cpn.Contents.
func (m *marking) Lots(place cpn.Place) iter.Seq[cpn.Lot] {
	return func(yield func(cpn.Lot) bool) {
		m.places.bags.each(m.bag(place), 0, func(token cpn.Token, count int32) bool {
			return yield(cpn.Lot{Place: place, Token: token, Count: count})
		})
	}
}
