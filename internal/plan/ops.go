package plan

import (
	"slices"

	"millrace/internal/expr"
)

// Op is an operator. Each is made by its New function, which infers its schema, and never changes after.
// Only Assert, Scan, Group, Window and SQL can abort; expressions never raise.
type Op interface {
	Schema() Schema
	// Inputs lists the operators of the same task that feed this one.
	Inputs() []Op
}

type node struct {
	schema Schema
	inputs []Op
}

func (n *node) Schema() Schema { return n.schema }
func (n *node) Inputs() []Op   { return n.inputs }

// Inlet is where the rows of another task's exit enter a task.
type Inlet struct {
	node
	Task *Task
	From *Exit
}

// NewInlet connects an exit to a task.
func NewInlet(task *Task, from *Exit) *Inlet {
	inlet := &Inlet{node{schema: from.Op.Schema()}, task, from}
	task.Inlets = append(task.Inlets, inlet)
	from.Readers = append(from.Readers, inlet)
	return inlet
}

// Scan reads a store as it was before the process. Its schema is the chosen columns, then the
// position if it is asked for, then the three columns of a lenient scan.
type Scan struct {
	node
	Store   *Store
	Columns []int // positions in the store's schema; only these are read and checked
	// Position, when not empty, names an int column that counts the records from 1, bad ones too.
	Position string
	// Lenient adds line (int), raw (text) and error (text), which are NULL for a good record. A bad record
	// has NULL in all chosen columns. Without it, a bad record aborts.
	Lenient bool
	// Mark, when not nil, leaves out the records that were loaded before. The position then counts the others.
	Mark *Watermark
}

// NewScan reads some columns of a store.
func NewScan(store *Store, columns []int, position string, lenient bool) *Scan {
	schema := store.Schema.Pick(columns)
	if position != "" {
		schema = append(schema, Column{Name: position, Type: expr.IntType})
	}
	if lenient {
		schema = append(schema, Column{Name: "line", Type: expr.IntType}, Column{Name: "raw", Type: expr.TextType}, Column{Name: "error", Type: expr.TextType})
	}
	return &Scan{node{schema: schema}, store, columns, position, lenient, nil}
}

// Values is constant rows. It has at least one column.
type Values struct {
	node
	Rows []Row
}

// NewValues returns constant rows.
func NewValues(schema Schema, rows []Row) *Values { return &Values{node{schema: schema}, rows} }

// Filter keeps the rows for which Where is true; or, when Negated, those for which it is false or NULL.
// The two exits of a filter task are two Filters with the same In and the very same Where.
type Filter struct {
	node
	In      Op
	Where   expr.Expr
	Negated bool
}

// NewFilter keeps the rows that meet a condition.
func NewFilter(in Op, where expr.Expr) *Filter {
	return &Filter{node{in.Schema(), []Op{in}}, in, where, false}
}

// Rest returns the filter that keeps what f drops.
func (f *Filter) Rest() *Filter { return &Filter{f.node, f.In, f.Where, !f.Negated} }

// Project computes each column of a row from the input row.
type Project struct {
	node
	In    Op
	Exprs []expr.Expr
}

// Output is one column of a Project or a Window.
type Output struct {
	Name   string
	Expr   expr.Expr
	Hidden bool
}

// NewProject computes outputs.
func NewProject(in Op, outputs []Output) *Project {
	p := &Project{node{make(Schema, len(outputs)), []Op{in}}, in, make([]expr.Expr, len(outputs))}
	for i, output := range outputs {
		p.Exprs[i] = expr.Settle(output.Expr)
		p.schema[i] = Column{output.Name, p.Exprs[i].Type(), output.Hidden}
	}
	return p
}

// Outputs returns the outputs that pass every column on unchanged.
func (s Schema) Outputs() []Output {
	outputs, refs := make([]Output, len(s), len(s)+1), make([]expr.Column, len(s))
	for i, column := range s {
		refs[i] = expr.Column{Index: i, Name: column.Name, Of: column.Type}
		outputs[i] = Output{column.Name, &refs[i], column.Hidden}
	}
	return outputs
}

// Assert passes its rows on, and aborts the process when Failure, a text, is not NULL for one of them.
type Assert struct {
	node
	In      Op
	Failure expr.Expr
	Shown   []int // the columns that the message shows of the row
}

// NewAssert aborts on a failure, and shows the visible columns of the row.
func NewAssert(in Op, failure expr.Expr) *Assert {
	return &Assert{node{in.Schema(), []Op{in}}, in, failure, in.Schema().Visible()}
}

// Union is all the rows of inputs that have the same types. It takes the names of the first.
type Union struct{ node }

// NewUnion adds bags.
func NewUnion(inputs ...Op) *Union { return &Union{node{inputs[0].Schema(), inputs}} }

// Unnest gives a row for each piece of a text column, which the piece replaces. Empty pieces
// are kept, and a NULL gives one row with NULL.
type Unnest struct {
	node
	In        Op
	Column    int
	Separator string // not empty
}

// NewUnnest splits a column into rows.
func NewUnnest(in Op, column int, separator string) *Unnest {
	return &Unnest{node{in.Schema(), []Op{in}}, in, column, separator}
}

// SQL is a SELECT that did not lower. It runs on DuckDB, confined to its inputs, and its lineage is unknown.
type SQL struct {
	node
	Tables []string // the name of each input
	Text   string
	// Refusal is set when it stands for an opaque task. Text then only describes it.
	Refusal error
}

// NewSQL runs a SELECT whose result, cast column by column, has the given schema.
func NewSQL(text string, tables []string, inputs []Op, schema Schema) *SQL {
	return &SQL{node{slices.Clone(schema), inputs}, tables, text, nil}
}
