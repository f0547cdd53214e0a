package design

import (
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/internal/words"
	"millrace/model"
)

const (
	notePadding  = 10.0
	noteRoom     = 190.0
	groupPadding = 14.0
	groupTitle   = 22.0
)

func readNote(id string, text model.Value) Node {
	n := Node{ID: id, IsNote: true, task: text}
	for line := range strings.SplitSeq(words.Clip(strings.TrimSpace(text.Text()), 4000), "\n") {
		wrapped := typeset.Wrap(line, captionFont, noteRoom, 0)
		if len(wrapped) == 0 {
			wrapped = []string{""}
		}
		n.name = append(n.name, wrapped...)
	}
	n.nameWidth = max(4*Grid, widest(n.name, captionFont))
	return n
}

func (n *Node) freeNoteItems() []draw.Item {
	sheet := n.Shape(0)
	sheet.Fill, sheet.Stroke = draw.WarningSoft, draw.Border
	return own(append([]draw.Item{sheet}, typeset.Block(n.name, n.Box().Grow(-notePadding), captionFont, draw.Ink, draw.Left)...), TaskPart.ID(n.ID), 0)
}

// arrangeNotes adds the notes to the centres of the tasks. Each goes over the task that it was nearest to, or else over the first.
func (d *Drawing) arrangeNotes(centres map[string]draw.Point) {
	first := slices.IndexFunc(d.Nodes, func(n *Node) bool { return n.IsNote })
	if first < 0 {
		return
	}
	var taken draw.Index
	for _, n := range d.Nodes[:first] {
		taken.Add(n.Bounds().Move(centres[n.ID].Sub(n.Center)))
	}
	for _, note := range d.Nodes[first:] {
		at, nearest := origin, -1.0
		for _, n := range d.Nodes[:first] {
			if away := n.Center.Sub(note.Center).Len(); nearest < 0 || note.pinned && away < nearest {
				at, nearest = centres[n.ID], away
			}
		}
		box := note.Box().Move(at.Sub(note.Center))
		for overlaps(&taken, box.Grow(groupPadding+groupTitle+Grid)) {
			box.Y -= Grid
		}
		taken.Add(box)
		centres[note.ID] = Snap(box.Center())
	}
}

// Group is a named frame round some tasks.
type Group struct {
	ID, Label string
	Members   []*Node
	Box       draw.Rect // set by Scene
}

func (d *Drawing) readGroups() {
	for _, entry := range edit.Groups(d.Scenario, d.Process).Entries() {
		g := &Group{ID: entry.Key, Label: edit.Label(entry.Key, entry.Value)}
		for _, id := range edit.Texts(entry.Value.Get("tasks")) {
			if n := d.byID[id]; n != nil {
				g.Members = append(g.Members, n)
			}
		}
		if g.Members != nil {
			d.Groups = append(d.Groups, g)
		}
	}
}

// Group returns the group with an id, or nil.
func (d *Drawing) Group(id string) *Group {
	if i := slices.IndexFunc(d.Groups, func(g *Group) bool { return g.ID == id }); i >= 0 {
		return d.Groups[i]
	}
	return nil
}

// Frame returns the box of a group of nodes.
func Frame(members []*Node) draw.Rect {
	var box draw.Rect
	for _, n := range members {
		box = box.Union(n.Bounds())
	}
	box = box.Grow(groupPadding)
	return draw.XYWH(box.X, box.Y-groupTitle, box.W, box.H+groupTitle)
}

// TitleBox is where the name of a group with the given frame is written.
func TitleBox(frame draw.Rect) draw.Rect {
	return draw.XYWH(frame.X+groupPadding, frame.Y+6, frame.W-2*groupPadding, groupTitle)
}

// Items draws the group in a frame. Only its name and its edge take clicks.
func (g *Group) Items(frame draw.Rect) []draw.Item {
	title, r := TitleBox(frame), frame
	name := typeset.Elide(oneLine(g.Label), nameFont, title.W)
	edge := []draw.Point{r.Min(), draw.Pt(r.Right(), r.Y), draw.Pt(r.Right(), r.Bottom()), draw.Pt(r.X, r.Bottom()), r.Min()}
	top := edge[0].Lerp(edge[1], 0.5)
	edge = draw.RoundCorners(append(append([]draw.Point{top}, edge[1:]...), top), 12)
	return own([]draw.Item{
		{Shape: draw.Line, Points: edge, Stroke: draw.Border, Dash: draw.Dashed, Width: 1.2},
		draw.Label(name, title, nameFont, draw.Muted, draw.Left),
	}, GroupPart.ID(g.ID), 0)
}
