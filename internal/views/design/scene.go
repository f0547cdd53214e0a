package design

import (
	"context"
	"strconv"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/draw/typeset"
	"millrace/internal/words"
	"millrace/model"
)

// Marks is what is drawn on a process besides its tasks.
type Marks struct {
	Diagnostics []model.Diagnostic
	Rows        map[string]map[string]int64 // by task and port
	Highlight   Highlight
	Steps       map[string]StepMark // by the key of a step
}

// Part says what sort of thing an item of the scene belongs to.
type Part byte

// The parts. Those of a task or a free note are named by its id.
const (
	Nothing   Part = 0
	TaskPart  Part = 't'
	NotePart  Part = 'n'
	StorePart Part = 's'
	ArrowPart Part = 'a'
	GroupPart Part = 'g'
)

// ID returns the item id of the named part.
func (p Part) ID(name string) string { return string(rune(p)) + name }

// ParseID is the reverse of Part.ID.
func ParseID(id string) (Part, string) {
	if id == "" {
		return Nothing, ""
	}
	return Part(id[0]), id[1:]
}

// Arrow returns the arrow that an item id names, or nil.
func (d *Drawing) Arrow(id string) *Arrow { return d.byInlet[id] }

// Scene routes the arrows and draws everything.
func (d *Drawing) Scene(ctx context.Context, marks Marks) (*draw.Scene, error) {
	for _, g := range d.Groups {
		g.Box = Frame(g.Members)
	}
	if err := d.route(ctx, marks); err != nil {
		return nil, err
	}
	faults := map[string]model.Severity{}
	for _, diagnostic := range marks.Diagnostics {
		if faults[diagnostic.Task] != model.Error {
			faults[diagnostic.Task] = diagnostic.Severity
		}
	}
	size := len(d.Arrows) + 4*len(d.Groups)
	for _, n := range d.Nodes {
		n.fault, n.storeFault, n.figures = faults[n.ID], faults[n.Store], marks.Highlight.on(n)
		if old := d.earlier.byID[n.ID]; n.same(old) && old.fault == n.fault && old.storeFault == n.storeFault && old.figures == n.figures {
			n.items = old.items
		} else {
			n.items = n.Items()
		}
		size += len(n.items)
	}
	for _, a := range d.Arrows {
		size += len(a.labels)
	}
	d.earlier = new(Drawing)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	items := make([]draw.Item, 0, size)
	for _, g := range d.Groups {
		items = append(items, g.Items(g.Box)...)
	}
	for _, a := range d.Arrows {
		items = append(items, a.line)
	}
	first := len(items)
	for _, n := range d.Nodes {
		items = append(items, n.items...)
	}
	for _, a := range d.Arrows {
		items = append(items, a.labels...)
	}
	scene := &draw.Scene{}
	scene.Add(items...)
	for _, n := range d.Nodes { // point into the scene, so that the items are held once
		n.items = scene.Items()[first : first+len(n.items)]
		first += len(n.items)
	}
	return scene, nil
}

// ArrowItem draws a flow of rows along the given corners.
func ArrowItem(path []draw.Point, color draw.Color) draw.Item {
	return draw.Item{Shape: draw.Line, Points: draw.RoundCorners(path, 8), Stroke: color, Width: 1.4, Head: draw.Arrow}
}

// words returns the name of an arrow's exit and its count of rows. Either may be empty.
func (d *Drawing) words(a *Arrow, marks Marks) (name, count string) {
	from, name := d.byID[a.From.Task], a.From.Port
	if i := from.exitIndex(a.From.Port); i >= 0 {
		name = from.Exits[i].Label
	}
	for port, rows := range marks.Rows[a.From.Task] {
		if strings.EqualFold(port, a.From.Port) {
			count = shortCount(rows)
		}
	}
	return name, count
}

// label puts the exit's name over the arrow and its count of rows under it, on the last
// level stretch that has room: there, arrows that share an exit have parted.
func (a *Arrow) label(router *route.Router) []draw.Item {
	name, count := a.name, a.count
	if name == "" && count == "" || len(a.Path) < 2 {
		return nil
	}
	name = typeset.Elide(name, smallFont, captionRoom)
	width := max(typeset.Width(name, smallFont), typeset.Width(count, smallBold)+10)
	at := labelSpot(a.Path, width, router)
	router.Avoid(draw.Around(at, width, 30))
	var items []draw.Item
	if name != "" {
		items = append(items, draw.Label(name, draw.Around(at.Sub(draw.Pt(0, 11)), width, 14), smallFont, draw.Muted, draw.Center))
	}
	if count != "" {
		pill := draw.Around(at.Add(draw.Pt(0, 14)), typeset.Width(count, smallBold)+10, 16)
		items = append(items, draw.Item{Rect: pill, Radius: 8, Fill: draw.AccentSoft}, draw.Label(count, pill, smallBold, draw.Accent, draw.Center))
	}
	return own(items, a.ID, 0)
}

func labelSpot(path []draw.Point, width float64, router *route.Router) draw.Point {
	var spots []draw.Point
	for _, level := range []bool{true, false} {
		for i := len(path) - 1; i > 0; i-- {
			a, b := path[i-1], path[i]
			switch {
			case level && a.Y == b.Y && b.Sub(a).Len() >= width+6:
				spots = append(spots, a.Lerp(b, 0.5).Sub(draw.Pt(2, 0)), a.Lerp(b, 0.25), a.Lerp(b, 0.75))
			case !level && a.X == b.X:
				aside := draw.Pt(width/2+6, 0)
				spots = append(spots, a.Lerp(b, 0.5).Add(aside), a.Lerp(b, 0.5).Sub(aside))
			}
		}
	}
	for _, free := range []func(draw.Rect) bool{router.Clear, router.Free} { // best where no other arrow runs
		for _, spot := range spots {
			if free(draw.Around(spot.Sub(draw.Pt(0, 14)), width+4, 16)) && free(draw.Around(spot.Add(draw.Pt(0, 13)), width, 10)) {
				return spot
			}
		}
	}
	return draw.Along(path, 0.5)
}

// shortCount keeps a count narrow enough for the gap between two tasks.
func shortCount(n int64) string {
	switch {
	case n >= 1e9:
		return strconv.FormatFloat(float64(n)/1e9, 'f', 1, 64) + "G"
	case n >= 1e6:
		return strconv.FormatFloat(float64(n)/1e6, 'f', 1, 64) + "M"
	case n >= 1e5:
		return strconv.FormatInt(n/1e3, 10) + "k"
	}
	return words.Number(n)
}
