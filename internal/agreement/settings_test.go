package agreement

import (
	"fmt"
	"strconv"

	"millrace/internal/expr"
)

// settingsOf writes random settings for each kind that sits between an input and an output.
var settingsOf = map[string]func(s stream) string{
	"filter": func(s stream) string { return s.with("where: %q", s.condition()) },
	"route":  func(s stream) string { return s.with("cases: {one: %q, two: %q}", s.condition(), s.condition()) },
	"distinct": func(s stream) string {
		return s.with("by: %s, order: %s", s.columns(0, 2), s.columns(0, 2, " desc"))
	},
	"sort": func(s stream) string {
		return s.with("order: %s%s", s.columns(1, 2, " desc"), pick(s.author, "", "", ", limit: 2", ", limit: 0"))
	},
	"derive": func(s stream) string {
		name := s.id("c")
		return s.with("set: {%s: %q, %s: %q}", name, s.number(), pick(s.author, s.id("c"), s.column()), pick(s.author, name+" + 1", "div(4, "+name+")", s.condition(), s.column()+" || '!'"))
	},
	"convert": func(s stream) string {
		return s.with("to: {%s: %q}", s.column(), pick(s.author, "int", "text", "decimal(4,1)", "float", "timestamp"))
	},
	"select": func(s stream) string {
		return s.with(pick(s.author, "keep: %s, rename: {%s: %s}", "drop: %s, rename: {%s: %s}"), s.columns(1, 3), s.column(), s.id("c"))
	},
	"split": func(s stream) string {
		return s.with("column: %s, separator: '|', %s", s.column(expr.Text), pick(s.author, "rows: true", "into: ["+s.id("c")+", "+s.id("c")+"]"))
	},
	"sequence": func(s stream) string {
		return s.with("column: %s, order: %s, %s", s.id("c"), s.columns(0, 2, " desc"), pick(s.author, "start: 1", "start: 10", "after: "+s.readable()+".k"))
	},
	"lookup": func(s stream) string {
		other, reference := s.another(), ""
		if reference = "with: " + other.from; s.chance(60) {
			store := s.readable()
			other.schema, reference = s.compile().Plan.Store(store).Schema, "store: "+store
		}
		return s.with("%s, %s, take: {%s: %s}, duplicates: %s, missing: %s", reference, s.matching(other), pick(s.author, s.id("c"), s.column()), other.column(),
			pick(s.author, "fail", "all", "first", "first, order: "+other.columns(1, 2, " desc")), pick(s.author, "fail", "keep", "keep", "drop", "drop"))
	},
	"join": func(s stream) string {
		other := s.another()
		kind := pick(s.author, "inner", "left", "right", "full", "semi", "anti")
		return s.with("with: %s, take: {%s: %s}, type: %s", other.from, s.id("c"), other.column(), pick(s.author, "cross", kind+", "+s.matching(other), kind+", "+s.matching(other), kind+", "+s.matching(other)))
	},
	"union": func(s stream) string {
		return fmt.Sprintf("from: [%s, %s], distinct: %t", s.from, s.another().from, s.chance(30))
	},
	"difference": func(s stream) string {
		other := s.another().from
		if s.chance(70) && s.try("filter", s.with("where: %q", s.condition())) { // two flows seldom have the same columns by chance
			other = "filter" + strconv.Itoa(s.serial)
		}
		return s.with("with: %s", other)
	},
	"aggregate": func(s stream) string {
		return s.with("by: %s, set: {%s: %q, %s: %q}", s.columns(0, 2), s.id("c"), s.aggregate(), s.id("c"), s.aggregate())
	},
	"window": func(s stream) string {
		function := func() string {
			return pick(s.author, "row_number()", "rank()", "dense_rank()", "lag("+s.column()+")", "lead("+s.column()+", 2)", "running_sum("+s.exact()+")", "first_value("+s.column()+")", s.aggregate())
		}
		return s.with("by: %s, order: %s, set: {%s: %q, %s: %q}", s.columns(0, 1), s.columns(0, 2, " desc"), s.id("c"), function(), s.id("c"), function())
	},
	"pivot": func(s stream) string {
		return s.with("by: %s, column: %s, values: {%s: 1, %s: 2, %s: null}, aggregate: %q", s.columns(0, 1), s.column(expr.Int, expr.Text), s.id("c"), s.id("c"), s.id("c"), s.aggregate())
	},
	"unpivot": func(s stream) string {
		return s.with("columns: [%s, %s], name: %s, value: %s", s.exact(), s.exact(), s.id("c"), s.id("c"))
	},
	"script": func(s stream) string {
		other := s.another()
		l, r := "a."+s.exact(), "b."+other.exact()
		return fmt.Sprintf("from: {a: %s, b: %s}, sql: %s", s.from, other.from, strconv.Quote(pick(s.author,
			"SELECT a.*, "+r+" AS "+s.id("c")+" FROM a LEFT JOIN b ON "+l+" = "+r+" AND "+l+" > 0",
			"SELECT * FROM a WHERE "+l+pick(s.author, " IN", " NOT IN")+" (SELECT "+r+" FROM b)",
			"SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE "+r+" > "+l+")",
			"SELECT *, (SELECT count(*) FROM b WHERE "+r+" = "+l+") AS "+s.id("c")+" FROM a",
			"SELECT *, (SELECT "+r+" FROM b WHERE "+r+" = "+l+") AS "+s.id("c")+" FROM a",
			"SELECT "+l+" AS k, "+s.aggregate()+" AS n FROM a GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 DESC LIMIT 2",
			"SELECT "+l+" AS k FROM a "+pick(s.author, "UNION", "UNION ALL", "EXCEPT", "INTERSECT ALL")+" SELECT "+r+" FROM b",
			"SELECT *, sum("+l+") OVER (ORDER BY "+s.column()+") AS "+s.id("c")+" FROM a",
			"SELECT "+s.column()+", xor(3, 5) AS k0 FROM a", // does not lower
		)))
	},
}

func (s stream) with(format string, args ...any) string {
	return "from: " + s.from + ", " + fmt.Sprintf(format, args...)
}

func (s stream) matching(other stream) string {
	of := pick(s.author, []expr.Kind{expr.Int}, []expr.Kind{expr.Int, expr.Decimal, expr.Float}, []expr.Kind{expr.Text}, []expr.Kind{expr.Date})
	match := fmt.Sprintf("match: {%s: %s}", s.column(of...), other.column(of...))
	where := fmt.Sprintf("where: %q", pick(s.author, other.condition(), s.exact()+" >= "+other.exact(), s.condition()))
	return pick(s.author, match, match, match+", "+where, where)
}

// another picks a second exit, which may be the same one.
func (s stream) another() stream { return s.stream() }
