// Package design draws a data process, a level of the control flow or the events, in the BPMN4ETL notation.
package design

import (
	"context"
	"strconv"
	"strings"

	"millrace/internal/draw"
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

// Drawing is a process measured and placed. Once Scene has returned it is only read.
type Drawing struct {
	Scenario *model.Scenario
	Process  string  // or a control level, or the events
	Nodes    []*Node // the tasks, then the notes
	Arrows   []*Arrow
	Groups   []*Group

	notation  notation
	byID      map[string]*Node
	byInlet   map[string]*Arrow
	annotated bool
	known     map[string]draw.Point // where unplaced shapes were first laid out
	earlier   *Drawing              // what Scene may reuse
}

// Node is a task with the annotation above it and the store below it, or a free note.
type Node struct {
	ID, Kind string
	Center   draw.Point
	Exits    []kinds.Exit
	Store    string // the id of the store that it reads or writes, if that exists
	IsNote   bool

	notation          notation
	form              form
	writes            bool
	bounded           bool   // its second exit is an event on its edge
	title             string // the whole of name
	feeders           []*Arrow
	pinned            bool
	fault, storeFault model.Severity // the worst of the diagnostics; set by Scene
	figures           figures        // likewise
	forks             bool           // an arrow leaves downwards, so what is drawn below steps aside
	gathers           bool           // arrows come in from below, so it steps to the right
	name, storeName   []string
	nameWidth         float64 // of what is written outside a task's shape, or in a note
	note              []noteLine
	noteWidth         float64
	links             []edit.Link
	task, related     model.Value // what it was measured from
	items             []draw.Item // its part of the scene
}

// Arrow is a link between two tasks of the drawing.
type Arrow struct {
	edit.Link
	ID   string       // of its items
	Path []draw.Point // its corners; set by Scene

	role
	name, count string
	line        draw.Item
	labels      []draw.Item
}

// Read measures the tasks of a process. Annotations are left out unless notes is set.
func Read(s *model.Scenario, process string, notes bool) *Drawing {
	return new(Drawing).Next(s, process, notes)
}

// Next is Read for the scenario after an edit. What has not changed is not measured, routed or drawn again.
func (d *Drawing) Next(s *model.Scenario, process string, notes bool) *Drawing {
	sheet := edit.SheetOf(process)
	tasks := sheet.Shapes(s)
	next := &Drawing{Scenario: s, Process: process, notation: notationOf(process), annotated: notes, known: d.known, earlier: d,
		byID: make(map[string]*Node, len(tasks)), byInlet: make(map[string]*Arrow, len(tasks))}
	if d.Process != process || d.annotated != notes {
		next.earlier = new(Drawing)
	}
	add := func(n Node) {
		n.Center, n.pinned = edit.Position(s, n.ID)
		n.forks, n.items, n.feeders = false, nil, nil
		next.Nodes, next.byID[n.ID] = append(next.Nodes, &n), &n
	}
	for _, task := range tasks {
		related := next.notation.related(s, task.Key, task.Value)
		if old := next.earlier.byID[task.Key]; old != nil && !old.IsNote && old.task.Equal(task.Value) && old.related.Equal(related) {
			add(*old)
		} else {
			add(next.readNode(task.Key, task.Value, related, notes))
		}
	}
	for _, n := range next.Nodes {
		for _, link := range n.links {
			if from, to := next.byID[link.From.Task], next.byID[link.To]; from != nil && to != nil && from != to {
				a := &Arrow{Link: link, ID: ArrowPart.ID(link.Key + strconv.Itoa(link.Index) + " " + n.ID)}
				next.Arrows, next.byInlet[a.ID], to.feeders = append(next.Arrows, a), a, append(to.feeders, a)
			}
		}
	}
	next.notation.join(next)
	next.readGroups()
	for _, note := range edit.Notes(s, process).Entries() {
		if next.byID[note.Key] == nil {
			add(readNote(note.Key, note.Value))
		}
	}
	return next
}

func (d *Drawing) readNode(id string, task, related model.Value, notes bool) Node {
	sheet := edit.SheetOf(d.Process)
	n := Node{ID: id, Kind: task.Get("kind").Text(), Exits: sheet.Exits(task), links: sheet.Links(id, task), notation: d.notation, task: task, related: related}
	n.note, n.noteWidth = wrapNote(d.notation.describe(&n, notes))
	n.name = typeset.Wrap(oneLine(n.title), nameFont, nameRoom, 2)
	if n.nameWidth = widest(n.storeName, captionFont); n.form != taskForm {
		n.nameWidth = widest(n.name, nameFont)
	}
	return n
}

func widest(lines []string, font draw.Font) (width float64) {
	for _, line := range lines {
		width = max(width, typeset.Width(line, font))
	}
	return width
}

// Clipped returns the whole name of a task, or of its store, if the drawing shows only its start.
func (n *Node) Clipped(part Part) string {
	lines, whole := n.name, n.title
	if part == StorePart {
		lines, whole = n.storeName, edit.Label(n.Store, n.related)
	}
	if n.IsNote || len(lines) == 0 || !strings.HasSuffix(lines[len(lines)-1], "…") {
		return ""
	}
	return whole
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
func (d *Drawing) Sketch(kind *kinds.Kind, center draw.Point) *Node {
	n := d.readNode("", edit.NewShape(kind).With("label", model.Text(kind.Title)), model.Value{}, false)
	n.Center = center
	return &n
}

// Annotated reports whether the tasks have their annotations.
func (d *Drawing) Annotated() bool { return d.annotated }
