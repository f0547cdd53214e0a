package kettle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/exchange/sqlcolumns"
	"millrace/internal/expr"
)

func tableInput(s *step) {
	s.ignore("lazy_conversion_active", "cached_row_meta_active", "row-meta", "lookup")
	query, t := s.dbQuery("variables_active")
	eachRow, limit := s.flag("execute_each_row"), s.rowLimit("limit")
	switch {
	case query == nil:
	case query.Marks == 0 && (!eachRow || !s.hasInput()):
		t.declareQuery(query, nil)
		s.give(t.read(limit))
	case !s.hasInput():
		s.refuse("its query has a ?, and no step gives it a value")
	case limit > 0:
		s.refuse("it limits the rows for each row of arguments")
	default:
		s.queryEachRow(t, query, eachRow)
	}
}

func (t *dbTable) read(limit int) stream {
	s := t.s
	if limit == 0 {
		return s.read(t.store())
	}
	line := s.spare(stream{columns: t.columns}, "line")
	rows := s.task("input", stream{}, set("store", t.store()), set("line", line))
	return s.drop(s.orderBy(s.filter(rows, quote(line)+" <= "+strconv.Itoa(limit)), line), line)
}

func (s *step) queryEachRow(t *dbTable, query *sqlcolumns.Query, eachRow bool) {
	in := s.in()
	if len(in.columns) != query.Marks && query.Marks > 0 {
		s.refuse("its query has %d places for arguments, and each row brings %d", query.Marks, len(in.columns))
		return
	}
	lifted, err := query.Lift()
	if err != nil {
		if !s.inlineArguments(t, query) {
			s.refuse("%v", err)
		}
		return
	}
	if !eachRow {
		s.differs("each row of arguments gives its own rows, where Kettle fails unless there is exactly one")
	}
	arguments := in.names()
	var order []string
	if s.needsOrder() && len(lifted.Order) > 0 {
		order = make([]string, 1)
		in, order[0] = s.numbered(in)
	}
	l := &dbSearch{dbTable: t, in: in}
	results, echoes := l.query(query, lifted, arguments)
	if order != nil {
		for _, key := range lifted.Order {
			if _, echoed := lifted.Echoes[key.Column]; !echoed {
				order = append(order, sortedBy(l.taking("sort_key", key.Column), key.Descending))
			}
		}
	}
	out := s.derive(l.run("all", "drop"), echoes)
	if order != nil {
		out = s.orderBy(out, order...)
	}
	var renamed pairs
	for _, result := range results {
		if result.field != result.column {
			renamed = append(renamed, pairs{{result.field, result.column}}...)
		}
	}
	s.give(s.rename(s.keep(out, dbFieldNames(results)...), renamed))
}

func databaseJoin(s *step) {
	s.ignore("cache", "cache_size", "parameter/field/type")
	query, t := s.dbQuery("replace_vars")
	var arguments []string
	for _, o := range s.each("parameter/field") {
		arguments = append(arguments, o.text("name"))
	}
	if query == nil {
		return
	}
	lifted, err := query.Lift()
	duplicates, missing := map[int]string{0: "all", 1: "first"}[s.rowLimit("rowlimit")], "drop"
	if s.flag("outer_join") {
		missing = "keep"
	}
	switch {
	case err != nil:
		s.refuse("%v", err)
	case len(arguments) != query.Marks:
		s.refuse("its query has %d places for arguments, and it names %d", query.Marks, len(arguments))
	case duplicates == "":
		s.refuse("it takes several matches for a row, but not all")
	case len(lifted.Echoes) > 0 && missing == "keep":
		s.refuse("its outer join selects an argument")
	default:
		l := &dbSearch{dbTable: t, in: s.in()}
		_, echoes := l.query(query, lifted, arguments)
		if duplicates == "all" && len(lifted.Order) > 0 && s.needsOrder() {
			s.refuse("a later step depends on the order of each row's matches")
		}
		for _, key := range lifted.Order {
			l.order = append(l.order, sortedBy(key.Column, key.Descending))
		}
		s.give(s.derive(l.run(duplicates, missing), echoes))
	}
}

func (s *step) rowLimit(path string) int {
	text := s.fixed(s.text(path))
	limit, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil {
		s.refuse("its limit %s is no number", text)
	}
	return max(limit, 0)
}

// dbQuery reads the step's SQL. The query is nil if the step is refused.
func (s *step) dbQuery(variablesPath string) (*sqlcolumns.Query, *dbTable) {
	t, sql := &dbTable{s: s, db: s.database()}, strings.TrimSpace(strings.ReplaceAll(s.raw("sql"), "\r\n", "\n"))
	if s.flag(variablesPath) {
		sql = s.declared(sql)
	} else if strings.Contains(sql, "${") {
		s.differs("a ${name} in its query is replaced if it names a parameter, where Kettle leaves it")
	}
	query, err := sqlcolumns.Parse(sql, t.db.dialect)
	if err != nil {
		s.refuse("%v", err)
		return nil, nil
	}
	t.query = query.SQL
	return query, t
}

// declareQuery declares a query's columns, but for those that repeat an argument, and returns the names of all.
func (t *dbTable) declareQuery(query *sqlcolumns.Query, echoes map[string]sqlcolumns.Marker) (names []string) {
	columns := query.Columns
	if query.HasStar() {
		columns = t.s.starColumns(columns)
	}
	for _, c := range columns {
		names = append(names, c.Name)
		if _, echoed := echoes[c.Name]; echoed {
			continue
		}
		if stated := cmp.Or(t.s.cachedType(c.Name), c.Type); stated.Kind != expr.Untyped {
			t.declare(c.Name, stated)
		} else {
			t.guess(c.Name, t.s.likelyType(c.Name, c.Like))
		}
	}
	if slices.ContainsFunc(t.columns, func(c column) bool { return c.typ.Kind == expr.Text }) {
		t.s.differs("empty text in the database stays empty, where Kettle takes it for NULL")
	}
	return names
}

// queryColumns are those of a query that turns out opaque.
func queryColumns(s *step) []column {
	query, err := sqlcolumns.Parse(s.node.Peek("sql"), s.dialect())
	if err != nil {
		return nil
	}
	t := dbTable{s: s}
	for _, c := range query.Columns {
		if !c.Star {
			t.declare(c.Name, cmp.Or(c.Type, s.likelyType(c.Name, c.Like)))
		}
	}
	return t.columns
}

// query makes the search give what the query would for each row. It returns the query's columns with the fields that
// hold them, and the expressions of those that repeat an argument.
func (l *dbSearch) query(query *sqlcolumns.Query, lifted *sqlcolumns.Lifted, arguments []string) (results []dbField, echoes pairs) {
	l.dbTable.query = lifted.SQL
	if len(lifted.Where) > 0 {
		l.s.differs("the query is read once without its conditions on ?, and a lookup applies them; the server may send many more rows")
	}
	for _, name := range l.declareQuery(query, lifted.Echoes) {
		results = append(results, dbField{name, l.taking(name, name)})
	}
	l.take = slices.DeleteFunc(l.take, func(taken [2]string) bool {
		marker, echoed := lifted.Echoes[taken[1]]
		if echoed {
			sql, _ := markerValue(quote(arguments[marker.Nth]), l.s.column(l.in, arguments[marker.Nth]).typ, marker.Cast)
			echoes = append(echoes, pairs{{taken[0], sql}}...)
		}
		return echoed
	})
	for _, c := range lifted.Where {
		if sql := l.lifted(c, lifted, arguments, true); sql != "" {
			l.where = append(l.where, sql)
		}
	}
	for _, added := range lifted.Added {
		l.guess(added.Name, added.Like)
	}
	if len(l.columns) == 0 {
		l.s.refuse("its query selects nothing but its arguments")
	}
	return results, echoes
}

// lifted writes a condition. One that is alone and a plain equality becomes a match instead.
func (l *dbSearch) lifted(c sqlcolumns.Condition, lifted *sqlcolumns.Lifted, arguments []string, alone bool) string {
	if c.Parts != nil {
		var parts []string
		for _, part := range c.Parts {
			parts = append(parts, l.lifted(part, lifted, arguments, false))
		}
		return "(" + strings.Join(parts, " "+c.Operator+" ") + ")"
	}
	argument := l.s.column(l.in, arguments[c.Marker.Nth])
	wanted := c.Marker.Cast
	if wanted.Kind == expr.Untyped && argument.typ.Kind == expr.Text { // the server would read the text as the column's type
		wanted = lifted.Added[slices.IndexFunc(lifted.Added, func(a sqlcolumns.Column) bool { return a.Name == c.Column })].Like
		if wanted.Kind == expr.Untyped && strings.ContainsAny(c.Operator[:1], "<>") && c.Operator != "<>" {
			wanted = expr.TimestampType // a wrong guess then stops the run, where text would compare wrongly
		}
	}
	sql, of := markerValue(l.field(argument.name), argument.typ, wanted)
	if of == argument.typ {
		l.declare(c.Column, of)
	}
	if own := l.guess(c.Column, of); alone && c.Operator == "=" && sql == l.field(argument.name) {
		l.equal(dbField{c.Column, argument.name})
		return ""
	} else if !strings.Contains(strings.Join(l.where, ""), l.own(own.name)) {
		l.compares(own)
	}
	return l.own(c.Column) + " " + c.Operator + " " + sql
}

// markerValue applies the cast round a ?.
func markerValue(sql string, of, cast expr.Type) (string, expr.Type) {
	if cast.Kind == expr.Date {
		sql, _ = markerValue(sql, of, expr.TimestampType)
		return "date_trunc('day', " + sql + ")", expr.TimestampType
	}
	if cast.Kind == expr.Untyped || cast == of {
		return sql, of
	}
	return "CAST(" + sql + " AS " + cast.String() + ")", cast
}
