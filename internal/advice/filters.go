package advice

import (
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

// isSieve reports whether a task is a filter whose rejected rows are dropped.
func (t *task) isSieve() bool {
	return t.kind == "filter" && len(t.Exit("rejected").Readers) == 0 && len(t.Exit(plan.Main).Readers) > 0
}

func (d *design) mergeFilters(second *task) *Advice {
	if !second.isSieve() {
		return nil
	}
	first := d.soleFeeder(second, 0)
	if first == nil || !first.isSieve() || d.isCounted(first) || d.isCounted(second) {
		return nil
	}
	a := &Advice{
		Code: MergeFilters, ID: second.ID, Task: second.ID,
		Message: "The filters " + first.Name() + " and " + second.Name() + " can be one",
		Reason:  "No rejected row is used, so every column goes through two activities where one would do.",
		Action:  "Merge the filters",
	}
	earlier, later := strings.TrimSpace(first.text("where")), strings.TrimSpace(second.text("where"))
	a.edit = func(s *model.Scenario) *model.Scenario {
		guard := asOperand(earlier)
		if second.canAbort() { // AND goes on after a NULL, and would try the second condition on a row that never reached it
			guard = "coalesce(" + earlier + ", false)"
		}
		merged := second.settings.With("where", model.Text(guard+" AND "+asOperand(later))).
			With("label", joined(first.text("label"), ", ", second.text("label"))).With("note", joined(first.text("note"), "\n", second.text("note")))
		return edit.DeleteTasks(s.Set(merged, second.path()...), first.process, first.ID)
	}
	if both := earlier + " " + later; strings.Contains(both, "--") || strings.HasSuffix(earlier, ";") || strings.HasSuffix(later, ";") {
		a.byHand("A condition may hold a comment, so they are to be merged by hand.")
	}
	return a
}

// asOperand puts brackets round a condition that AND would otherwise take apart.
func asOperand(condition string) string {
	if hasWord(strings.ToLower(condition), "or") {
		return "(" + condition + ")"
	}
	return condition
}

func joined(first, separator, second string) model.Value {
	if first == "" || second == "" {
		separator = ""
	}
	return edit.Optional(first + separator + second)
}

// worthPassing are the kinds that treat each row on its own, and do enough work for fewer rows to matter.
var worthPassing = []string{"derive", "convert", "split", "lookup", "join", "sort"}

func (d *design) filterEarlier(filter *task) *Advice {
	// A condition that can fail must not meet the rows that the task before it drops.
	if !filter.isSieve() || filter.canAbort() {
		return nil
	}
	before := d.soleFeeder(filter, 0)
	if before == nil || !slices.Contains(worthPassing, before.kind) || d.isCounted(before) || d.isCounted(filter) {
		return nil
	}
	exit, inlet := before.Exit(plan.Main), before.Inlets[0]
	read := expr.Columns(filter.Exit(plan.Main).Op.(*plan.Filter).Where)
	if len(read) == 0 || slices.ContainsFunc(read, func(at int) bool {
		return !passesUnchanged(exit.Op, at, inlet, inlet.Schema().Index(exit.Op.Schema()[at].Name))
	}) {
		return nil
	}
	a := &Advice{
		Code: FilterEarlier, ID: filter.ID, Task: filter.ID,
		Message: "The filter " + filter.Name() + " can come before " + before.Name(),
		Reason:  "Its condition reads only columns that " + before.Name() + " leaves alone, so that task works on rows that are then dropped.",
		Action:  "Move the filter",
		edit:    func(s *model.Scenario) *model.Scenario { return swap(s, before, filter) },
	}
	if slices.ContainsFunc(before.ops, func(op plan.Op) bool { _, is := op.(*plan.Assert); return is }) {
		a.loosen("A row that the filter drops can then no longer abort the run at " + before.Name() + ".")
	}
	if before.qualifies(inlet.From.Task.ID) || d.isQualifiedAfter(filter) {
		a.byHand(namedInCondition)
	}
	return a
}

// passesUnchanged reports whether a column of op is a column of inlet, by way of operators that treat each row on its own.
func passesUnchanged(op plan.Op, at int, inlet *plan.Inlet, origin int) bool {
	for {
		switch o := op.(type) {
		case *plan.Inlet:
			return o == inlet && at == origin
		case *plan.Project:
			column, ok := o.Exprs[at].(*expr.Column)
			if !ok {
				return false
			}
			at = column.Index
		case *plan.Join:
			if o.Type == plan.Full || at >= len(o.Left.Schema()) {
				return false
			}
		case *plan.Window:
			if len(o.Calls) > 0 {
				return false
			}
		case *plan.Unnest:
			if at == o.Column {
				return false
			}
		case *plan.Filter, *plan.Assert:
		default:
			return false
		}
		op = op.Inputs()[0]
	}
}

// swap makes two tasks in a row change places, in the flow and in the drawing.
func swap(s *model.Scenario, first, second *task) *model.Scenario {
	s = s.Set(first.settings.Get("from"), second.path("from")...).Set(model.Text(second.ID), first.path("from")...)
	s = refeed(s, first.process, second.Exit(plan.Main), first.ID)
	here, isPlaced := edit.Position(s, first.ID)
	if there, alsoPlaced := edit.Position(s, second.ID); isPlaced && alsoPlaced {
		s = edit.Place(s, map[string]draw.Point{first.ID: there, second.ID: here})
	}
	return s
}
