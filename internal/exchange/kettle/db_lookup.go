package kettle

import (
	"cmp"
	"strings"

	"millrace/internal/exchange/sqlcolumns"
	"millrace/internal/expr"
)

func databaseLookup(s *step) {
	s.ignore("cache", "cache_load_all", "cache_size")
	l := &dbSearch{dbTable: s.dbTable("lookup/schema", "lookup/table"), in: s.in()}
	for _, key := range s.each("lookup/key") {
		l.condition(key)
	}
	var values []column
	defaults := map[string]string{}
	for _, o := range s.each("lookup/value") {
		name := o.text("name")
		as := cmp.Or(o.text("rename"), name)
		o.expect("trim_type", "none")
		of, stated := kettleType(o.text("type"))
		if !stated || of.Kind == expr.Untyped {
			of = l.guess(name, s.likelyType(as, expr.Type{})).typ
		}
		l.declare(name, of)
		value := column{name: l.taking(as, name), typ: of}
		values, defaults[value.name] = append(values, value), o.raw("default")
	}
	l.orderBy(s.text("lookup/orderby"))
	duplicates, missing, found := "first", "keep", ""
	if s.flag("lookup/fail_on_multiple") {
		duplicates = "fail"
	}
	if s.flag("lookup/eat_row_on_failure") {
		missing = "drop"
		if _, caught := s.errorHop(); caught {
			s.refuse("it sends the rows without a match along an error hop")
		}
	}
	var changes pairs
	for i, value := range values {
		sql := s.cast(quote(value.name), l.declare(l.take[i][1], value.typ), value)
		if fallback := defaults[value.name]; fallback != "" && missing == "keep" {
			found = l.witness(found)
			sql = "CASE WHEN " + quote(found) + " IS NULL THEN " + s.constant(fallback, value) + " ELSE " + sql + " END"
		}
		if sql != quote(value.name) {
			changes = append(changes, pairs{{value.name, sql}}...)
		}
	}
	if len(l.columns) == 0 {
		s.refuse("it names no column of its table")
		return
	}
	out := s.derive(l.run(duplicates, missing), changes)
	if found != "" {
		out = s.drop(out, found)
	}
	s.give(out)
}

// witness takes a column that is NULL only where there is no match.
func (l *dbSearch) witness(taken string) string {
	switch {
	case taken != "":
		return taken
	case len(l.match) > 0:
		return l.taking("found", l.match[0][1])
	case l.compared != "":
		return l.taking("found", l.compared)
	}
	l.s.refuse("it cannot tell a missing row from one that holds NULL")
	return "found"
}

// condition adds one row of the table of keys.
func (l *dbSearch) condition(key options) {
	f, upper := dbField{key.text("field"), key.text("name")}, key.text("name2")
	switch operator := strings.ToUpper(cmp.Or(key.text("condition"), "=")); operator {
	case "=":
		l.equal(f)
	case "IS NULL", "IS NOT NULL":
		l.declare(f.column, expr.TextType) // any value can be read as text
		l.where = append(l.where, l.own(f.column)+" "+operator)
	case "= ~NULL":
		l.compares(l.declare(f.column, l.s.column(l.in, f.field).typ))
		l.where = append(l.where, l.own(f.column)+" IS NOT DISTINCT FROM "+l.field(f.field))
	case "<>", "<", "<=", ">", ">=", "LIKE", "BETWEEN":
		l.compares(l.declare(f.column, l.s.column(l.in, f.field).typ))
		sql := l.own(f.column) + " " + operator + " " + l.field(f.field)
		if operator == "BETWEEN" {
			sql += " AND " + l.field(l.s.column(l.in, upper).name)
		}
		l.where, l.compared = append(l.where, sql), f.column
	default:
		l.s.refuse("it compares by %s", operator)
	}
}

func (l *dbSearch) orderBy(list string) {
	if list == "" {
		return
	}
	query, err := sqlcolumns.Parse("SELECT * FROM t ORDER BY "+list, l.db.dialect)
	if err != nil {
		l.s.refuse("its order cannot be read: %v", err)
		return
	}
	for _, key := range query.Order {
		if key.Column == "" {
			l.s.refuse("it orders by more than columns: %s", list)
		}
		l.guess(key.Column, sqlcolumns.Guess(key.Column))
		l.order = append(l.order, sortedBy(key.Column, key.Descending))
	}
}
