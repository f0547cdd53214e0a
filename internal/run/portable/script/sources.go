package script

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/portable"
)

// source writes what must come before a scan can be read.
func (e *exporter) source(scan *plan.Scan) portable.Source {
	store := scan.Store
	switch {
	case store.Connection != nil:
		return e.typed(scan, e.databaseRows(store))
	case store.File == nil:
		return e.inline(scan)
	}
	e.remark("Read " + store.Name() + ".")
	if store.File.Format == plan.Parquet {
		return e.typed(scan, e.load(store, store.Schema, heading{}))
	}
	return e.converted(scan)
}

func (e *exporter) inline(scan *plan.Scan) portable.Source {
	schema, rows := append(slices.Clone(scan.Schema()), plan.Column{Name: "one", Type: expr.IntType, Hidden: true}), []plan.Row{}
	for i, record := range scan.Store.Rows {
		row := make(plan.Row, len(schema))
		if copy(row, plan.Pick(record, scan.Columns)); scan.Position != "" {
			row[len(scan.Columns)] = expr.IntValue(int64(i + 1))
		}
		rows = append(rows, row)
	}
	if n := len(scan.Schema()); n > 0 { // else the spare column holds the rows up
		for i := range rows {
			rows[i] = rows[i][:n]
		}
		schema = schema[:n]
	}
	return portable.Source{From: "(" + portable.Select(e.dialect, plan.NewValues(schema, rows), nil, nil) + ") AS stated", Columns: portable.Numbered(len(schema))}
}

// serial numbers the rows of a table from 1, as they were read.
func (e *exporter) serial() string {
	if e.dialect == expr.Spark {
		return "CAST(row_number() OVER (ORDER BY monotonically_increasing_id()) AS BIGINT)"
	}
	return "row_number() OVER ()"
}

// typed reads a table whose columns have types, and so has no bad records.
func (e *exporter) typed(scan *plan.Scan, from string) portable.Source {
	source := portable.Source{From: from}
	for i, c := range scan.Schema() {
		column := e.dialect.Literal(expr.Null, c.Type)
		if i < len(scan.Columns) {
			column = e.dialect.Cast(e.name(c.Name), c.Type)
		} else if i == len(scan.Columns) && scan.Position != "" {
			column, source.From = "millrace_position", "(SELECT *, "+e.serial()+" AS millrace_position FROM "+from+") AS numbered"
		}
		source.Columns = append(source.Columns, column)
	}
	return source
}

// converted reads a file as text and converts it strictly, so that a bad value leaves by the error exit or stops the script.
func (e *exporter) converted(scan *plan.Scan) portable.Source {
	e.note("Text files must be UTF-8, with numbers such as -1234.5 and dates in ISO or the column's format. Other spellings are bad records, and a record with the wrong number of cells stops the script.")
	store, head, above := scan.Store, heading{names: scan.Store.Schema.Names()}, int64(0)
	if store.File.Format == plan.CSV {
		if head, _ = sniff(store); !store.File.Headerless { // its fault was a refusal
			above = 1
		}
	}
	cellSchema, columns := make(plan.Schema, len(head.names)), []string{}
	for i, name := range head.names {
		cellSchema[i], columns = plan.Column{Name: name, Type: expr.TextType}, append(columns, e.dialect.Quote(name))
	}
	cells := plan.NewValues(append(slices.Clone(cellSchema), plan.Column{Name: "position", Type: expr.IntType, Hidden: true}), nil)
	leaves := map[plan.Op]portable.Source{cells: {From: e.load(store, cellSchema, head), Columns: append(columns, e.serial())}}
	var names []string
	var values []expr.Expr
	for _, i := range scan.Columns {
		names, values = append(names, store.Schema[i].Name), append(values, parsed(cells.Schema().Ref(head.index(store.Schema[i].Name)), store, i))
	}
	rows := records(scan, cells, names, values, head.separator, above)
	source := portable.Source{From: e.keep("read", portable.Select(e.dialect, rows, leaves, nil)), Columns: portable.Numbered(len(rows.Schema()))}
	if scan.Lenient {
		e.note("For a bad record, line counts records rather than lines, and raw is put together from the cells.")
	} else {
		fault := source.Columns[len(source.Columns)-1]
		e.raise("SELECT " + e.text(store.File.Shown+": ") + " || " + fault + " AS fault FROM " + source.From + " WHERE " + fault + " IS NOT NULL")
	}
	return source
}

// records gives the columns of a scan from cells and their position. For a strict scan, the error follows them.
func records(scan *plan.Scan, cells plan.Op, names []string, values []expr.Expr, separator string, above int64) plan.Op {
	width, failure := len(cells.Schema()), expr.NamedFailure(names, values)
	if failure == nil {
		failure = expr.NullOf(expr.TextType)
	}
	outputs := append(cells.Schema().Outputs(), plan.Output{Name: "error", Expr: failure, Hidden: true})
	for i, value := range values {
		outputs = append(outputs, plan.Output{Name: names[i] + "_value", Expr: value, Hidden: true})
	}
	tried := plan.NewProject(cells, outputs)
	schema := tried.Schema()
	when := func(test string, value expr.Expr) expr.Expr {
		return expr.Must("CASE", expr.Must(test, schema.Ref(width)), value, expr.NullOf(value.Type()))
	}
	outputs = nil
	for i, name := range names {
		if outputs = append(outputs, plan.Output{Name: name, Expr: schema.Ref(width + 1 + i)}); scan.Lenient {
			outputs[i].Expr = when("IS NULL", outputs[i].Expr)
		}
	}
	if scan.Position != "" {
		outputs = append(outputs, plan.Output{Name: scan.Position, Expr: schema.Ref(width - 1)})
	}
	if scan.Lenient {
		var parts []expr.Expr
		for i := range width - 1 {
			parts = append(parts, expr.Const(expr.TextValue(separator)), schema.Ref(i))
		}
		line := expr.Must("+", schema.Ref(width-1), expr.Const(expr.IntValue(above)))
		outputs = append(outputs, plan.Output{Name: "line", Expr: when("IS NOT NULL", line)}, plan.Output{Name: "raw", Expr: when("IS NOT NULL", expr.Must("concat", parts[1:]...))})
	}
	return plan.NewProject(tried, append(outputs, plan.Output{Name: "error", Expr: schema.Ref(width)}))
}

// parsed gives the text of a cell the type of a store's column.
func parsed(cell expr.Expr, store *plan.Store, column int) expr.Expr {
	t, nulls := store.Schema[column].Type, store.File.Nulls
	if t.Kind != expr.Text {
		cell, nulls = expr.Must("trim", cell), append([]string{""}, nulls...)
	}
	for _, word := range nulls {
		cell = expr.Must("nullif", cell, expr.Const(expr.TextValue(word)))
	}
	if format := store.Format(column).Date; format != nil {
		return expr.Must("to_"+t.Kind.String(), cell, expr.Const(expr.TextValue(format.String())))
	}
	converted, _ := expr.Convert(cell, t) // text converts to every type
	return converted
}

// spelt is a value as a store's file holds it.
func spelt(value expr.Expr, store *plan.Store, column int) expr.Expr {
	const exactInJSON = 15 // digits
	t, format := value.Type(), store.File.Format
	if date := store.Format(column).Date; date != nil && format != plan.Parquet {
		return expr.Must("to_char", value, expr.Const(expr.TextValue(date.String())))
	}
	if format == plan.Parquet || format != plan.CSV && !t.IsTime() && t.Precision <= exactInJSON {
		return value
	}
	text, _ := expr.Cast(value, expr.TextType) // every type has a text
	return text
}
