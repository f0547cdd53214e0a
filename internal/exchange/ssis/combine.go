package ssis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/exchange/build"
	"millrace/internal/expr"
	"millrace/model"
)

func (c *component) united() stream {
	out := stream{}.declaring(c.output())
	var flows []build.Flow
	for _, input := range c.inputs() {
		in := c.arriving(input)
		var chosen []pick
		for _, used := range columnsOf(input) {
			from, to := c.source(in, used), property(used, "OutputColumnLineageID")
			if at := slices.IndexFunc(out.columns, func(other column) bool { return other.name == from.name }); to == "" && at >= 0 {
				to = out.columns[at].lineage
			}
			chosen = append(chosen, pick{from, c.find(out, to)})
		}
		if len(chosen) == 0 && len(out.columns) > 0 { // Its rows still count, as rows of NULLs.
			empty := column{name: in.spare("nothing"), of: out.columns[0].of}
			in.flow = c.derive(in.flow, []model.Entry{build.Text(empty.name, "CAST(NULL AS "+empty.of.String()+")")})
			chosen = []pick{{empty, out.columns[0]}}
		}
		flows = append(flows, c.project(in, chosen).flow)
	}
	if len(flows) == 0 {
		c.refuse("no path leads into it")
	}
	out.flow = c.task("union", build.FromAll(flows...))
	var unfilled []model.Entry
	for _, declared := range out.columns {
		if _, has := out.flow.Column(declared.name); !has {
			unfilled = append(unfilled, build.Text(declared.name, "CAST(NULL AS "+declared.of.String()+")"))
		}
	}
	return out.on(c.derive(out.flow, unfilled))
}

func (c *component) unionAll() { c.give(c.output(), c.united()) }

// sortKey is a column by which rows are sorted. Its position is negative for a descending order.
type sortKey struct {
	column
	position int
	flags    string
}

func inKeyOrder(keys []sortKey) []sortKey {
	keys = slices.DeleteFunc(keys, func(k sortKey) bool { return k.position == 0 })
	slices.SortStableFunc(keys, func(a, b sortKey) int { return cmp.Compare(max(a.position, -a.position), max(b.position, -b.position)) })
	return keys
}

// keysOf lists the keys by which the package says that a stream is sorted.
func (c *component) keysOf(rows stream) (keys []sortKey) {
	for _, known := range rows.columns {
		origin := c.origins[known.lineage]
		keys = append(keys, sortKey{known, origin.Int("@sortKeyPosition", 0), origin.Text("@comparisonFlags")})
	}
	return inKeyOrder(keys)
}

// compared is the value by which a key is compared.
func (c *component) compared(key sortKey) string {
	switch {
	case key.of.Kind != expr.Text || key.flags == "" || key.flags == "0":
		return key.term().SQL
	case key.flags != "1" && key.flags != "IgnoreCase":
		c.refuse("it compares " + key.name + " with options other than ignoring case")
	}
	return "lower(" + key.term().SQL + ")"
}

func (c *component) sorted(in stream, keys []sortKey, distinct bool) stream {
	var set []model.Entry
	var by, order []string
	for _, key := range keys {
		if value := c.compared(key); value != key.term().SQL {
			key.name = in.spare(key.name + "_key")
			in, set = in.with(column{name: key.name}), append(set, build.Text(key.name, value))
		}
		by, order = append(by, key.name), append(order, key.term().SQL)
		if key.position < 0 {
			order[len(order)-1] += " desc"
		}
	}
	in.flow = c.derive(in.flow, set)
	if distinct {
		c.differs("Of rows with equal keys the least is kept, where SSIS keeps any one.")
		in.flow = c.task("distinct", build.From(in.flow), build.List("by", by...))
	}
	c.differs("NULLs come last and text goes by code point, where SSIS puts NULLs first and follows its locale.")
	return in.on(c.task("sort", build.From(in.flow), build.List("order", order...)))
}

func (c *component) sort() {
	in := c.in()
	var keys []sortKey
	for _, used := range columnsOf(c.input()) {
		keys = append(keys, sortKey{c.source(in, used), propertyOf(used, "NewSortKeyPosition").Int("", 0), property(used, "NewComparisonFlags")})
	}
	rows := c.sorted(in, inKeyOrder(keys), c.flag("EliminateDuplicates"))
	c.give(c.output(), c.project(rows, picks(c.output(), func(declared node) column { return c.find(in, property(declared, "SortColumnId")) })))
}

func (c *component) merge() {
	out := c.united()
	c.give(c.output(), out.on(c.sorted(out, c.keysOf(out), false).flow))
}

// keyed adds the columns that a side is joined by. They are copies, because an outer join fills a matched column from either side.
func (c *component) keyed(side stream, count int, nullsEqual bool, spare func(string) string) (build.Flow, []string) {
	keys := c.keysOf(side)
	if count < 1 || len(keys) < count {
		c.refuse("its inputs are not sorted by its keys")
		return build.Flow{}, nil
	}
	var set []model.Entry
	var names []string
	for i, key := range keys[:count] {
		values := []string{c.compared(key)}
		if nullsEqual {
			values = []string{"coalesce(" + values[0] + ", " + zeroes[key.of.Kind] + ")", key.term().SQL + " IS NULL"}
		}
		for j, value := range values {
			names = append(names, spare("key"+strconv.Itoa(i+1)+strings.Repeat("_is_null", j)))
			set = append(set, build.Text(names[len(names)-1], value))
		}
	}
	return c.derive(side.flow, set), names
}

func (c *component) mergeJoin() {
	inputs := c.inputs()
	kind := map[string]string{"0": "full", "1": "left", "2": "inner"}[property(c.node, "JoinType")]
	if len(inputs) != 2 || kind == "" {
		c.refuse("it needs two inputs and a type of join")
		return
	}
	left, right := c.arriving(inputs[0]), c.arriving(inputs[1])
	count, nullsEqual := propertyOf(c.node, "NumKeyColumns").Int("", 0), c.flag("TreatNullsAsEqual")
	leftFlow, leftKeys := c.keyed(left, count, nullsEqual, left.spare)
	rightFlow, rightKeys := c.keyed(right, count, nullsEqual, right.spare)
	var match, take []model.Entry
	for i := range min(len(leftKeys), len(rightKeys)) {
		match = append(match, build.Text(leftKeys[i], rightKeys[i]))
	}
	both := left.on(leftFlow)
	chosen := picks(c.output(), func(declared node) column {
		id := lineageIn(property(declared, "InputColumnID"))
		isIt := func(used node) bool { return used.Text("@refId") == id }
		if at := slices.IndexFunc(columnsOf(inputs[0]), isIt); at >= 0 {
			return c.source(left, columnsOf(inputs[0])[at])
		}
		from := c.source(right, nth(columnsOf(inputs[1]), slices.IndexFunc(columnsOf(inputs[1]), isIt)))
		taken := column{name: both.spare(declared.Text("@name")), of: from.of}
		both, take = both.with(taken), append(take, build.Text(taken.name, from.name))
		return taken
	})
	both.flow = c.task("join", build.From(leftFlow), build.With(rightFlow), build.Text("type", kind), build.Map("match", match...), build.Value("take", model.Map(take...)))
	c.give(c.output(), c.project(both, chosen))
}
