package build

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"millrace/model"
)

// Our shapes are larger than the sources' icons, and one step may be several. So a drawing keeps what is left of, above and
// in line with what, and not its distances.
const (
	pitch     = 170
	rowGap    = 40
	left, top = 100, 160
)

type point struct{ x, y float64 }

// Extent is how far a shape reaches from its centre, with its annotation and its store.
type Extent struct{ Above, Below int }

// figure is one shape of the source, and ours that stand for it, side by side.
type figure struct {
	ids     []string
	at      point
	feeders []*figure

	row, column, end int
}

func (b *Builder) layout(scenario *model.Scenario) model.Value {
	var extents map[string]Extent
	if b.Measure != nil {
		extents = b.Measure(scenario)
	}
	var centres []model.Entry
	for _, p := range b.processes {
		centres = append(centres, arrange(p.figures(), extents)...)
	}
	levels := []*Level{b.control}
	b.control.each(func(_ *Level, s *shape) { levels = append(levels, s.body) })
	for _, level := range levels {
		if level != nil {
			centres = append(centres, arrange(level.figures(), extents)...)
		}
	}
	return Map("", centres...).Value
}

func (p *Process) figures() []*figure {
	var figures []*figure
	of := map[*Step]*figure{}
	for _, s := range p.steps {
		if s.at == nil || len(s.tasks) == 0 {
			continue
		}
		f := &figure{at: *s.at}
		for _, t := range s.tasks {
			f.ids = append(f.ids, t.id)
			for _, input := range t.inputs {
				if feeder := of[input.task.step]; feeder != nil {
					f.feeders = append(f.feeders, feeder)
				}
			}
		}
		figures, of[s] = append(figures, f), f
	}
	for _, note := range p.remarks {
		figures = append(figures, &figure{ids: []string{note.id}, at: note.at})
	}
	turn(figures)
	return figures
}

// figures puts a step that the source does not draw beside the one that leads to it, or else the one that it leads to.
func (l *Level) figures() []*figure {
	var figures []*figure
	of := map[string]*figure{}
	for _, s := range l.shapes {
		at := s.at
		if s.step != nil {
			at = cmp.Or(at, s.step.at)
		}
		if at != nil {
			of[s.id] = &figure{ids: []string{l.path + s.id}, at: *at}
			figures = append(figures, of[s.id])
		}
	}
	for _, s := range l.shapes {
		for _, arrow := range s.next {
			if from, to := of[s.id], of[arrow.to]; from != nil && to != nil {
				to.feeders = append(to.feeders, from)
			}
		}
	}
	turn(figures)
	gap := spacing(figures)
	add := func(id string, beside *figure, right, down float64) {
		if of[id] == nil && beside != nil && l.byID[id] != nil {
			of[id] = &figure{ids: []string{l.path + id}, at: point{beside.at.x + right*gap, beside.at.y + down*gap}}
			figures = append(figures, of[id])
		}
	}
	for count := 0; count < len(figures); {
		count = len(figures)
		for _, s := range l.shapes {
			for _, arrow := range s.next {
				add(arrow.to, of[s.id], 0.45, 0)
			}
			add(s.abort, of[s.id], 0, 1)
		}
		for i := 0; i < len(l.shapes) && count == len(figures); i++ {
			for _, arrow := range l.shapes[i].next {
				add(l.shapes[i].id, of[arrow.to], -0.45, 0)
			}
		}
	}
	return figures
}

// turn makes a drawing that flows downwards flow to the right, as our arrows do.
func turn(figures []*figure) {
	var right, down float64
	for _, f := range figures {
		for _, feeder := range f.feeders {
			right, down = right+f.at.x-feeder.at.x, down+f.at.y-feeder.at.y
		}
	}
	if down > 1.5*math.Abs(right) {
		for _, f := range figures {
			f.at = point{f.at.y, f.at.x}
		}
	}
}

// spacing is the usual distance from a shape to its nearest neighbour, judged by a sample.
func spacing(figures []*figure) float64 {
	const sample, usual = 100, 100
	var nearest []float64
	for _, f := range figures[:min(len(figures), sample)] {
		least := math.Inf(1)
		for _, other := range figures {
			if away := math.Hypot(f.at.x-other.at.x, f.at.y-other.at.y); away > 0 && away < least {
				least = away
			}
		}
		nearest = append(nearest, least)
	}
	if slices.Sort(nearest); len(nearest) == 0 || math.IsInf(nearest[len(nearest)/2], 1) {
		return usual
	}
	return nearest[len(nearest)/2]
}

// bands sorts figures along an axis, and groups those that are about in line.
func bands(figures []*figure, along func(*figure) float64, slack float64) [][]*figure {
	var all [][]*figure
	for _, f := range slices.SortedStableFunc(slices.Values(figures), func(a, b *figure) int { return cmp.Compare(along(a), along(b)) }) {
		if last := len(all) - 1; last >= 0 && along(f)-along(all[last][0]) <= slack {
			all[last] = append(all[last], f)
		} else {
			all = append(all, []*figure{f})
		}
	}
	return all
}

func arrange(figures []*figure, extents map[string]Extent) []model.Entry {
	gap := spacing(figures)
	rows := bands(figures, func(f *figure) float64 { return f.at.y }, 0.45*gap)
	ys, free := make([]int, len(rows)), make([]int, len(rows))
	floor := 0
	for i, row := range rows {
		reach := Extent{32, 32}
		for _, f := range row {
			f.row = i
			for _, id := range f.ids {
				reach = Extent{max(reach.Above, extents[id].Above), max(reach.Below, extents[id].Below)}
			}
		}
		ys[i] = max(top, (floor+rowGap+reach.Above+9)/10*10)
		floor = ys[i] + reach.Below
	}
	var centres []model.Entry
	x := left
	for i, column := range bands(figures, func(f *figure) float64 { return f.at.x }, 0.35*gap) {
		for _, f := range column {
			f.column, x = i+1, max(x, free[f.row])
			for _, feeder := range f.feeders {
				if feeder.column > 0 && feeder.column <= i {
					x = max(x, feeder.end)
				}
			}
		}
		for _, f := range column {
			if len(f.feeders) > 0 && f.feeders[0].at.x > f.at.x+0.35*gap {
				slices.Reverse(f.ids)
			}
			f.end = max(x, free[f.row])
			for _, id := range f.ids {
				centres, f.end = append(centres, List(id, strconv.Itoa(f.end), strconv.Itoa(ys[f.row]))), f.end+pitch
			}
			free[f.row] = f.end
		}
		x += pitch / 20 * 10
	}
	return centres
}
