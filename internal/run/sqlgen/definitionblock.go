package sqlgen

import (
	"regexp"
	"slices"
	"strconv"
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
	isName bool // it computes nothing, and may be repeated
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
	wanted []bool
	isRead bool
}

func (s *namedStep) read() string {
	s.isRead = true
	return s.name
}

func (s *namedStep) column(qualifier string, i int) value {
	return value{func() string {
		s.wanted[i] = true
		return qualifier + s.names[i]
	}, true}
}

func (s *namedStep) all(schema plan.Schema) *block {
	b := &block{schema: schema, from: s.read, table: s}
	for i := range schema {
		b.values, b.picked = append(b.values, s.column("", i)), append(b.picked, i)
	}
	return b
}

func (s *namedStep) text() string {
	parts := make([]string, len(s.parts))
	for i, part := range s.parts {
		parts[i] = "  " + strings.ReplaceAll(part.text(s.names, s.wanted), lineBreak, lineBreak+"  ")
	}
	return strings.Join(parts, "\n  UNION ALL\n")
}

// lineBreak stands for the end of a line until the query is whole, so that indenting leaves the line breaks in users' texts alone.
const lineBreak = "\x00"

func (b *block) text(names []string, wanted []bool) string {
	var items []string
	for i, v := range b.values {
		if !wanted[i] {
			continue
		}
		item := v.phrase()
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
	if b.from != nil {
		text += lineBreak + "FROM " + b.from()
	}
	if b.where != nil {
		text += lineBreak + "WHERE " + written(b.where, lineBreak+"  AND ")
	}
	if b.groupBy != nil {
		text += lineBreak + "GROUP BY " + written(b.groupBy, ", ")
	}
	return text
}

func written(phrases []phrase, separator string) string {
	texts := make([]string, len(phrases))
	for i, p := range phrases {
		texts[i] = p()
	}
	return strings.Join(texts, separator)
}

// seal makes a block a step, unless it only picks columns of one, and returns a block that reads it.
func (d *definer) seal(b *block, name string) *block {
	if b.table != nil {
		return b
	}
	if b.sealed == nil {
		b.sealed = d.stack(name, b)
	}
	return b.sealed
}

// stack makes a step of the rows of all the parts.
func (d *definer) stack(name string, parts ...*block) *block {
	schema := parts[0].schema
	step := &namedStep{name: unique(name, d.taken), names: columnNames(schema), parts: parts, wanted: make([]bool, len(schema))}
	d.steps = append(d.steps, step)
	return step.all(schema)
}

// plain returns a block that takes further conditions, and in which the columns at these positions are mere names.
func (d *definer) plain(b *block, positions ...int) *block {
	if b.folded || slices.ContainsFunc(positions, func(at int) bool { return !b.values[at].isName }) {
		return d.seal(b, d.task.ID+"_step")
	}
	return b
}

// columnNames gives each column a name of its own. Those that users see choose first.
func columnNames(schema plan.Schema) []string {
	names, taken := make([]string, len(schema)), map[string]bool{}
	for _, hidden := range []bool{false, true} {
		for i, c := range schema {
			if c.Hidden == hidden {
				names[i] = unique(c.Name, taken)
			}
		}
	}
	return names
}

func unique(wish string, taken map[string]bool) string {
	name := wish
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = wish + "_" + strconv.Itoa(n)
	}
	taken[strings.ToLower(name)] = true
	return plainName(name)
}

// duckWords are the words that DuckDB reserves and PostgreSQL does not.
var duckWords = regexp.MustCompile(`(?i)^(anti|asof|at|by|columns|describe|glob|lambda|map|pivot|pivot_longer|pivot_wider|positional|qualify|semi|show|struct|summarize|try_cast|unpack|unpivot|generated)$`)

// plainName quotes a name only where it must.
func plainName(name string) string {
	if duckWords.MatchString(name) {
		return Name(name)
	}
	return expr.QuoteName(name)
}
