package portable

import (
	"slices"
	"strconv"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/sqlgen"
)

// layout is a process as one graph, with what is decided about it.
type layout struct {
	Request
	order  []plan.Op // each after its inputs, without inlets
	owners map[plan.Op]*plan.Task
	exits  map[plan.Op]*plan.Exit
	// checked stands for an unchecked scan: a lenient one and an assert, which scans leads back from.
	checked map[plan.Op]plan.Op
	scans   map[*plan.Assert]*plan.Scan
	// leaves and standIns give the rows of operators that no query computes again.
	leaves    map[plan.Op]Source
	standIns  map[plan.Op]plan.Op
	unordered map[*plan.Window]bool

	stored map[plan.Op]bool
	passes []*pass
	places map[plan.Op]place // where a pass counts an operator's rows
}

func newLayout(request Request) *layout {
	l := &layout{
		Request: request, owners: map[plan.Op]*plan.Task{}, exits: map[plan.Op]*plan.Exit{}, checked: map[plan.Op]plan.Op{},
		scans: map[*plan.Assert]*plan.Scan{}, leaves: map[plan.Op]Source{}, standIns: map[plan.Op]plan.Op{},
		unordered: map[*plan.Window]bool{}, stored: map[plan.Op]bool{}, places: map[plan.Op]place{},
	}
	for _, task := range request.Process.WithGates() {
		for _, op := range task.Ops() {
			l.add(task, op)
		}
		for _, exit := range task.Exits {
			l.exits[exit.Op] = exit
		}
	}
	return l
}

func (l *layout) add(task *plan.Task, op plan.Op) {
	if _, isInlet := op.(*plan.Inlet); isInlet || l.owners[op] != nil {
		return
	}
	l.owners[op] = task
	ops := []plan.Op{op}
	if scan, ok := op.(*plan.Scan); ok {
		if source := l.Sources[scan]; source.Unchecked && !scan.Lenient {
			lenient := plan.NewScan(scan.Store, scan.Columns, scan.Position, true)
			assert := plan.NewAssert(lenient, lenient.Schema().Ref(len(lenient.Schema())-1))
			ops = []plan.Op{lenient, assert, plan.NewProject(assert, scan.Schema().Outputs())}
			l.checked[scan], l.scans[assert] = ops[2], scan
		}
		l.leaves[ops[0]] = l.Sources[scan]
	}
	for _, op := range ops {
		l.order, l.owners[op] = append(l.order, op), task
	}
}

// resolve returns the operator in the order that has the rows of any other.
func (l *layout) resolve(op plan.Op) plan.Op {
	if inlet, ok := op.(*plan.Inlet); ok {
		return l.resolve(inlet.From.Op)
	}
	if checked := l.checked[op]; checked != nil {
		return checked
	}
	return op
}

func (l *layout) inputs(op plan.Op) []plan.Op {
	inputs := slices.Clone(op.Inputs())
	for i, in := range inputs {
		inputs[i] = l.resolve(in)
	}
	return inputs
}

// chooseTables stores the rows that cost much to compute again.
func (l *layout) chooseTables() {
	const mostUses = 6
	costly := map[plan.Op]bool{}
	for _, op := range l.order {
		_, isGroup := op.(*plan.Group)
		costly[op] = len(op.Inputs()) > 1 || isWindowed(op)
		for _, in := range l.inputs(op) {
			costly[op] = !isGroup && (costly[op] || costly[in])
		}
	}
	uses, judged := map[plan.Op]int{}, map[plan.Op]bool{} // judged: some count or check depends on its values
	for _, w := range l.Process.Writes {
		uses[l.resolve(w.In)]++
	}
	for _, op := range slices.Backward(l.order) {
		_, isGroup := op.(*plan.Group)
		if isGroup || sqlgen.CanOverflow(op) || isWindowed(op) && judged[op] || costly[op] && uses[op] > mostUses {
			l.store(op)
		}
		if l.stored[op] || uses[op] == 0 && judged[op] {
			uses[op] = 1
		}
		_, isProject := op.(*plan.Project)
		_, isWindow := op.(*plan.Window)
		for _, in := range l.inputs(op) {
			uses[in] += uses[op]
			judged[in] = judged[in] || judged[op] || !isProject && !isWindow
		}
	}
}

func isWindowed(op plan.Op) bool {
	window, ok := op.(*plan.Window)
	return ok && len(window.Calls) > 0
}

// store keeps the input of an assert, so that the table can be checked.
func (l *layout) store(op plan.Op) {
	if assert, ok := op.(*plan.Assert); ok {
		l.store(l.resolve(assert.In))
		return
	}
	l.stored[op] = true
}

// tables writes the query of each stored operator. Later queries read its table.
func (l *layout) tables() (tables []Table) {
	for _, op := range l.order {
		if !l.stored[op] {
			continue
		}
		rows := op
		at := slices.IndexFunc(l.passes, func(p *pass) bool { return p.group == op })
		if at >= 0 {
			rows, l.standIns[op] = l.passes[at].fold()
		}
		names := Numbered(len(rows.Schema()))
		table := Table{l.Prefix + "rows_" + strconv.Itoa(len(tables)+1), l.query(l.owners[op], rows, names, nil), l.owners[op]}
		tables, l.leaves[rows] = append(tables, table), Source{From: table.Name, Columns: names}
		if at >= 0 {
			l.passes[at].table = table.Name
		}
	}
	return tables
}

func (l *layout) writer(task *plan.Task) *writer {
	d := newWriter(l.Dialect)
	d.owners, d.exits, d.unordered, d.task = l.owners, l.exits, l.unordered, task
	for scan, source := range l.Sources { // a step must not hide a table from a later one
		d.taken[strings.ToLower(scan.Store.Table)], d.taken[strings.ToLower(source.From)] = true, true
	}
	for _, op := range l.order {
		if script, ok := op.(*plan.SQL); ok {
			for _, table := range script.Tables {
				d.taken[strings.ToLower(table)] = true
			}
		}
	}
	d.leaf = func(op plan.Op) *block {
		source, isLeaf := l.leaves[op]
		switch {
		case isLeaf:
			return sourceBlock(op.Schema(), source)
		case l.checked[op] != nil:
			return d.blockOf(l.checked[op])
		case l.standIns[op] != nil:
			return d.blockOf(l.standIns[op])
		}
		return nil
	}
	return d
}

func (l *layout) query(task *plan.Task, op plan.Op, names []string, order []plan.SortKey) string {
	d := l.writer(task)
	return d.query(d.blockOf(op), names, order)
}

func (l *layout) rowsOf(w *plan.Write, names []string) string {
	if w.Store.File == nil {
		return l.query(w.Task, w.In, names, nil)
	}
	return l.query(w.Task, w.In, names, w.Order)
}
