package eval

import (
	"context"
	"fmt"
	"slices"

	"millrace/internal/plan"
)

// Circuit computes the operators of one task from the rows fed to its inlets and scans. Feeding one of them
// again recomputes only what depends on it, so a task can be given a row at a time at little cost.
type Circuit struct {
	task  *plan.Task
	world World
	gates map[plan.Op]*gate
}

type gate struct {
	op     plan.Op
	inputs []*gate
	users  []*gate
	known  bool
	rows   []plan.Row
	index  *joinIndex // of a Join, kept while its right side stays the same
	room   room
}

// NewCircuit returns a circuit whose inlets and scans have no rows yet.
func NewCircuit(task *plan.Task, world World) *Circuit {
	c := &Circuit{task: task, world: world, gates: map[plan.Op]*gate{}}
	for _, op := range task.Ops() {
		g := &gate{op: op}
		for _, in := range op.Inputs() {
			input := c.gates[in]
			g.inputs, input.users = append(g.inputs, input), append(input.users, g)
		}
		c.gates[op] = g
	}
	return c
}

// Feed sets the rows of an inlet or a scan.
func (c *Circuit) Feed(leaf plan.Op, rows []plan.Row) {
	g := c.gates[leaf]
	g.forget()
	g.rows, g.known = rows, true
}

func (g *gate) forget() {
	if !g.known {
		return
	}
	g.known = false
	for _, user := range g.users {
		if user.index != nil && user.inputs[1] == g {
			user.index = nil
		}
		user.forget()
	}
}

// Compute evaluates operators. The error is a *plan.Abort or the context's.
func (c *Circuit) Compute(ctx context.Context, ops ...plan.Op) error {
	return c.computeAll(ctx, ops, false)
}

// ComputeBriefly is Compute without the garbage: the rows that it makes are overwritten after the next Feed.
func (c *Circuit) ComputeBriefly(ctx context.Context, ops ...plan.Op) error {
	return c.computeAll(ctx, ops, true)
}

func (c *Circuit) computeAll(ctx context.Context, ops []plan.Op, briefly bool) error {
	for _, op := range ops {
		if err := c.compute(ctx, c.gates[op], briefly); err != nil {
			return err
		}
	}
	return nil
}

// Rows returns the rows of an operator that has been computed. They must not be changed.
func (c *Circuit) Rows(op plan.Op) []plan.Row { return c.gates[op].rows }

func (c *Circuit) compute(ctx context.Context, g *gate, briefly bool) (err error) {
	if g.known {
		return nil
	}
	for _, input := range g.inputs {
		if err = c.compute(ctx, input, briefly); err != nil {
			return err
		}
	}
	var r *room
	if briefly {
		r = &g.room
	}
	g.rows, err = c.apply(ctx, g, r)
	g.known = err == nil
	return err
}

func (c *Circuit) apply(ctx context.Context, g *gate, r *room) ([]plan.Row, error) {
	var in []plan.Row
	if len(g.inputs) > 0 {
		in = g.inputs[0].rows
	}
	if len(in) > 1 && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	switch op := g.op.(type) {
	case *plan.Inlet, *plan.Scan:
		return nil, nil
	case *plan.Values:
		return op.Rows, nil
	case *plan.Filter:
		return filter(op, in, r), nil
	case *plan.Project:
		return project(op, in, r), nil
	case *plan.Assert:
		return in, assert(c.task, op, in)
	case *plan.Unnest:
		return unnest(op, in), nil
	case *plan.Union:
		return slices.Concat(g.inputRows()...), nil
	case *plan.Join:
		if g.index == nil {
			g.index = newJoinIndex(op, g.inputs[1].rows)
		}
		return g.index.join(ctx, in, r)
	case *plan.Group:
		rows, err := group(op, in)
		return rows, c.blame(ctx, err)
	case *plan.Window:
		rows, err := window(op, in)
		return rows, c.blame(ctx, err)
	case *plan.SQL:
		if op.Refusal != nil {
			return nil, op.Refusal
		}
		rows, err := c.world.Query(ctx, op, g.inputRows())
		return rows, c.blame(ctx, err)
	}
	return nil, c.blame(ctx, fmt.Errorf("it cannot be computed in memory (%T)", g.op))
}

func (g *gate) inputRows() [][]plan.Row {
	inputs := make([][]plan.Row, len(g.inputs))
	for i, input := range g.inputs {
		inputs[i] = input.rows
	}
	return inputs
}

func (c *Circuit) blame(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return Blame(ctx, c.task, err)
}
