package design

import (
	"context"

	"millrace/internal/draw"
	"millrace/internal/draw/route"
)

const (
	// An arrow this near to a shape that came, went or moved is routed again.
	disturbance = 3 * Grid
	// detour is how far from its ends the router may lead an arrow.
	detour = 300.0
)

// same reports whether a node covers the same ground with the same words as an earlier one.
func (n *Node) same(old *Node) bool {
	return old != nil && old.Center == n.Center && old.forks == n.forks && old.gathers == n.gathers && old.task.Equal(n.task) && old.related.Equal(n.related)
}

// Ends returns the ports that an arrow joins, with its tasks where the two nodes are.
func (a *Arrow) Ends(from, to *Node) (route.Port, route.Port) {
	return from.notation.ends(a, from, to)
}

// Leaving returns a copy of the arrow that starts at another exit.
func (a *Arrow) Leaving(port string) *Arrow {
	other := *a
	other.From.Port = port
	return &other
}

// route gives each arrow its path and labels: those of the earlier drawing, unless something near it has changed.
func (d *Drawing) route(ctx context.Context, marks Marks) error {
	d.notation.settle(d)
	changed := d.changes()
	var fresh, kept []*Arrow
	var region draw.Index
	for _, a := range d.Arrows {
		a.count = a.rows(marks)
		old := d.earlier.byInlet[a.ID]
		if old != nil && old.Link == a.Link && old.role == a.role && old.name == a.name && old.count == a.count && len(old.Path) > 1 && !touches(changed, old.Path) {
			a.Path, a.line, a.labels = old.Path, old.line, old.labels
			kept = append(kept, a)
			continue
		}
		fresh = append(fresh, a)
		region.Add(d.byID[a.From.Task].Box().Union(d.byID[a.To].Box()).Grow(detour))
	}
	if fresh == nil {
		return nil
	}

	router := d.router(kept, func(area draw.Rect) bool { return len(fresh) > len(kept) || overlaps(&region, area) })
	for _, a := range fresh {
		if err := ctx.Err(); err != nil {
			return err
		}
		a.Path = router.Route(a.Ends(d.byID[a.From.Task], d.byID[a.To]))
		a.line = a.Item(a.Path)
		a.line.ID = a.ID
	}
	for _, g := range d.Groups { // arrows cross a frame, but their labels keep off it
		r := g.Box
		for _, edge := range [...]draw.Rect{draw.XYWH(r.X, r.Y, 2, r.H), draw.XYWH(r.Right()-2, r.Y, 2, r.H), draw.XYWH(r.X, r.Y, r.W, groupTitle), draw.XYWH(r.X, r.Bottom()-2, r.W, 2)} {
			router.Avoid(edge)
		}
	}
	for _, a := range fresh {
		a.labels = a.label(router)
	}
	return nil
}

// changes holds the ground of the shapes that differ from the earlier drawing, as it was and as it is.
func (d *Drawing) changes() *draw.Index {
	var changed draw.Index
	if len(d.earlier.Nodes) == 0 {
		return &changed
	}
	for _, n := range d.Nodes {
		if old := d.earlier.byID[n.ID]; !n.same(old) {
			changed.Add(n.Bounds().Grow(disturbance))
			if old != nil {
				changed.Add(old.Bounds().Grow(disturbance))
			}
		}
	}
	for _, g := range d.Groups {
		if old := d.earlier.Group(g.ID); old == nil || old.Box != g.Box {
			changed.Add(g.Box)
		}
	}
	for _, old := range d.earlier.Nodes {
		if d.byID[old.ID] == nil {
			changed.Add(old.Bounds().Grow(disturbance))
		}
	}
	return &changed
}

func touches(areas *draw.Index, path []draw.Point) bool {
	for i := 1; i < len(path); i++ {
		if overlaps(areas, draw.Enclose(path[i-1], path[i])) {
			return true
		}
	}
	return false
}

// router returns a router that knows the shapes and the kept arrows in the areas that matter.
func (d *Drawing) router(kept []*Arrow, matters func(draw.Rect) bool) *route.Router {
	var router route.Router
	for _, n := range d.Nodes {
		if matters(n.Bounds()) {
			n.obstruct(&router)
		}
	}
	for _, a := range kept {
		if matters(draw.Enclose(a.Path...)) {
			router.Keep(a.Path)
		}
	}
	return &router
}

func (n *Node) obstruct(router *route.Router) {
	below := n.below()
	if n.Store != "" && n.form == taskForm { // no arrow may part a task from its store
		below = below.Union(draw.XYWH(below.X, n.Box().Bottom(), below.W, storeTether))
	}
	for _, box := range [...]draw.Rect{n.Box(), n.noteBox(), below, n.boundary()} {
		if box.W > 0 {
			router.Avoid(box)
		}
	}
}

// Draft routes one arrow for a frame of a drag, with each node where now puts it. Among too many shapes for that, it goes straight.
func (d *Drawing) Draft(from, to route.Port, now func(*Node) *Node) []draw.Point {
	const crowd = 40
	area, count := draw.Enclose(from.At, to.At).Grow(Pitch), 0
	var router route.Router
	for _, n := range d.Nodes {
		if n = now(n); area.Contains(n.Center) {
			if count++; count > crowd {
				return route.Direct(from, to)
			}
			n.obstruct(&router)
		}
	}
	return router.Draft(func(draw.Rect) bool { return false }).Route(from, to)
}
