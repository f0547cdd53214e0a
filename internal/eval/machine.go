package eval

import (
	"context"
	"fmt"

	"millrace/internal/plan"
)

// Table is the rows that a scan reads, kept from one run of a Machine to the next. They have the scan's schema.
type Table interface {
	// Version changes whenever the rows do.
	Version() uint64
	// Check returns the abort of a task that reads the table, or nil.
	Check(task *plan.Task) error
	All() []plan.Row
}

// Indexed is a Table that finds rows without looking at all of them.
type Indexed interface {
	Table
	// Finder returns a function that adds to rows those whose columns have a key, as expr.Value.AppendKey spells it.
	Finder(columns []int) func(rows []plan.Row, key []byte) []plan.Row
	// Largest returns one row that holds the largest value of a column, which is NULL when there is none.
	Largest(column int) []plan.Row
}

// Machine runs one process again and again. It computes only what depends on a table that has changed,
// and where a join or a maximum reads an Indexed table, it looks only at the rows that matter.
type Machine struct {
	tasks []machineTask
	cells map[plan.Op]*cell
	scans []*cell
}

type machineTask struct {
	task         *plan.Task
	scans, eager []*cell
}

// cell is a gate that may be fed from another task.
type cell struct {
	gate
	circuit *Circuit
	feeds   []*cell

	table   Table // of a scan
	version uint64
	// source is the scan of an Indexed table, when the cell only filters and projects its rows. That cannot abort.
	source *cell
	probe  *probe
}

// NewMachine prepares a process. Of the world it uses only Query.
func NewMachine(process *plan.Process, world World, tableOf func(*plan.Scan) Table) (*Machine, error) {
	m := &Machine{cells: map[plan.Op]*cell{}}
	for _, task := range process.WithGates() {
		if task.Broken {
			return nil, fmt.Errorf("task %s has a fault", task.ID)
		}
		t, circuit := machineTask{task: task}, &Circuit{task: task, world: world}
		for _, op := range task.Ops() {
			if inlet, ok := op.(*plan.Inlet); ok {
				m.cells[op] = m.cells[inlet.From.Op]
				continue
			}
			c := m.add(op, circuit)
			if scan, ok := op.(*plan.Scan); ok {
				c.table, t.scans, m.scans = tableOf(scan), append(t.scans, c), append(m.scans, c)
				if _, ok := c.table.(Indexed); ok {
					c.source = c
				}
			}
			if c.source == nil {
				t.eager = append(t.eager, c)
			}
		}
		m.tasks = append(m.tasks, t)
	}
	return m, nil
}

func (m *Machine) add(op plan.Op, circuit *Circuit) *cell {
	c := &cell{gate: gate{op: op}, circuit: circuit}
	for _, in := range op.Inputs() {
		feed := m.cells[in]
		c.feeds, c.inputs, feed.users = append(c.feeds, feed), append(c.inputs, &feed.gate), append(feed.users, &c.gate)
	}
	switch op := op.(type) {
	case *plan.Filter, *plan.Project:
		c.source = c.feeds[0].source
	case *plan.Join:
		c.probe = probeOfJoin(op, c.feeds)
	case *plan.Group:
		c.probe = probeOfGroup(op, c.feeds[0])
	}
	m.cells[op] = c
	return c
}

// Run evaluates the process on the tables as they are now. The error is a *plan.Abort or the context's.
func (m *Machine) Run(ctx context.Context) error {
	for _, c := range m.scans {
		if version := c.table.Version(); version != c.version {
			c.version = version
			c.expire()
		}
	}
	for _, t := range m.tasks {
		for _, c := range t.scans {
			if err := c.table.Check(t.task); err != nil {
				return err
			}
		}
		for _, c := range t.eager {
			if err := c.compute(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// Rows returns the rows of an operator after a Run that succeeded. The next Run may overwrite them.
func (m *Machine) Rows(op plan.Op) []plan.Row {
	c := m.cells[op]
	_ = c.compute(context.Background()) // what is left only filters and projects
	return c.rows
}

// expire is forget for gates that may be known although their inputs are not, as those with a probe are.
func (g *gate) expire() {
	g.known = false
	for _, user := range g.users {
		if user.index != nil && user.inputs[1] == g {
			user.index = nil
		}
		if user.known || user.isRowwise() {
			user.expire()
		}
	}
}

func (g *gate) isRowwise() bool {
	switch g.op.(type) {
	case *plan.Filter, *plan.Project:
		return true
	}
	return false
}

func (c *cell) compute(ctx context.Context) (err error) {
	if c.known {
		return nil
	}
	for i, feed := range c.feeds {
		if c.probe != nil && c.probe.side == i {
			continue
		}
		if err := feed.compute(ctx); err != nil {
			return err
		}
	}
	switch {
	case c.table != nil:
		c.rows = c.table.All()
	case c.probe != nil:
		c.rows, err = c.probe.apply(ctx, c)
	default:
		c.rows, err = c.circuit.apply(ctx, &c.gate, &c.room)
	}
	c.known = err == nil
	return err
}
