// Package design draws a process in the BPMN4ETL notation.
package design

import (
	"context"
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
)

// Sizes, in scene units.
const (
	Grid        = 10.0 // shapes snap to it
	TaskWidth   = 112.0
	TaskHeight  = 64.0
	gatewaySize = 52.0
	storeWidth  = 34.0
	storeHeight = 36.0
	captionRoom = 104.0 // the width of a name under a store or a gateway
	nameRoom    = TaskWidth - 16
	noteWidth   = 156.0
	tether      = 16.0 // the dotted line to an annotation
	storeTether = 22.0
)

var (
	nameFont    = draw.Font{Size: 12, Bold: true}
	smallFont   = draw.Font{Size: draw.SmallText}
	smallBold   = draw.Font{Size: draw.SmallText, Bold: true}
	captionFont = draw.Font{Size: 12}
)

// Drawing is a process measured and placed. Once Place has returned it is only read.
type Drawing struct {
	Scenario *model.Scenario
	Process  string
	Nodes    []*Node
	Arrows   []*Arrow
	byID     map[string]*Node
}

// Node is a task with the annotation above it and the store below it.
type Node struct {
	ID, Kind string
	Center   draw.Point
	Exits    []kinds.Exit
	Store    string // the id of the store that it reads or writes, if that exists

	gateway, writes bool
	pinned          bool
	fault           model.Severity // the worst of its diagnostics; set by Scene
	forks           bool           // an arrow leaves downwards, so what is drawn below steps aside
	name, storeName []string
	note            []noteLine
	noteWidth       float64
}

// Arrow is a link between two tasks of the drawing.
type Arrow struct {
	edit.Link
	Path []draw.Point // its corners; set by Scene
}

// Read measures the tasks of a process. Annotations are left out unless notes is set.
func Read(s *model.Scenario, process string, notes bool) *Drawing {
	d := &Drawing{Scenario: s, Process: process, byID: map[string]*Node{}}
	tasks := edit.Tasks(s, process).Entries()
	for _, task := range tasks {
		n := readNode(s, task.Key, task.Value, notes)
		d.Nodes, d.byID[n.ID] = append(d.Nodes, n), n
	}
	for _, task := range tasks {
		for _, link := range edit.Links(task.Key, task.Value) {
			if from := d.byID[link.From.Task]; from != nil && link.From.Task != link.To {
				d.Arrows = append(d.Arrows, &Arrow{Link: link})
				from.forks = from.forks || from.exitIndex(link.From.Port) != 0
			}
		}
	}
	return d
}

func readNode(s *model.Scenario, id string, task model.Value, notes bool) *Node {
	n := &Node{ID: id, Kind: task.Get("kind").Text(), Exits: edit.Exits(task)}
	n.gateway, n.writes = edit.KindOf(task).Gateway, len(n.Exits) == 0
	n.Center, n.pinned = edit.Position(s, id)
	n.name = typeset.Wrap(edit.Label(id, task), nameFont, nameRoom, 2)
	store := edit.Get(s, "stores", task.Get("store").Text())
	if store.Shape() != model.Absent {
		n.Store = task.Get("store").Text()
		n.storeName = typeset.Wrap(edit.Label(n.Store, store), captionFont, captionRoom, 2)
	}
	if notes {
		n.note, n.noteWidth = wrapNote(annotation(task, store))
	}
	return n
}

// Node returns the node of a task, or nil.
func (d *Drawing) Node(id string) *Node { return d.byID[id] }

// Loose returns the centres of the tasks that the scenario does not place.
func (d *Drawing) Loose() map[string]draw.Point {
	centres := map[string]draw.Point{}
	for _, n := range d.Nodes {
		if !n.pinned {
			centres[n.ID] = n.Center
		}
	}
	return centres
}

// Picture lays out and draws a process, for a file or a report.
func Picture(ctx context.Context, s *model.Scenario, process string, marks Marks) (*draw.Scene, error) {
	d := Read(s, process, true)
	if err := d.Place(ctx, nil); err != nil {
		return nil, err
	}
	return d.Scene(ctx, marks)
}

// Sketch returns a lone new task of a kind, to show while it is being dragged in.
func Sketch(kind *kinds.Kind, center draw.Point) *Node {
	return &Node{Kind: kind.Name, Center: center, gateway: kind.Gateway, name: typeset.Wrap(kind.Title, nameFont, nameRoom, 2)}
}

// Moved returns a copy of the node somewhere else.
func (n *Node) Moved(by draw.Point) *Node {
	moved := *n
	moved.Center = n.Center.Add(by)
	return &moved
}

// Box is the task's own shape.
func (n *Node) Box() draw.Rect {
	if n.gateway {
		return draw.Around(n.Center, gatewaySize, gatewaySize)
	}
	return draw.Around(n.Center, TaskWidth, TaskHeight)
}

// Bounds holds the task and all that is drawn with it.
func (n *Node) Bounds() draw.Rect { return n.Box().Union(n.noteBox()).Union(n.below()) }

func (n *Node) noteBox() draw.Rect {
	if len(n.note) == 0 {
		return draw.Rect{}
	}
	height := smallFont.LineHeight()*float64(len(n.note)) + 6
	// All annotations of a row end on one line. A wide one is centred, to keep clear of its neighbours.
	left := n.Center.X - max(n.noteWidth, TaskWidth)/2
	return draw.XYWH(left, n.Center.Y-TaskHeight/2-tether-height, n.noteWidth, height)
}

// below holds the store and its name, or a gateway's name.
func (n *Node) below() draw.Rect {
	lines, font, box := n.storeName, captionFont, n.Box()
	top, height := box.Bottom()+storeTether, storeHeight+2
	if n.gateway {
		lines, font, top, height = n.name, nameFont, box.Bottom()+7, 0
	} else if n.Store == "" {
		return draw.Rect{}
	}
	width := storeWidth
	for _, line := range lines {
		width = max(width, typeset.Width(line, font))
	}
	left := n.Center.X - width/2
	if n.forks {
		left = min(left, n.fork().At.X-12-width)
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
	return port
}

// Outlet is where an exit's arrows start: the first exit to the right, the others downwards.
func (n *Node) Outlet(port string) route.Port {
	if n.exitIndex(port) == 0 {
		return route.Side(n.Box(), route.East)
	}
	return n.fork()
}

// Inlet is where an arrow from a point ends. Any flow but the first comes in from below if it can.
func (n *Node) Inlet(link edit.Link, from draw.Point) route.Port {
	port := route.Side(n.Box(), route.West)
	switch {
	case link.Key == "from" && link.Index == 0 || n.gateway:
	case from.Y > n.Box().Bottom()+Grid && !n.forks && n.Store == "":
		port = route.Side(n.Box(), route.South)
	case from.Y < n.Center.Y:
		port.At.Y -= 2 * Grid
	default:
		port.At.Y += 2 * Grid
	}
	return port
}
