package design

import (
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
)

// conditionRoom is the width of a condition, which may take three lines.
const conditionRoom = 150.0

// rows returns the arrow's count of rows, or "".
func (a *Arrow) rows(marks Marks) string {
	if count, found := marks.Events.Arrows[Hop{a.From.Task, a.To}]; found {
		return shortCount(count)
	}
	for port, rows := range marks.Rows[a.From.Task] {
		if strings.EqualFold(port, a.From.Port) {
			return shortCount(rows)
		}
	}
	return ""
}

// lines fits the arrow's name to its path: an exit's on one line, a condition on as many as the longest level stretch calls for.
func (a *Arrow) lines() []string {
	if a.name == "" {
		return nil
	}
	if edit.IsData(a.To) {
		return []string{typeset.Elide(a.name, smallFont, captionRoom)}
	}
	room := 70.0
	for i := 1; i < len(a.Path); i++ {
		if a.Path[i].Y == a.Path[i-1].Y {
			room = max(room, a.Path[i].Sub(a.Path[i-1]).Len()-12)
		}
	}
	return typeset.Wrap(a.name, smallFont, min(room, conditionRoom), 3)
}

// Clipped returns the arrow's name if the drawing shows only its start.
func (a *Arrow) Clipped() string {
	if lines := a.lines(); len(lines) > 0 && strings.HasSuffix(lines[len(lines)-1], "…") {
		return a.name
	}
	return ""
}

// label puts the arrow's name over it and its count of rows under it, on the last
// level stretch that has room: there, arrows that share an exit have parted.
func (a *Arrow) label(router *route.Router) (items []draw.Item) {
	if len(a.Path) < 2 {
		return nil
	}
	if a.slash {
		items = append(items, slash(a.Path))
	}
	lines, count := a.lines(), a.count
	if lines == nil && count == "" {
		return own(items, a.ID, 0)
	}
	width := max(widest(lines, smallFont), typeset.Width(count, smallBold)+10)
	at := labelSpot(a.Path, width, router)
	router.Avoid(draw.Around(at, width, 30))
	for i, line := range lines {
		items = append(items, draw.Label(line, draw.Around(at.Sub(draw.Pt(0, float64(14*(len(lines)-i)-3))), width, 14), smallFont, draw.Muted, draw.Center))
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
