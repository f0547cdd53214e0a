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
}

// Part says what sort of thing an item of the scene belongs to.
type Part byte

// The parts. All but an arrow are named by their task's id, and an arrow by its place in Arrows.
const (
	Nothing   Part = 0
	TaskPart  Part = 't'
	NotePart  Part = 'n'
	StorePart Part = 's'
	ArrowPart Part = 'a'
	ExitPart  Part = 'x' // a handle in an editor's overlay, named TASK or TASK.PORT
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
func (d *Drawing) Arrow(id string) *Arrow {
	part, name := ParseID(id)
	if i, err := strconv.Atoi(name); part == ArrowPart && err == nil && i < len(d.Arrows) {
		return d.Arrows[i]
	}
	return nil
}

// Scene routes the arrows and draws everything.
func (d *Drawing) Scene(ctx context.Context, marks Marks) (*draw.Scene, error) {
	var router route.Router
	for _, n := range d.Nodes {
		for _, box := range []draw.Rect{n.Box(), n.noteBox(), n.below()} {
			if box.W > 0 {
				router.Avoid(box)
			}
		}
	}
	scene := &draw.Scene{}
	for i, a := range d.Arrows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := d.byID[a.From.Task].Outlet(a.From.Port)
		a.Path = router.Route(from, d.byID[a.To].Inlet(a.Link, from.At))
		line := ArrowItem(a.Path, draw.Wire)
		line.ID = ArrowPart.ID(strconv.Itoa(i))
		scene.Add(line)
	}
	faults := map[string]model.Severity{}
	for _, diagnostic := range marks.Diagnostics {
		if faults[diagnostic.Task] != model.Error {
			faults[diagnostic.Task] = diagnostic.Severity
		}
	}
	for _, n := range d.Nodes {
		n.fault = faults[n.ID]
		scene.Add(n.Items()...)
		if fault := faults[n.Store]; n.Store != "" && fault != "" {
			scene.Add(badge(draw.Pt(n.cylinder().Right(), n.cylinder().Y+4), fault, StorePart.ID(n.ID))...)
		}
	}
	for i, a := range d.Arrows {
		scene.Add(d.arrowLabels(a, ArrowPart.ID(strconv.Itoa(i)), marks, &router)...)
	}
	return scene, nil
}

// ArrowItem draws a flow of rows along the given corners.
func ArrowItem(path []draw.Point, color draw.Color) draw.Item {
	return draw.Item{Shape: draw.Line, Points: draw.RoundCorners(path, 8), Stroke: color, Width: 1.4, Head: draw.Arrow}
}

// arrowLabels puts the exit's name over the arrow and its count of rows under it, on the last
// level stretch that has room: there, arrows that share an exit have parted.
func (d *Drawing) arrowLabels(a *Arrow, id string, marks Marks, router *route.Router) []draw.Item {
	from, name, count := d.byID[a.From.Task], a.From.Port, ""
	if i := from.exitIndex(a.From.Port); i >= 0 {
		name = from.Exits[i].Label
	}
	for port, rows := range marks.Rows[a.From.Task] {
		if strings.EqualFold(port, a.From.Port) {
			count = shortCount(rows)
		}
	}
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
	for i := range items {
		items[i].ID = id
	}
	return items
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
	for _, spot := range spots {
		if router.Free(draw.Around(spot, width, 36)) {
			return spot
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
