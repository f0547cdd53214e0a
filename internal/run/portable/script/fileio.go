package script

import (
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files"
)

// load returns a table of a store's files, with these columns. A target that is not there is empty.
func (e *exporter) load(store *plan.Store, schema plan.Schema, head heading) string {
	file := store.File
	if e.dialect == expr.DuckDB {
		return e.loadDuckDB(store, schema, head)
	}
	name, columns := e.newTable("file"), e.declared(schema, e.dialect.Quote)
	if e.dialect == expr.Spark {
		if store.Target { // unlike a view, a table may have no files yet
			e.say("CREATE TABLE " + name + columns + e.sparkFormat(file, head.separator) + " LOCATION " + e.text(uri(file)))
			return name
		}
		e.scratch = e.scratch[:len(e.scratch)-1]
		e.say("CREATE OR REPLACE TEMPORARY VIEW " + name + columns + e.sparkFormat(file, head.separator, "path "+e.text(uri(file))))
		return name
	}
	e.say("CREATE TEMPORARY TABLE " + name + columns)
	paths, header := []string{file.Path}, map[bool]string{false: "match", true: "false"}[file.Headerless]
	if matches := files.Matches(file.Path); strings.Contains(file.Path, "*") && matches != nil {
		paths = matches
		e.note("For " + file.Shown + " it reads the files that were there at the export.")
	}
	for _, path := range paths {
		line := `\copy ` + name + " FROM " + psqlPath(path) + " (FORMAT csv, HEADER " + header + ", DELIMITER " + e.text(head.separator) + ")\n"
		if store.Target { // a file that is missing leaves the transaction alive, and one that is faulty does not
			line = comment("psql may say that this file is not there yet.") + "\\set ON_ERROR_STOP off\n" + line + "\\set ON_ERROR_STOP on\n"
		}
		e.body.WriteString(line)
	}
	return name
}

// psqlPath quotes a path for \copy. A line break, which no quotes could hold, becomes a character that matches no file.
func psqlPath(path string) string {
	return "'" + strings.NewReplacer("'", "''", "\n", "\ufffd", "\r", "\ufffd").Replace(path) + "'"
}

func (e *exporter) loadDuckDB(store *plan.Store, schema plan.Schema, head heading) string {
	file := store.File
	var names, types, nulls []string
	for _, c := range schema {
		names, types = append(names, e.text(c.Name)), append(types, e.text(c.Name)+": 'VARCHAR'")
		nulls = append(nulls, e.dialect.Literal(expr.Null, c.Type)+" AS "+e.dialect.Quote(c.Name))
	}
	path := e.text(file.Path)
	query := "SELECT * FROM read_parquet(" + path + ", union_by_name = true, hive_partitioning = false)"
	switch file.Format {
	case plan.CSV:
		header := "header = true"
		if file.Headerless {
			header = "header = false, names = [" + list(names) + "]"
		}
		query = "SELECT * FROM read_csv(" + path + ", " + header + ", delim = " + e.text(head.separator) +
			`, quote = '"', escape = '"', skip = 0, comment = '', all_varchar = true, allow_quoted_nulls = false, hive_partitioning = false)`
	case plan.JSON, plan.JSONLines:
		query = "SELECT * FROM read_json(" + path + ", columns = {" + list(types) + "}, hive_partitioning = false)"
	default:
	}
	if store.Target {
		e.say("SET VARIABLE millrace_is_there = (SELECT count(*) > 0 FROM glob(" + path + "))")
		query = "SELECT * FROM query(CASE WHEN getvariable('millrace_is_there')\n  THEN " + e.text(query) + "\n  ELSE " + e.text("SELECT "+list(nulls)+" WHERE false") + " END)"
	}
	return e.keep("file", query)
}

func uri(file *plan.File) string {
	if file.IsRemote() {
		return file.Path
	}
	return "file:" + file.Path
}

func (e *exporter) sparkFormat(file *plan.File, separator string, options ...string) string {
	format := "parquet"
	switch file.Format {
	case plan.CSV:
		format, options = "csv", append(options, "mode 'FAILFAST'", "header "+strconv.FormatBool(!file.Headerless), "sep "+e.text(separator), `escape '\u0022'`, "multiLine true",
			"enforceSchema false", "ignoreLeadingWhiteSpace false", "ignoreTrailingWhiteSpace false", sparkNull)
	case plan.JSON, plan.JSONLines:
		format, options = "json", append(options, "mode 'FAILFAST'", "ignoreNullFields false", "multiLine "+strconv.FormatBool(file.Format == plan.JSON))
	default:
	}
	if file.Gzip {
		options = append(options, "compression 'gzip'")
	}
	if options == nil {
		return " USING " + format
	}
	return " USING " + format + " OPTIONS (" + list(options) + ")"
}

// sparkNull keeps Spark from reading "" as NULL. An empty cell stays NULL.
const sparkNull = `nullValue '\u0000'`

// save replaces a store's file by a table, whose columns c0, c1... are the store's, in an order.
func (e *exporter) save(store *plan.Store, table string, order []string) {
	file := store.File
	head, _ := sniff(store) // a file that is replaced may hold anything
	items := make([]string, len(store.Schema))
	for i, c := range store.Schema {
		items[i] = "t.c" + strconv.Itoa(i) + " AS " + e.dialect.Quote(c.Name)
	}
	query := "SELECT " + list(items) + " FROM " + table + " AS t"
	if order != nil {
		query += " ORDER BY " + list(order)
	}
	options := "FORMAT csv, HEADER " + strconv.FormatBool(!file.Headerless) + ", DELIMITER " + e.text(head.separator)
	if other := map[plan.FileFormat]string{plan.Parquet: "FORMAT parquet", plan.JSON: "FORMAT json, ARRAY true", plan.JSONLines: "FORMAT json"}[file.Format]; other != "" {
		options = other
	}
	if file.Gzip {
		options += ", COMPRESSION gzip"
	}
	e.only(expr.DuckDB, "COPY ("+query+") TO "+e.text(file.Path)+" ("+options+")")
	e.only(expr.Spark, "INSERT OVERWRITE DIRECTORY "+e.text(uri(file))+strings.Replace(e.sparkFormat(file, head.separator), ", "+sparkNull, "", 1)+"\n"+query)
	if e.dialect == expr.Postgres { // \copy is one line, which a name could break
		e.say("CREATE TEMPORARY VIEW millrace_file AS " + query)
		e.body.WriteString(`\copy (TABLE millrace_file) TO ` + psqlPath(file.Path) + " (" + options + ")\n")
		e.say("DROP VIEW millrace_file")
	}
}
