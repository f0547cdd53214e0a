package kettle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/exchange/build"
	"millrace/internal/expr"
)

// filler is the column of rows that have no fields. It is dropped as soon as they have one.
const filler = "_no_fields"

// stream is the rows on a hop.
type stream struct {
	ref     string // as a scenario names it
	flow    build.Flow
	columns []column
	// ordered is set while a sort's hidden keys hold the order in which Kettle's rows would arrive.
	ordered  bool
	sortedBy []string
}

func quote(name string) string { return expr.QuoteName(name) }

func (in stream) column(name string) (column, bool) {
	for _, c := range in.columns {
		if strings.EqualFold(c.name, name) {
			return c, true
		}
	}
	return column{}, false
}

func (in stream) names() []string {
	var names []string
	for _, c := range in.columns {
		names = append(names, c.name)
	}
	return names
}

// allNames is an order over all the columns.
func (in stream) allNames() []string {
	var names []string
	for _, c := range in.flow.Columns() {
		names = append(names, quote(c.Name))
	}
	return names
}

// styled remembers what Kettle knows of some of the columns.
func (in stream) styled(styles ...column) stream {
	in.columns = slices.Clone(in.columns)
	for i, c := range in.columns {
		if style, ok := (stream{columns: styles}).column(c.name); ok {
			if style.name, style.typ = c.name, c.typ; style.origin == "" {
				style.origin = c.origin
			}
			in.columns[i] = style
		}
	}
	return in
}

// freshName is the name that Kettle gives a new field: id_1 if there is an id.
func freshName(in stream, name string) string {
	fresh := name
	for n := 1; ; n++ {
		if _, taken := in.column(fresh); !taken {
			return fresh
		}
		fresh = fmt.Sprintf("%s_%d", name, n)
	}
}

// spare is a name for a column that the step needs for a while.
func (s *step) spare(in stream, hint string) string { return freshName(in, "_"+hint) }

// column finds a field that the step names. Rows whose fields are not all known are taken to have it, as text.
func (s *step) column(in stream, name string) column {
	if c, ok := in.column(name); ok {
		return c
	}
	if !in.flow.Need(name, cmp.Or(s.likelyType(name, expr.Type{}), expr.TextType)) {
		s.refuse("its rows have no field %s", name)
	}
	c := column{name: name, typ: expr.TextType, length: -1, precision: -1}
	if known, ok := in.flow.Column(name); ok {
		c.typ = known.Type
	}
	return c
}

// streamOf describes a flow, with the order of like and the styles of the columns that keep their names.
func (s *step) streamOf(flow build.Flow, like stream, others ...stream) stream {
	out := stream{ref: flow.String(), flow: flow, ordered: like.ordered, sortedBy: like.sortedBy}
	styles := stream{columns: like.columns}
	for _, other := range others {
		styles.columns = slices.Concat(styles.columns, other.columns)
	}
	for _, known := range flow.Columns() {
		c, ok := styles.column(known.Name)
		if !ok {
			c = column{length: -1, precision: -1, origin: s.name}
		}
		if c.name, c.typ = known.Name, known.Type; c.name != filler {
			out.columns = append(out.columns, c)
		}
	}
	return out
}

func (s *step) withoutFiller(rows stream) stream {
	if _, has := rows.flow.Column(filler); has && len(rows.columns) > 0 {
		return s.drop(rows, filler)
	}
	return rows
}
