package design

import (
	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/model"
)

// dataNotation draws a data process: tasks with their stores, and flows of rows.
type dataNotation struct{}

func (dataNotation) related(s *model.Scenario, _ string, task model.Value) model.Value {
	return edit.Get(s, "stores", task.Get("store").Text())
}

func (dataNotation) describe(n *Node, notes bool) []noteLine {
	if n.title, n.writes = edit.Label(n.ID, n.task), len(n.Exits) == 0; edit.KindOf(n.task).Gateway {
		n.form = gatewayForm
	}
	if n.related.Shape() != model.Absent {
		n.Store = n.task.Get("store").Text()
		n.storeName = typeset.Wrap(oneLine(edit.Label(n.Store, n.related)), captionFont, captionRoom, 2)
	}
	if !notes {
		return nil
	}
	return annotation(n.task, n.related)
}

func (dataNotation) join(d *Drawing) {
	for _, a := range d.Arrows {
		from := d.byID[a.From.Task]
		exit := from.exitIndex(a.From.Port)
		a.joins = a.Key != "from" || a.Index > 0
		a.main, from.forks = !a.joins && exit == 0, from.forks || exit != 0
		if a.name = a.From.Port; exit >= 0 {
			a.name = from.Exits[exit].Label
		}
	}
}

func (dataNotation) settle(*Drawing) {}

func (dataNotation) arrange(d *Drawing, boxes []draw.Rect) map[string]draw.Point {
	return d.inRows(boxes)
}

// ends brings any flow but the first in from below if it can.
func (dataNotation) ends(a *Arrow, from, to *Node) (start, end route.Port) {
	start, end = from.Outlet(a.From.Port), route.Side(to.Box(), route.West)
	switch {
	case !a.joins || to.form != taskForm:
	case (start.At.Y > to.Box().Bottom()+Grid || start.Facing == route.South && start.At.Y > to.Center.Y) && !to.forks && to.Store == "":
		end = route.Side(to.Box(), route.South)
	case start.At.Y < to.Center.Y:
		end.At.Y -= 2 * Grid
	default:
		end.At.Y += 2 * Grid
	}
	return start, end
}

func (dataNotation) body(n *Node, shape draw.Item) []draw.Item {
	icon := draw.Item{Shape: draw.Icon, Text: n.Kind, Stroke: draw.Accent, Rect: draw.Around(n.Center.Add(draw.Pt(0, 1)), 20, 20)}
	nameBox := n.below()
	if n.form == taskForm {
		height := nameFont.LineHeight() * float64(len(n.name))
		icon.Rect = draw.XYWH(n.Center.X-10, n.Center.Y-(23+height)/2, 20, 20)
		nameBox = draw.XYWH(shape.Rect.X, icon.Rect.Bottom()+3, shape.Rect.W, height)
	}
	return append([]draw.Item{shape, icon}, typeset.Block(n.name, nameBox, nameFont, draw.Ink, draw.Center)...)
}
