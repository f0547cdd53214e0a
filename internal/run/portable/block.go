package portable

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// phrase is SQL that is written only if it is wanted. Writing it marks the steps and columns that it reads as wanted.
type phrase func() string

func literally(text string) phrase { return func() string { return text } }

// value is a column of a block.
type value struct {
	phrase
	isName  bool // it computes nothing, and may be repeated
	isCheap bool // it computes next to nothing
}

func (v value) as(from, to expr.Type) value {
	if from == to {
		return v
	}
	return value{phrase: func() string { return "CAST(" + v.phrase() + " AS " + expr.SQLType(to) + ")" }}
}

// block is one SELECT, into which operators are folded for as long as it stays plain to read.
type block struct {
	schema  plan.Schema
	values  []value
	from    phrase // nil for one row of constants
	where   []phrase
	groupBy []phrase
	folded  bool       // it groups or has a window, so a further condition needs another block
	table   *namedStep // set while it only picks columns of a step, which picked lists
	picked  []int
	inner   phrase // for a left join: the same FROM, with an inner join
	found   int    // and the column that says whether a row had a match
	isTotal bool   // it folds all the rows into one
	sealed  *block
}

// with returns the same rows with other columns.
func (b *block) with(schema plan.Schema, values []value) *block {
	return &block{schema: schema, values: values, from: b.from, where: slices.Clip(b.where), groupBy: b.groupBy, folded: b.folded}
}

// namedStep is a common table expression, or a source table, which has no parts.
type namedStep struct {
	name   string
	names  []string
	parts  []*block // stacked by UNION ALL
	wanted []int    // how often each column is read
	reads  int
}

func (s *namedStep) read() string {
	s.reads++
	return s.name
}

func (s *namedStep) column(qualifier string, i int) value {
	return value{isName: true, phrase: func() string {
		s.wanted[i]++
		return qualifier + s.names[i]
	}}
}

func (s *namedStep) all(schema plan.Schema) *block {
	b := &block{schema: schema, from: s.read, table: s}
	for i := range schema {
		b.values, b.picked = append(b.values, s.column("", i)), append(b.picked, i)
	}
	return b
}

func (s *namedStep) text(dialect expr.Dialect) string {
	parts := make([]string, len(s.parts))
	for i, part := range s.parts {
		parts[i] = "  " + strings.ReplaceAll(part.text(s.names, s.wanted), lineBreak, lineBreak+"  ")
	}
	text := strings.Join(parts, "\n  UNION ALL\n")
	if dialect == expr.Postgres && s.isWorthKeeping() {
		text += "\n " + fence
	}
	return text
}

// fence keeps PostgreSQL from copying a subquery's expressions to each place that reads them.
// A bare 0 would need a cast, which rules out a parallel plan.
const fence = " OFFSET '0'"

// isWorthKeeping reports whether the step computes a column that is read more than once.
func (s *namedStep) isWorthKeeping() bool {
	for _, part := range s.parts {
		for i, v := range part.values {
			if s.wanted[i] > 1 && !v.isName && !v.isCheap && !part.folded {
				return true
			}
		}
	}
	return false
}

// lineBreak stands for the end of a line until the query is whole, so that indenting leaves the line breaks in users' texts alone.
const lineBreak = "\x00"

func (b *block) text(names []string, wanted []int) string {
	var items []string
	for i, v := range b.values {
		if wanted[i] == 0 {
			continue
		}
		item := v.phrase()
		if wanted[i] > 1 && v.isName {
			v.phrase() // tells the step before that its column, too, is read more than once
		}
		if isNamed := item == names[i] || v.isName && strings.HasSuffix(item, "."+names[i]); !isNamed {
			item += " AS " + names[i]
		}
		items = append(items, item)
	}
	if items == nil && b.isTotal {
		items = []string{"count(*)"} // which keeps it one row
	}
	const widest = 90
	text := "SELECT " + list(items)
	if len(text) > widest {
		text = "SELECT" + lineBreak + "  " + strings.Join(items, ","+lineBreak+"  ")
	}
	rest := ""
	if b.where != nil {
		rest += lineBreak + "WHERE " + written(b.where, lineBreak+"  AND ")
	}
	if b.groupBy != nil {
		rest += lineBreak + "GROUP BY " + written(b.groupBy, ", ")
	}
	if b.from != nil { // last, since it holds the parts that the other clauses share
		text += lineBreak + "FROM " + b.from()
	}
	return text + rest
}

func written(phrases []phrase, separator string) string {
	texts := make([]string, len(phrases))
	for i, p := range phrases {
		texts[i] = p()
	}
	return strings.Join(texts, separator)
}

// seal makes a block a step, unless it only picks columns of one, and returns a block that reads it.
func (d *writer) seal(b *block, name string) *block {
	if b.table != nil {
		return b
	}
	if b.sealed == nil {
		b.sealed = d.stack(name, b)
	}
	return b.sealed
}

// stack makes a step of the rows of all the parts.
func (d *writer) stack(name string, parts ...*block) *block {
	schema := parts[0].schema
	step := &namedStep{name: d.unique(name, d.taken), names: d.columnNames(schema), parts: parts, wanted: make([]int, len(schema))}
	d.steps = append(d.steps, step)
	return step.all(schema)
}

// plain returns a block that takes further conditions, and in which the columns at these positions are mere names.
func (d *writer) plain(b *block, positions ...int) *block {
	if b.folded || slices.ContainsFunc(positions, func(at int) bool { return !b.values[at].isName }) {
		return d.seal(b, d.task.ID+"_step")
	}
	return b
}
