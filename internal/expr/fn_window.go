package expr

import "strconv"

// Frame is the rows of its group that an aggregate, first_value or last_value sees from a row.
type Frame uint8

// The frames.
const (
	WholeGroup Frame = iota
	UpToRow          // ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
	UpToPeers        // RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
)

// Ordering is how much of a window's order a call depends on.
type Ordering uint8

// The orderings.
const (
	Unordered Ordering = iota
	ByPeers            // the stated keys, with ties as equals
	ByRows             // the stated keys, with ties broken on the remaining columns
)

// Partition is the rows of one group, in the order that the call asks for.
type Partition struct {
	Rows [][]Value
	// ArePeers reports whether two rows tie on the stated keys.
	ArePeers func(a, b []Value) bool
}

type windowFunction struct {
	ordering Ordering
	framed   bool
	// at computes the value for row i, given the value for the row before.
	at func(c *Call, p Partition, i int, before Value) Value
}

// runningPrefix turns an aggregate into its running form, as in running_sum.
const runningPrefix = "running_"

func windows() []*Function {
	numbering := func(name, doc string, ordering Ordering, next func(i int, before int64) int64) *Function {
		return &Function{
			Name: name, Usage: name + "()", Doc: doc, check: takes(IntType, 0), sql: sql(name + "()" + overMark),
			window: &windowFunction{ordering: ordering, at: func(_ *Call, p Partition, i int, before Value) Value {
				if ordering == ByPeers && i > 0 && p.ArePeers(p.Rows[i-1], p.Rows[i]) {
					return before
				}
				return IntValue(next(i, before.low))
			}},
		}
	}
	neighbour := func(name, where string, direction int) *Function {
		return &Function{
			Name: name, Usage: name + "(x[, n[, default]])", Doc: "x of the row n (or 1) " + where + "; default, or NULL, when there is none.",
			check: checkNeighbour,
			sql: func(c *Call) string {
				return name + "($1, " + strconv.Itoa(c.prepared.number) + ", " + c.markOr(2, "NULL") + ")" + overMark
			},
			window: &windowFunction{ordering: ByRows, at: func(c *Call, p Partition, i int, _ Value) Value {
				if j := i + direction*c.prepared.number; j >= 0 && j < len(p.Rows) {
					return c.Args[0].Eval(p.Rows[j])
				} else if len(c.Args) == 3 {
					return c.Args[2].Eval(p.Rows[i])
				}
				return Null
			}},
		}
	}
	edge := func(name, which string, pick func(rows int) int) *Function {
		return &Function{
			Name: name, Usage: name + "(x)", Doc: "x of the group's " + which + " row.", check: oneOfAnyType, sql: sql(name + "($1)" + overMark),
			window: &windowFunction{ordering: ByRows, framed: true, at: func(c *Call, p Partition, _ int, _ Value) Value {
				return c.Args[0].Eval(p.Rows[pick(len(p.Rows))])
			}},
		}
	}
	position := func(i int, _ int64) int64 { return int64(i + 1) }
	return []*Function{
		numbering("row_number", "The row's place in its group, from 1.", ByRows, position),
		numbering("rank", "As row_number, but rows that tie share the first of their places.", ByPeers, position),
		numbering("dense_rank", "As rank, without gaps.", ByPeers, func(_ int, before int64) int64 { return before + 1 }),
		{
			Name: "ntile", Usage: "ntile(n)", Doc: "Which of n nearly equal parts of its group the row is in, from 1.",
			check: then(takes(IntType, 0, IntType), func(c *Call) (err error) {
				c.prepared.number, err = c.smallInt(0, "number of parts", 1, farthest)
				return err
			}),
			sql: sql("ntile($1)" + overMark), window: &windowFunction{ordering: ByRows, at: tile},
		},
		neighbour("lag", "before", -1),
		neighbour("lead", "after", 1),
		edge("first_value", "first", func(int) int { return 0 }),
		edge("last_value", "last", func(rows int) int { return rows - 1 }),
	}
}

func checkNeighbour(c *Call) (err error) {
	if err = c.arity(1, 3); err != nil {
		return err
	}
	c.prepared.number = 1
	if len(c.Args) > 1 {
		if c.prepared.number, err = c.smallInt(1, "distance", 0, farthest); err != nil {
			return err
		}
	}
	if len(c.Args) == 3 {
		c.Of, err = c.unify(0, 2)
	} else {
		c.Of, err = c.unify(0)
	}
	return err
}

func tile(c *Call, p Partition, i int, _ Value) Value {
	size, larger := len(p.Rows)/c.prepared.number, len(p.Rows)%c.prepared.number
	if inLarger := larger * (size + 1); i >= inLarger {
		return IntValue(int64(larger + (i-inLarger)/size + 1))
	}
	return IntValue(int64(i/(size+1) + 1))
}

// Ordering says which order the call needs of its window.
func (c *Call) Ordering(frame Frame) Ordering {
	if c.Func.window != nil {
		return c.Func.window.ordering
	}
	return [...]Ordering{WholeGroup: Unordered, UpToRow: ByRows, UpToPeers: ByPeers}[frame]
}

// FrameSQL returns the frame clause that goes after the call's ORDER BY, or "".
func (c *Call) FrameSQL(frame Frame) string {
	switch {
	case c.Func.window != nil && !c.Func.window.framed:
		return ""
	case c.Func.window != nil || frame == WholeGroup:
		return "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
	case frame == UpToRow:
		return "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
	}
	return "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
}

// Over computes the call for each row of a partition.
func (c *Call) Over(p Partition, frame Frame) ([]Value, error) {
	values := make([]Value, len(p.Rows))
	if c.Func.window != nil {
		before := Null
		for i := range values {
			values[i] = c.Func.window.at(c, p, i, before)
			before = values[i]
		}
		return values, nil
	}
	aggregator, done := NewAggregator(c), 0
	for i, row := range p.Rows {
		aggregator.AddRow(row)
		if i+1 < len(p.Rows) && (frame == WholeGroup || frame == UpToPeers && p.ArePeers(row, p.Rows[i+1])) {
			continue
		}
		result, err := aggregator.Result()
		if err != nil {
			return nil, err
		}
		for ; done <= i; done++ {
			values[done] = result
		}
	}
	return values, nil
}
