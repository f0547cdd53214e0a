package editor

import (
	"unicode"
	"unicode/utf8"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/views/design"
)

// Refresh draws the overlay again: the preview of a gesture, or else the selection and its controls.
func (e *Editor) Refresh() {
	overlay := &draw.Scene{}
	defer e.host.SetOverlay(overlay)
	if e.preview != nil {
		overlay.Add(e.preview...)
		return
	}
	overlay.Add(e.outlines(e.Picked())...)
	if g := e.Group(); g != nil {
		overlay.Add(litFrame(g.Box, draw.Accent))
	}
	if e.choice.ID != "" && e.drawing.Node(e.choice.ID) == nil {
		for _, n := range e.drawing.Nodes {
			if n.Store == e.choice.ID {
				shape := outline(n.StoreShape(), draw.Accent)
				shape.Fill = draw.AccentSoft
				overlay.Add(shape)
			}
		}
	}
	if a := e.drawing.Arrow(e.hover.Hit); a != nil {
		overlay.Add(litArrow(a.Path, draw.Accent))
		overlay.Add(e.bubble(a.Clipped(), e.hover.At, draw.Ink)...)
	}
	if a := e.Arrow(); a != nil {
		overlay.Add(litArrow(a.Path, draw.Accent))
		overlay.Add(e.endHandles(a)...)
	}
	hovered := e.nodeAt(e.hover.Hit)
	if n := e.Single(); n != nil && n != hovered {
		overlay.Add(e.handles(n)...)
	}
	overlay.Add(e.padItems()...)
	if hovered != nil {
		overlay.Add(e.handles(hovered)...)
		if part, _ := design.ParseID(e.hover.Hit); part != exitPart {
			overlay.Add(e.bubble(hovered.Clipped(part), e.hover.At, draw.Ink)...)
		}
	}
}

// outlines marks those of some shapes that are in view as selected.
func (e *Editor) outlines(nodes []*design.Node) []draw.Item {
	var items []draw.Item
	seen := e.seen()
	for _, n := range nodes {
		if len(nodes) == 1 || seen.Overlaps(n.Box()) {
			items = append(items, n.Chosen()...)
		}
	}
	return items
}

func outline(shape draw.Item, color draw.Color) draw.Item {
	shape.Stroke, shape.Width = color, 2
	return shape
}

func litArrow(path []draw.Point, color draw.Color) draw.Item {
	line := design.ArrowItem(path, color)
	line.Width = 2.2
	return line
}

func litFrame(box draw.Rect, color draw.Color) draw.Item {
	return outline(draw.Item{Rect: box, Radius: 12}, color)
}

// sentence starts a refusal with a capital.
func sentence(err error) string {
	first, size := utf8.DecodeRuneInString(err.Error())
	return string(unicode.ToUpper(first)) + err.Error()[size:]
}

// bubble is a message under a point, inside the view and at its natural size whatever the zoom.
func (e *Editor) bubble(text string, at draw.Point, color draw.Color) []draw.Item {
	if text == "" {
		return nil
	}
	const lineHeight = 16
	k, seen, font := 1/e.zoom(), e.seen(), draw.Font{Size: 12}
	lines, width := typeset.Wrap(text, font, max(80, min(440, seen.W/k-40)), 4), 0.0
	for _, line := range lines {
		width = max(width, typeset.Width(line, font))
	}
	box := draw.XYWH(at.X+10*k, at.Y+12*k, (width+18)*k, float64(lineHeight*len(lines)+10)*k)
	box.X = max(seen.X+4*k, min(box.X, seen.Right()-box.W-4*k))
	box.Y = max(seen.Y+4*k, min(box.Y, seen.Bottom()-box.H-4*k))
	items := []draw.Item{{Rect: box, Radius: 5 * k, Fill: color}}
	for i, line := range lines {
		row := draw.XYWH(box.X+9*k, box.Y+float64(5+lineHeight*i)*k, width*k, lineHeight*k)
		items = append(items, draw.Label(line, row, draw.Font{Size: font.Size * k}, draw.Surface, draw.Left))
	}
	return items
}
