package script

import (
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/portable"
)

// databaseOf numbers the databases as they are met.
func (e *exporter) databaseOf(c *plan.Connection) int {
	at := slices.IndexFunc(e.databases, func(known *plan.Connection) bool { return known.Path == c.Path && known.URL == c.URL })
	if at < 0 {
		at, e.databases = len(e.databases), append(e.databases, c)
	}
	return at
}

// catalogue is the name under which DuckDB attaches a database. The connection's own could be that of a schema.
func (e *exporter) catalogue(i int) string { return "database_" + strconv.Itoa(i+1) }

func (e *exporter) name(name string) string { return portable.PlainName(e.dialect, name) }

// tableOf returns the parts of a table's name.
func (e *exporter) tableOf(store *plan.Store) (parts []string) {
	if e.dialect == expr.DuckDB {
		parts = append(parts, e.catalogue(e.databaseOf(store.Connection)))
	}
	for _, part := range strings.SplitN(store.Table, ".", 2) {
		parts = append(parts, e.name(part))
	}
	return parts
}

func (e *exporter) declared(schema plan.Schema, name func(string) string) string {
	columns := make([]string, len(schema))
	for i, c := range schema {
		columns[i] = name(c.Name) + " " + e.dialect.Type(c.Type)
	}
	return " (" + list(columns) + ")"
}

func (e *exporter) createTable(store *plan.Store) {
	if store.Table == "" {
		return
	}
	parts := e.tableOf(store)
	if strings.Contains(store.Table, ".") {
		e.only(expr.DuckDB, "CREATE SCHEMA IF NOT EXISTS "+strings.Join(parts[:len(parts)-1], "."))
	}
	e.say("CREATE TABLE IF NOT EXISTS " + strings.Join(parts, ".") + e.declared(store.Schema, e.name))
}

// databaseRows returns what stands in a FROM for a table or a query.
func (e *exporter) databaseRows(store *plan.Store) string {
	if store.Query == "" {
		if store.Target { // an earlier run may not have made it
			e.createTable(store)
		}
		return strings.Join(e.tableOf(store), ".")
	}
	e.remark("The query of " + store.Name() + ".")
	e.only(expr.DuckDB, "USE "+e.catalogue(e.databaseOf(store.Connection)))
	return e.keep("query", "SELECT * FROM (\n"+strings.TrimRight(store.Query, "; \t\r\n")+"\n) AS stated")
}

// writeTable applies the rows of a write to its table.
func (e *exporter) writeTable(w *plan.Write, rows portable.Source) {
	table, written := strings.Join(e.tableOf(w.Store), "."), w.Store.Schema.Pick(w.Columns)
	var names, same, sets []string
	for i, c := range written {
		name, value := e.name(c.Name), "s."+rows.Columns[i]
		if names = append(names, name); slices.Contains(w.Key, i) {
			same = append(same, portable.Same(e.dialect, "t."+name, value, c.Type))
		} else {
			sets = append(sets, name+" = "+value)
		}
	}
	source, matches := rows.From+" AS s", strings.Join(same, " AND ")
	insert := "INSERT INTO " + table + " (" + list(names) + ")\nSELECT " + list(rows.Columns[:len(names)]) + " FROM " + source
	e.remark("Write " + w.Store.Name() + ": " + string(w.Mode) + ".")
	if sets != nil && (w.Mode == plan.Update || w.Mode == plan.Upsert) {
		e.say("UPDATE " + table + " AS t SET " + list(sets) + "\nFROM " + source + "\nWHERE " + matches)
	}
	switch w.Mode {
	case plan.Replace:
		e.say("DELETE FROM " + table)
		e.say(insert)
	case plan.Append:
		e.say(insert)
	case plan.Upsert:
		e.say(insert + "\nWHERE NOT EXISTS (SELECT 1 FROM " + table + " AS t WHERE " + matches + ")")
	case plan.Delete:
		e.say("DELETE FROM " + table + " AS t USING " + source + "\nWHERE " + matches)
	case plan.Update:
	}
}
