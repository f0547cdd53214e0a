package space

import (
	"slices"
	"strconv"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

const (
	markingPrefix = "marking "
	badgeSize     = 16.0
)

// Chosen is what stands out: a way through the graph, as the markings along it. The last is lit. The zero value is nothing.
type Chosen struct{ Path []int }

func (c Chosen) endsAt(marking int) bool { return len(c.Path) > 0 && c.Path[len(c.Path)-1] == marking }

func (c Chosen) passes(b bundle) bool {
	at := slices.Index(c.Path, b.from)
	return at >= 0 && at+1 < len(c.Path) && c.Path[at+1] == b.to
}

// MarkingAt returns the marking that a hit in the scene means.
func MarkingAt(id string) (int, bool) {
	rest, ok := strings.CutPrefix(id, markingPrefix)
	n, err := strconv.Atoi(rest)
	return n, ok && err == nil
}

// Scene draws the graph, with a legend under it.
func (d *Drawing) Scene(chosen Chosen) *draw.Scene {
	scene := &draw.Scene{}
	if len(d.markings) == 0 {
		return scene
	}
	scene.Add(draw.Item{Rect: d.bounds.Grow(badgeSize / 2)}) // unseen: a halo comes and goes without moving a fitted camera
	for _, isLit := range []bool{false, true} {              // the lit ones go on top
		for _, b := range d.bundles {
			if chosen.passes(b) == isLit {
				scene.Add(arrow(b.line, isLit))
			}
		}
	}
	var lit []draw.Rect
	for _, b := range d.bundles {
		if (chosen.passes(b) || chosen.endsAt(b.from)) && !slices.ContainsFunc(lit, b.plate.Grow(-1).Overlaps) {
			d.addLabels(scene, b, true)
			lit = append(lit, b.plate)
		}
	}
	for _, b := range d.bundles {
		if !b.crowded && !slices.ContainsFunc(lit, b.plate.Grow(-1).Overlaps) {
			d.addLabels(scene, b, false)
		}
	}
	addEntry(scene, d.entry())
	for i, m := range d.markings {
		addMarking(scene, markingPrefix+strconv.Itoa(i), strconv.Itoa(i+1), d.circles[i], m, chosen.endsAt(i))
	}
	d.addLegend(scene)
	return scene
}

func arrow(line []draw.Point, isLit bool) draw.Item {
	item := draw.Item{Shape: draw.Line, Points: line, Stroke: draw.Border, Width: 1.25, Head: draw.Arrow}
	if isLit {
		item.Stroke, item.Width = draw.Accent, 2.25
	}
	return item
}

func addEntry(scene *draw.Scene, room draw.Rect) {
	from, to := draw.Pt(room.X+4, room.Center().Y), draw.Pt(room.Right(), room.Center().Y)
	scene.Add(draw.Item{Shape: draw.Line, Points: []draw.Point{from, to}, Stroke: draw.Ink, Width: 1.5, Head: draw.Arrow},
		draw.Item{Shape: draw.Ellipse, Rect: draw.Around(from, 8, 8), Fill: draw.Ink})
}

func (d *Drawing) addLabels(scene *draw.Scene, b bundle, isLit bool) {
	ink, height := draw.Muted, labelFont.LineHeight()
	if isLit {
		ink = draw.Accent
	}
	scene.Add(draw.Item{Rect: b.plate, Radius: 4, Fill: draw.Paper, MinZoom: d.legibleZoom})
	for i, text := range b.labels {
		label := draw.Label(text, draw.XYWH(b.plate.X, b.plate.Y+float64(i)*height, b.plate.W, height), labelFont, ink, draw.Center)
		label.MinZoom = d.legibleZoom
		scene.Add(label)
	}
}

// addMarking tells the sorts apart by shape: a dead marking has a double rim, an unexplored one a broken rim, a home marking a badge.
func addMarking(scene *draw.Scene, id, text string, at draw.Rect, m Marking, isLit bool) {
	circle, ink := draw.Item{ID: id, Shape: draw.Ellipse, Rect: at, Fill: draw.Surface, Stroke: draw.Wire, Width: 1.25}, draw.Ink
	switch {
	case m.Faulty:
		circle.Fill, circle.Stroke, ink = draw.DangerSoft, draw.Danger, draw.Danger
	case m.Dead:
		circle.Fill, circle.Stroke = draw.Sunken, draw.Ink
	case m.Unexplored:
		circle.Fill, circle.Stroke, circle.Dash, ink = draw.WarningSoft, draw.Warning, draw.Dashed, draw.Warning
	}
	rim := circle.Stroke
	if isLit {
		scene.Add(draw.Item{Shape: draw.Ellipse, Rect: at.Grow(6), Fill: draw.AccentSoft, Stroke: draw.Accent, Width: 1.5})
		circle.Fill, rim, ink = draw.Accent, draw.OnAccent, draw.OnAccent
	}
	scene.Add(circle)
	if m.Dead {
		scene.Add(draw.Item{Shape: draw.Ellipse, Rect: at.Grow(-3.5), Stroke: rim})
	}
	scene.Add(draw.Label(text, at, numberFont, ink, draw.Center))
	size := min(badgeSize, at.H*0.7)
	if disc := draw.Around(draw.Pt(at.Right()-3, at.Y+3), size, size); m.Faulty {
		scene.Add(draw.Item{ID: id, Shape: draw.Ellipse, Rect: disc, Fill: draw.Danger},
			draw.Label("!", disc, draw.Font{Size: draw.SmallText, Bold: true}, draw.OnAccent, draw.Center))
	}
	if disc := draw.Around(draw.Pt(at.Right()-3, at.Bottom()-3), size, size); m.Home {
		scene.Add(draw.Item{ID: id, Shape: draw.Ellipse, Rect: disc, Fill: draw.Success},
			draw.Item{Shape: draw.Icon, Rect: disc.Grow(-2), Text: "home", Stroke: draw.OnAccent})
	}
}

// addLegend explains the sorts of marking that the graph has.
func (d *Drawing) addLegend(scene *draw.Scene) {
	scale := max(1, min(3, max(d.bounds.W/1100, d.bounds.H/440))) // to be read when the whole graph is in view
	size, font := 20*scale, draw.Font{Size: labelFont.Size * scale}
	x, y := d.bounds.X, d.bounds.Bottom()+size+8
	explain := func(text string) {
		width := typeset.Width(text, font)
		scene.Add(draw.Label(text, draw.XYWH(x+1.4*size, y, width, size), font, draw.Muted, draw.Left))
		x += 2.4*size + width
	}
	addEntry(scene, draw.XYWH(x, y, size+3, size))
	explain("initial")
	for _, entry := range []struct {
		text   string
		sample Marking
		is     func(Marking) bool
	}{
		{"dead: nothing can fire", Marking{Dead: true}, func(m Marking) bool { return m.Dead && !m.Faulty }},
		{"dead, with a fault", Marking{Dead: true, Faulty: true}, func(m Marking) bool { return m.Faulty }},
		{"home: always within reach", Marking{Home: true}, func(m Marking) bool { return m.Home }},
		{"unexplored", Marking{Unexplored: true}, func(m Marking) bool { return m.Unexplored }},
	} {
		if slices.ContainsFunc(d.markings, entry.is) {
			addMarking(scene, "", "", draw.XYWH(x, y, size, size), entry.sample, false)
			explain(entry.text)
		}
	}
}
