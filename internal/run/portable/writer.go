package portable

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// writer writes one query, as a list of named steps.
type writer struct {
	dialect expr.Dialect
	// plainly has expressions and lookups written as a person would, for runs that commit, on DuckDB.
	plainly bool
	// shares leaves it to the engine whether a step that is read twice is computed once.
	shares bool
	// leaf gives the rows of an operator that is not to be computed here, or nil.
	leaf      func(plan.Op) *block
	owners    map[plan.Op]*plan.Task
	exits     map[plan.Op]*plan.Exit
	unordered map[*plan.Window]bool // those that may number their rows in any order

	steps  []*namedStep
	taken  map[string]bool
	blocks map[plan.Op]*block
	task   *plan.Task
}

func newWriter(dialect expr.Dialect) *writer {
	return &writer{dialect: dialect, taken: map[string]bool{}, blocks: map[plan.Op]*block{}, task: &plan.Task{ID: "inner"}}
}

// Select returns the query of any operator, with columns c0, c1... Leaves stands for every scan below it, and may for others.
func Select(dialect expr.Dialect, op plan.Op, leaves map[plan.Op]Source, order []plan.SortKey) string {
	d := newWriter(dialect)
	d.leaf = func(op plan.Op) *block {
		if source, ok := leaves[op]; ok {
			return sourceBlock(op.Schema(), source)
		}
		return nil
	}
	return d.query(d.blockOf(op), Numbered(len(op.Schema())), order)
}

var mereName = regexp.MustCompile("^([\\pL_][\\pL\\pN_]*\\.)?([\\pL_][\\pL\\pN_]*|\"[^\"]*\"|`[^`]*`)$")

func sourceBlock(schema plan.Schema, source Source) *block {
	b := &block{schema: schema, from: literally(source.From)}
	for _, column := range source.Columns[:len(schema)] {
		isName := mereName.MatchString(column) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(column))
		b.values = append(b.values, value{phrase: literally(column), isName: isName})
	}
	return b
}

func (d *writer) blockOf(op plan.Op) *block {
	if b := d.blocks[op]; b != nil {
		return b
	}
	if owner := d.owners[op]; owner != nil {
		defer func(reader *plan.Task) { d.task = reader }(d.task)
		d.task = owner
	}
	b := d.leaf(op)
	if b == nil {
		b = d.operator(op)
	}
	if exit := d.exits[op]; exit != nil {
		b = d.seal(b, nameOf(exit))
	}
	d.blocks[op] = b
	return b
}

// query writes the first len(names) columns of a block, and the steps from the last to the first,
// so that each knows which of its columns are wanted.
func (d *writer) query(result *block, names []string, order []plan.SortKey) string {
	ordering := ""
	if len(order) > 0 {
		result = d.seal(result, d.task.ID)
		qualified := result.with(result.schema, nil) // a bare name could mean a column of the result
		for _, at := range result.picked {
			qualified.values = append(qualified.values, result.table.column(result.table.name+".", at))
		}
		ordering = lineBreak + strings.TrimSpace(clause("ORDER BY", d.orderOf(order, qualified)))
	} else if last := result.table; d.plainly && last != nil && len(last.parts) == 1 && slices.Equal(last.names, names) {
		result = last.parts[0]
	}
	wanted := append(slices.Repeat([]int{1}, len(names)), make([]int, len(result.values)-len(names))...)
	text := result.text(names, wanted) + ordering
	var steps []string
	for _, step := range slices.Backward(d.steps) {
		as := " AS (\n"
		if step.reads > 1 && d.dialect == expr.Postgres && !d.shares { // a stored step is not read in parallel
			as = " AS NOT MATERIALIZED (\n"
		}
		if step.reads > 0 {
			steps = append(steps, step.name+as+step.text(d.dialect)+"\n)")
		}
	}
	if slices.Reverse(steps); steps != nil {
		text = "WITH " + strings.Join(steps, ",\n") + "\n" + text
	}
	return strings.ReplaceAll(text, lineBreak, "\n")
}

func (d *writer) nullOf(t expr.Type) value {
	return value{phrase: literally(d.dialect.Literal(expr.Null, t)), isCheap: true}
}

func (d *writer) nothing(schema plan.Schema) *block {
	b := &block{schema: schema, where: []phrase{literally("false")}}
	for _, c := range schema {
		b.values = append(b.values, d.nullOf(c.Type))
	}
	return b
}

func (d *writer) exactly(values []value) *expr.SQLWriter {
	return &expr.SQLWriter{Dialect: d.dialect, Column: func(i int) string { return values[i].phrase() }}
}

// bared drops the brackets that stand round each call.
func bared(e expr.Expr, text string) string {
	if len(expr.Operands(e)) > 0 && text[0] == '(' {
		return text[1 : len(text)-1]
	}
	return text
}

// spell writes an expression that shares no parts.
func (d *writer) spell(e expr.Expr, values []value) phrase {
	if d.plainly {
		s := speller{values, d.task.Exit("error") != nil}
		return func() string { return s.write(e) }
	}
	return func() string { return bared(e, d.exactly(values).Write(e)) }
}

func (d *writer) spellOver(call *expr.Call, values []value, over phrase) phrase {
	if d.plainly {
		return plainlyOver(call, values, over)
	}
	return func() string { return bared(call, d.exactly(values).WriteOver(call, over())) }
}

// compute readies a block for some expressions, and returns how to write them.
// The parts that they need twice are computed once, in subqueries under its FROM.
func (d *writer) compute(in *block, exprs ...expr.Expr) (*block, func(expr.Expr) phrase) {
	if d.plainly || !d.repeatsParts(exprs) {
		return in, func(e expr.Expr) phrase { return d.spell(e, in.values) }
	}
	out, w := d.layered(in)
	return out, func(e expr.Expr) phrase { return func() string { return bared(e, w.Write(e)) } }
}

// layered returns the same rows, from subqueries that hold the parts which a writer comes to share.
func (d *writer) layered(in *block) (*block, *expr.SQLWriter) {
	in = d.seal(in, d.task.ID+"_step")
	w, out := d.exactly(in.values), in.with(in.schema, in.values)
	w.Prefix = ownPrefix + strconv.Itoa(len(d.steps)) + "_"
	out.from = func() string {
		from := in.table.read()
		for _, layer := range w.Layers {
			from = "(SELECT *," + lineBreak + "  " + strings.Join(layer, ","+lineBreak+"  ") + lineBreak + "FROM " + from
			if d.dialect == expr.Postgres {
				from += fence
			}
			from += ") AS parts"
		}
		return from
	}
	return out, w
}

// computeOver is compute for the calls of a window, some of which a dialect spells in two stages.
func (d *writer) computeOver(in *block, calls []plan.WindowCall) (*block, func(*expr.Call, phrase) phrase) {
	trial := expr.SQLWriter{Dialect: d.dialect, Prefix: ownPrefix, Column: func(int) string { return "x" }}
	for _, call := range calls {
		trial.WriteOver(call.Call, " OVER ()")
	}
	if d.plainly || trial.Layers == nil {
		return in, func(call *expr.Call, over phrase) phrase { return d.spellOver(call, in.values, over) }
	}
	out, w := d.layered(in)
	return out, func(call *expr.Call, over phrase) phrase { return func() string { return w.WriteOver(call, over()) } }
}

// repeatsParts reports whether the SQL of some expressions names a shared part more than once.
func (d *writer) repeatsParts(exprs []expr.Expr) bool {
	w := expr.SQLWriter{Dialect: d.dialect, Prefix: lineBreak, Column: func(int) string { return "x" }}
	uses, parts := 0, 0
	for _, e := range exprs {
		uses += strings.Count(w.Write(e), lineBreak)
	}
	for _, layer := range w.Layers {
		uses, parts = uses+strings.Count(list(layer), lineBreak)-len(layer), parts+len(layer)
	}
	return uses > parts
}
