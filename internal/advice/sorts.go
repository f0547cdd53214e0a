package advice

import (
	"slices"

	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

func (d *design) needlessSorts() []Advice {
	needed := map[*plan.Exit]bool{} // the order in which its rows leave
	for _, t := range slices.Backward(d.tasks) {
		handsOn := t.kind != "sort" && slices.ContainsFunc(t.Exits, func(e *plan.Exit) bool { return e.Order != nil && needed[e] })
		for i, inlet := range t.Inlets {
			needed[inlet.From] = needed[inlet.From] || handsOn || t.usesOrder(i)
		}
	}
	return d.each(func(t *task) *Advice {
		if t.kind != "sort" || t.has("limit") || t.readers() == 0 || needed[t.Exit(plan.Main)] || d.isCounted(t) {
			return nil
		}
		a := &Advice{
			Code: NeedlessSort, ID: t.ID, Task: t.ID,
			Message: "Nothing needs the order that " + t.Name() + " gives",
			Reason:  "It waits for all its rows, and no file and no task that numbers or picks rows takes their order from it.",
			Action:  "Remove the sort",
			edit:    func(s *model.Scenario) *model.Scenario { return edit.DeleteTasks(s, t.process, t.ID) },
		}
		if d.isQualifiedAfter(t) {
			a.byHand(namedInCondition)
		}
		return a
	})
}

// usesOrder reports whether the task's result can depend on the order handed to one of its inlets.
// A kind that is not known to ignore it is taken to.
func (t *task) usesOrder(inlet int) bool {
	switch t.kind {
	case "filter", "route", "derive", "convert", "select", "split", "sort", "join", "union", "difference", "unpivot":
		return false
	case "distinct", "window", "sequence":
		return !t.has("order")
	case "lookup":
		return inlet == 1 && t.choice("duplicates") == "first"
	case "aggregate", "pivot":
		return slices.ContainsFunc(t.ops, func(op plan.Op) bool { _, is := op.(*plan.Window); return is })
	case "output":
		return t.Writes[0].Store.File != nil
	}
	return true
}
