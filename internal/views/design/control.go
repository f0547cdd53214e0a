package design

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

// controlNotation draws a level of the control flow in BPMN.
type controlNotation struct{}

// related is the names of the process and the stores that a step mentions.
func (controlNotation) related(s *model.Scenario, _ string, step model.Value) model.Value {
	name := func(section string, id model.Value) model.Value {
		return edit.Optional(edit.Label(id.Text(), edit.Get(s, section, id.Text())))
	}
	return model.Map(model.Entry{Key: "process", Value: name("processes", step.Get("process"))},
		model.Entry{Key: "store", Value: name("stores", step.Get("store"))},
		model.Entry{Key: "for", Value: name("stores", step.Get("for").Get("store"))})
}

func (controlNotation) describe(n *Node, notes bool) []noteLine {
	_, id := edit.SplitStep(n.ID)
	kind := edit.SheetOf(edit.TopLevel).KindOf(n.task)
	switch plan.StepKind(n.Kind) {
	case plan.StartStep, plan.EndStep:
		n.form = eventForm
	case plan.AndStep, plan.XorStep:
		n.form = gatewayForm
	}
	if strings.TrimRight(id, "_0123456789") == n.Kind { // an id that only repeats the kind
		if id = ""; n.form == taskForm {
			id = kind.Title
		}
	}
	n.title, n.bounded = cmp.Or(n.task.Get("label").Text(), n.related.Get("process").Text(), id), n.form == taskForm
	if !notes {
		return nil
	}
	return stepAnnotation(kind, n.task, n.related)
}

func (controlNotation) join(d *Drawing) {
	out, in := map[string][]*Arrow{}, map[string]int{}
	for _, a := range d.Arrows {
		in[a.To]++
		if a.aborts = a.From.Port == edit.AbortPort; a.aborts {
			d.byID[a.From.Task].forks = true
		} else {
			out[a.From.Task] = append(out[a.From.Task], a)
		}
	}
	for _, n := range d.Nodes {
		n.forks = n.forks || n.form != taskForm && len(out[n.ID]) > 1
		n.gathers = n.form != taskForm && in[n.ID] > 1
		if n.Kind == string(plan.XorStep) {
			nameBranches(n, out[n.ID])
		}
	}
	// Lines are claimed depth first from the start, so that the first branch goes straight on and a handler of aborts never does.
	seen := map[string]bool{}
	var follow func(id string)
	follow = func(id string) {
		seen[id] = true
		straight := true
		for _, a := range out[id] {
			if !seen[a.To] {
				a.main, straight = straight, false
				follow(a.To)
			} else {
				a.joins = in[a.To] > 1
			}
		}
	}
	for _, first := range []bool{true, false} { // the second round finds what only a cycle leads to
		for _, n := range d.Nodes {
			if !seen[n.ID] && (!first || !slices.ContainsFunc(n.feeders, func(a *Arrow) bool { return !a.aborts })) {
				follow(n.ID)
			}
		}
	}
	for _, a := range d.Arrows {
		a.splits, a.merges = !a.aborts && len(out[a.From.Task]) > 1, in[a.To] > 1 && (d.byID[a.To].form == taskForm || len(out[a.To]) < 2)
	}
}

// nameBranches writes the conditions on the arrows out of an XOR.
func nameBranches(xor *Node, arrows []*Arrow) {
	when, hasDefault := map[edit.Link]string{}, false
	for _, way := range edit.Ways(xor.ID, xor.task) {
		when[way.Link] = oneLine(way.When)
	}
	for _, a := range arrows {
		switch a.name = when[a.Link]; {
		case a.name != "":
		case hasDefault:
			a.name = "When?"
		default:
			a.slash, hasDefault = len(arrows) > 1, true
		}
	}
}

func inRow(a, b *Node) bool { return math.Abs(a.Center.Y-b.Center.Y) <= TaskHeight/2 }

func (controlNotation) settle(d *Drawing) {
	nearest := map[*Node]*Node{}
	for _, a := range d.Arrows {
		from, to := d.byID[a.From.Task], d.byID[a.To]
		if best := nearest[from]; a.splits && inRow(from, to) && to.Center.X > from.Center.X && (best == nil || to.Center.X < best.Center.X) {
			nearest[from] = to
		}
	}
	for _, a := range d.Arrows {
		from, to := d.byID[a.From.Task], d.byID[a.To]
		a.yields = a.splits && inRow(from, to) && nearest[from] != to
	}
}

// ends uses the corners of a gateway that face the branches.
func (controlNotation) ends(a *Arrow, from, to *Node) (start, end route.Port) {
	start, end = from.Outlet(a.From.Port), route.Side(to.Box(), route.West)
	switch {
	case !a.splits || from.form != gatewayForm:
	case a.yields || !inRow(from, to) && to.Center.Y > from.Center.Y:
		start = route.Side(from.Box(), route.South)
	case !inRow(from, to) && len(from.note) == 0:
		start = route.Side(from.Box(), route.North)
	}
	switch {
	case !a.merges || to.form == taskForm:
	case start.At.Y > to.Box().Bottom() && start.Facing != route.North || start.Facing == route.South && inRow(from, to):
		end = route.Side(to.Box(), route.South)
	case start.At.Y < to.Box().Y && start.Facing == route.East && len(to.note) == 0:
		end = route.Side(to.Box(), route.North)
	}
	return start, end
}

// arrange stacks branches in the order of the file, and makes each column as wide as its shapes and conditions need.
func (controlNotation) arrange(d *Drawing, boxes []draw.Rect) map[string]draw.Point {
	for i := range boxes {
		boxes[i].Y = 0
	}
	centres := d.inRows(boxes)
	type reach struct{ shape, left, right, words float64 }
	columns := map[float64]reach{}
	var order []float64
	for _, n := range d.Nodes {
		x, all := centres[n.ID].X, n.Bounds()
		r, known := columns[x]
		if !known {
			order = append(order, x)
		}
		r.shape, r.left, r.right = max(r.shape, n.Box().W/2), max(r.left, n.Center.X-all.X), max(r.right, all.Right()-n.Center.X)
		for _, a := range n.feeders {
			r.words = max(r.words, min(conditionRoom, typeset.Width(a.name, smallFont)))
		}
		columns[x] = r
	}
	slices.Sort(order)
	moved := map[float64]float64{order[0]: origin.X}
	for i, x := range order[1:] {
		before, this := columns[order[i]], columns[x]
		gap := max(before.shape+this.shape+max(4*Grid, this.words+2.5*Grid), before.right+this.left+Grid)
		moved[x] = moved[order[i]] + math.Ceil(gap/Grid)*Grid
	}
	for id, at := range centres {
		centres[id] = draw.Pt(moved[at.X], at.Y)
	}
	return centres
}
