package eventspanel

import (
	"slices"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/words"
	"millrace/ui/internal/chart"
	"millrace/ui/internal/look"
)

const tilesWidth = 316

// tile is one of the container's own figures.
type tile struct {
	name, value, remark string
	alarming            bool
	past                trace
	color               draw.Color
}

func (p *panel) tiles() [4]tile {
	r := p.reading
	rate := tile{name: "Rate", value: figure(r.Rate) + "/s", remark: words.Number(r.Handled) + " handled", past: r.handled, color: draw.Accent}
	if p.session == nil {
		rate.value = "Stopped"
	}
	lag := tile{name: "Lag", value: "None", remark: words.Number(r.Waiting) + " waiting", past: r.lag, color: draw.Accent}
	if r.Waiting > 0 && r.Lag > 0 {
		lag.value = span(r.Lag)
	}
	if r.Refused > 0 {
		lag.remark = counted(r.Refused, "sent back")
	}
	latency := tile{name: "Latency", value: "–", past: r.latency, color: draw.Accent}
	if r.Handled > 0 {
		latency.value, latency.remark = span(r.P50), "99% in "+span(r.P99)
	}
	failed := tile{name: "Failed", value: words.Number(r.Failed), remark: counted(r.Kept, "kept"), alarming: r.Failed > 0, past: r.failed, color: draw.Danger}
	return [4]tile{rate, lag, latency, failed}
}

func (p *panel) paintTiles(pen *chart.Pen, size fyne.Size) {
	const gap, inset, tallest = 6, 10, 110
	width, height := float32(int(size.Width-gap)/2), min(tallest, float32(int(size.Height-gap)/2))
	for i, t := range p.tiles() {
		x, y := float32(i%2)*(width+gap), float32(i/2)*(height+gap)
		pen.Box(x, y, width, height, 7, draw.Hairline)
		pen.Box(x+1, y+1, width-2, height-2, 6, draw.Surface)
		left, right, ink := x+inset, x+width-inset, draw.Ink
		if t.alarming {
			ink = draw.Danger
		}
		named := pen.Text(t.name, left, right, y+15, look.SmallBold, draw.Muted, draw.Left)
		pen.Text(t.remark, left+named+4, right, y+15, look.Small, draw.Muted, draw.Right)
		if height < 80 {
			pen.Text(t.value, left, left+72, y+height-18, look.Title, ink, draw.Left)
			paintTrace(pen, t.past, right-2*slots, y+height-10, 2*slots, height-38, t.color)
		} else {
			pen.Text(t.value, left, right, y+38, look.Title, ink, draw.Left)
			paintTrace(pen, t.past, right-4*slots, y+height-10, 4*slots, height-62, t.color)
		}
	}
}

// paintTrace draws a bar for each slot, upwards from a base line.
func paintTrace(pen *chart.Pen, t trace, left, base, width, height float32, color draw.Color) {
	pen.Box(left, base, width, 1, 0, draw.Hairline)
	top, step := slices.Max(t[:]), width/slots
	for i, v := range t {
		if v > 0 {
			tall := max(2, float32(int(height*float32(v/top))))
			pen.Box(left+float32(i)*step, base+1-tall, max(2, step-1), tall, 0, color)
		}
	}
}

// newLive is the page of the container's figures, and of each part's.
func newLive(p *panel) *page {
	var lines []partLine
	tiles := chart.NewSketch(fyne.NewSize(tilesWidth, 0), p.paintTiles)
	list := chart.NewList(rowHeight, func() int { return len(lines) },
		func(row int, pen *chart.Pen, size fyne.Size) { lines[row].paint(pen, size) },
		func(row int) { p.goTo(lines[row].id) })
	content := look.Row(0, look.Pad(10, 0, look.Column(0, look.Sized(0, 2, look.Grow()), look.Grow(tiles), look.Sized(0, 8, look.Grow()))), look.Grow(look.Dense(list)))
	return &page{title: "Live", content: content, show: func() string {
		advice := p.idleAdvice()
		if advice == "" {
			tiles.Refresh()
			if next := p.partLines(); !slices.Equal(next, lines) {
				lines = next
				list.Refresh()
			}
		}
		return advice
	}}
}
