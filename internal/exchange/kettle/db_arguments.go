package kettle

import (
	"cmp"
	"slices"
	"strings"

	"millrace/internal/exchange/sqlcolumns"
)

// serverRows are a step's rows in terms that a database server can work out by itself.
type serverRows struct {
	query  string   // gives the rows, under the name "arguments"; empty for one row of constants
	order  []string // their order, as SQL
	fields []serverField
}

type serverField struct{ name, sql string }

// inlineArguments serves a query that cannot become a lookup, if its arguments come from variables or from the same server.
func (s *step) inlineArguments(t *dbTable, query *sqlcolumns.Query) bool {
	sql, ok := s.boundQuery(s, query, len(s.t.steps))
	if !ok {
		return false
	}
	if t.query = sql; strings.Contains(sql, "LATERAL (") {
		s.differs("the query of its arguments is part of its own, by LATERAL, which needs PostgreSQL or MySQL 8.0.14; the steps that made them no longer feed it")
	} else {
		s.differs("the variables behind its arguments are written into the query; the steps that made them no longer feed it")
	}
	t.declareQuery(query, nil)
	s.give(t.read(0))
	return true
}

// boundQuery is a table input's query with its arguments inside it. depth stops a circle of hops.
func (s *step) boundQuery(input *step, query *sqlcolumns.Query, depth int) (string, bool) {
	if query.Marks == 0 {
		return query.SQL, input.node.Peek("execute_each_row") != "Y" || s.soleSource(input) == nil
	}
	d := s.dialect()
	rows, ok := s.serverRows(s.soleSource(input), depth-1)
	if !ok || len(rows.fields) != query.Marks {
		return "", false
	}
	var values []string
	for _, f := range rows.fields {
		values = append(values, f.sql)
	}
	sql := sqlcolumns.Bind(query.SQL, d, values)
	if rows.query == "" {
		return sql, true
	}
	order := rows.order
	if order == nil { // the rows of one call stay together
		order = slices.Compact(values)
	}
	for _, key := range query.Order {
		order = append(order, sortedBy("result."+d.Name(key.Column), key.Descending))
		ok = ok && key.Column != ""
	}
	sql = "SELECT result.* FROM (\n" + rows.query + "\n) arguments, LATERAL (\n" + sql + "\n) result ORDER BY " + strings.Join(order, ", ")
	return sql, ok && (d == sqlcolumns.MySQL || d == sqlcolumns.PostgreSQL)
}

// soleSource is the step before another, if it is the only one and sends it all its rows.
func (s *step) soleSource(of *step) *step {
	var source *step
	for _, h := range s.t.hops {
		if h.to == of.name {
			if source != nil {
				return nil
			}
			source = s.t.named(h.from)
		}
	}
	for _, h := range s.t.hops {
		if source != nil && h.from == source.name && h.to != of.name && source.node.Peek("distribute") == "Y" {
			return nil
		}
	}
	return source
}

func (s *step) serverRows(of *step, depth int) (rows serverRows, ok bool) {
	switch {
	case of == nil || depth < 0:
		return rows, false
	case of.kind == "TableInput":
		return s.queriedRows(of, depth)
	case of.kind == "GetVariable" && !of.hasInput():
		return s.variableRow(of)
	}
	rows, ok = s.serverRows(s.soleSource(of), depth-1)
	copyOf := func(name, as string) serverField {
		at := slices.IndexFunc(rows.fields, func(f serverField) bool { return strings.EqualFold(f.name, name) })
		if ok = ok && at >= 0; !ok {
			return serverField{}
		}
		return serverField{as, rows.fields[at].sql}
	}
	switch n := of.node; {
	case of.kind == "SelectValues" && !n.Has("fields/meta") && !n.Has("fields/remove") && n.Peek("fields/select_unspecified") != "Y":
		var chosen []serverField
		for _, f := range n.All("fields/field") {
			chosen = append(chosen, copyOf(f.Peek("name"), cmp.Or(f.Peek("rename"), f.Peek("name"))))
		}
		rows.fields = chosen
	case of.kind == "Calculator":
		for _, c := range n.All("calculation") {
			rows.fields = append(rows.fields, copyOf(c.Peek("field_a"), c.Peek("field_name")))
			ok = ok && isCopy(c.Peek("calc_type")) && c.Peek("remove") != "Y" && c.Peek("conversion_mask") == ""
		}
	case of.kind != "Dummy":
		ok = false
	}
	return rows, ok
}

func (s *step) queriedRows(input *step, depth int) (rows serverRows, ok bool) {
	d, n := s.dialect(), input.node
	query, err := sqlcolumns.Parse(s.declared(strings.ReplaceAll(n.Peek("sql"), "\r\n", "\n")), d)
	if err != nil || query.HasStar() || n.Peek("connection") != s.node.Peek("connection") || cmp.Or(n.Peek("limit"), "0") != "0" {
		return rows, false
	}
	rows.query, ok = s.boundQuery(input, query, depth)
	for _, c := range query.Columns {
		rows.fields = append(rows.fields, serverField{c.Name, "arguments." + d.Name(c.Name)})
	}
	for _, key := range query.Order {
		rows.order = append(rows.order, sortedBy("arguments."+d.Name(key.Column), key.Descending))
		ok = ok && key.Column != ""
	}
	return rows, ok
}

func (s *step) variableRow(of *step) (rows serverRows, ok bool) {
	types := map[sqlcolumns.Dialect]map[string]string{
		sqlcolumns.MySQL:      {"Integer": "SIGNED", "Date": "DATETIME(3)"},
		sqlcolumns.PostgreSQL: {"Integer": "bigint", "Date": "timestamp"},
	}[s.dialect()]
	for _, f := range of.node.All("fields/field") {
		variable, kind, mask := s.declared(f.Peek("variable")), f.Peek("type"), f.Peek("format")
		sql := literal(variable)
		switch {
		case strings.Contains(variable, `\`):
			return rows, false
		case types[kind] != "" && (mask == "" || mask == "#" || strings.HasPrefix(mask, "yyyy-MM-dd") || strings.HasPrefix(mask, "yyyy/MM/dd")):
			sql = "CAST(" + sql + " AS " + types[kind] + ")"
		case kind != "String":
			return rows, false
		}
		rows.fields = append(rows.fields, serverField{f.Peek("name"), sql})
	}
	return rows, true
}
