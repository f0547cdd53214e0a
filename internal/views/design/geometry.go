package design

import (
	"cmp"
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/kinds"
)

// Moved returns a copy of the node somewhere else.
func (n *Node) Moved(by draw.Point) *Node {
	moved := *n
	moved.Center, moved.items = n.Center.Add(by), nil
	return &moved
}

// Box is the task's own shape.
func (n *Node) Box() draw.Rect {
	if n.IsNote {
		return draw.Around(n.Center, n.nameWidth+2*notePadding, captionFont.LineHeight()*float64(len(n.name))+2*notePadding)
	}
	switch n.form {
	case gatewayForm:
		return draw.Around(n.Center, gatewaySize, gatewaySize)
	case eventForm:
		return draw.Around(n.Center, eventSize, eventSize)
	}
	return draw.Around(n.Center, TaskWidth, TaskHeight)
}

// Bounds holds the task and all that is drawn with it.
func (n *Node) Bounds() draw.Rect {
	return n.Box().Union(n.noteBox()).Union(n.below()).Union(n.boundary())
}

func (n *Node) noteBox() draw.Rect {
	if len(n.note) == 0 {
		return draw.Rect{}
	}
	height := smallFont.LineHeight()*float64(len(n.note)) + 6
	// All annotations of a row end on one line. A wide one is centred, to keep clear of its neighbours.
	left := n.Center.X - max(n.noteWidth, TaskWidth)/2
	if n.form == eventForm {
		return draw.XYWH(n.Center.X-eventSize/2-Grid, n.Box().Y-tether-height, n.noteWidth, height)
	}
	return draw.XYWH(left, n.Center.Y-TaskHeight/2-tether-height, n.noteWidth, height)
}

// below holds the store and its name, or a gateway's name.
func (n *Node) below() draw.Rect {
	lines, font, box := n.storeName, captionFont, n.Box()
	top, height := box.Bottom()+storeTether, storeHeight+2
	if n.form != taskForm {
		lines, font, top, height = n.name, nameFont, box.Bottom()+9, 0
	}
	if n.form == taskForm && n.Store == "" || n.form != taskForm && n.title == "" {
		return draw.Rect{}
	}
	width := max(storeWidth, n.nameWidth)
	left := n.Center.X - width/2
	if n.forks {
		left = min(left, n.fork().At.X-12-width)
	} else if n.gathers {
		left = n.Center.X + 12
	}
	return draw.XYWH(left, top, width, height+font.LineHeight()*float64(len(lines)))
}

func (n *Node) exitIndex(port string) int {
	return slices.IndexFunc(n.Exits, func(e kinds.Exit) bool { return strings.EqualFold(e.Port, port) })
}

// fork is where the exits after the first leave.
func (n *Node) fork() route.Port {
	port := route.Side(n.Box(), route.South)
	if n.Store != "" {
		port.At.X += TaskWidth/2 - 16
	}
	if n.bounded {
		port.At = port.At.Add(draw.Pt(boundaryOffset, n.boundary().H/2))
	}
	return port
}

// Outlet is where an exit's arrows start: the first exit to the right, the others downwards.
func (n *Node) Outlet(port string) route.Port {
	if n.exitIndex(port) == 0 {
		return route.Side(n.Box(), route.East)
	}
	return n.fork()
}

// NameBox is where the name of a task, or the text of a note, is typed.
func (n *Node) NameBox() draw.Rect {
	if n.form != taskForm {
		return cmp.Or(n.below(), draw.XYWH(n.Box().X, n.Box().Bottom()+9, n.Box().W, nameFont.LineHeight()))
	}
	if n.IsNote {
		return n.Box()
	}
	return draw.Around(n.Center.Add(draw.Pt(0, 12)), TaskWidth, 2*nameFont.LineHeight())
}

// StoreNameBox is where the name of the task's store is typed.
func (n *Node) StoreNameBox() draw.Rect {
	room, top := n.below(), n.cylinder().Bottom()+2
	return draw.XYWH(room.X, top, room.W, room.Bottom()-top)
}
