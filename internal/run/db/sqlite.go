package db

import (
	"database/sql/driver"
	"errors"
	"regexp"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"millrace/internal/expr"
)

var sqliteDialect = &dialect{
	dial: dialSQLite, diagnose: diagnoseSQLite, tableColumns: describeTable,
	product: "SQLite", quoteMark: "`", // a name in double quotes that finds no column becomes a text

	beginRead:  []string{"PRAGMA query_only = ON", "BEGIN"},
	beginWrite: []string{"PRAGMA foreign_keys = ON", "PRAGMA cache_size = -65536", "BEGIN IMMEDIATE", "PRAGMA defer_foreign_keys = ON"},
	version:    "SELECT 'SQLite ' || sqlite_version()",
	tables: `SELECT 'main', name, 1, '' FROM main.sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
		UNION ALL SELECT 'main', '', 0, ''`,
	read:      "+{column}", // an expression has no declared type, so the driver leaves dates as they are
	inert:     regexp.MustCompile("(?s)--[^\n]*|/\\*.*?(\\*/|$)|'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^\\]]*\\]"),
	forbidden: regexp.MustCompile(`;[\s;]*[^\s;]`),

	typeNames: map[expr.Kind]string{
		expr.Int: "INTEGER", expr.Decimal: "DECIMAL", expr.Float: "REAL", expr.Text: "TEXT",
		expr.Bool: "BOOLEAN", expr.Date: "DATE", expr.Timestamp: "TIMESTAMP",
	},
	wideDecimal: "DECIMAL_TEXT", // TEXT in a type's name stops SQLite from making floats of the values

	merge: merging{
		create:   "CREATE TEMP TABLE {stage} AS SELECT {columns} FROM {table} AS t LIMIT 0",
		prepare:  []string{"CREATE INDEX temp.{stage}_keys ON {stage} ({keys})"},
		same:     sameInSQLite,
		join:     "JOIN",
		joinMany: "CROSS JOIN",
		set:      "{name} = s.{c}",
		update:   "UPDATE {table} AS t SET {sets} FROM {stage} AS s WHERE {match}",
		delete:   "DELETE FROM {table} AS t WHERE EXISTS (SELECT 1 FROM {stage} AS s WHERE {match})",
		findNew:  "DELETE FROM {stage} WHERE rowid IN (SELECT s.rowid FROM {table} AS t {join} {stage} AS s ON {match})",
		insert:   "INSERT INTO {table} ({names}) SELECT {values} FROM {stage} AS s ORDER BY s.rowid",
		drop:     "DELETE FROM {stage}",
	},
}

// sameInSQLite puts the stage's column first, so that its binary collation is the one used.
func sameInSQLite(t, s string, key keyColumn, many bool) string {
	as := key.of
	if as.Kind == expr.Text || key.isOpen() {
		as = key.flow
	}
	switch {
	case as.IsTime() || as.Kind == expr.Decimal && !key.numeric:
		return s + " IS " + respellName + "(" + t + ", '" + as.String() + "')"
	case many:
		return s + " IS +" + t
	}
	return s + " IS " + t
}

const respellName = "millrace_respell"

// respell gives a stored text the spelling that Millrace writes, so that 2024-04-03T10:00 finds 2024-04-03 10:00:00.
func respell(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	text, isText := args[0].(string)
	name, _ := args[1].(string)
	if v := parse(text, sqliteColumn("", name).of); isText && !v.IsNull() {
		return v.String(), nil
	}
	return args[0], nil
}

var sqliteTypes = map[string]expr.Type{
	"decimal": anyDecimal, "decimal_text": anyDecimal, "numeric": anyDecimal, "money": anyDecimal,
	"bool": expr.BoolType, "boolean": expr.BoolType,
	"date": expr.DateType, "datetime": expr.TimestampType, "timestamp": expr.TimestampType,
}

// sqliteColumn follows the rules by which SQLite derives an affinity from a type's name.
func sqliteColumn(name, declared string) column {
	base, _, _ := splitType(declared)
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(base, part) {
				return true
			}
		}
		return false
	}
	c := column{of: sqliteTypes[base], loose: true, binary: true}
	switch {
	case has("int"):
		c.of = expr.IntType
	case base == "decimal_text":
	case has("char", "clob", "text"):
		c.of, c.loose = expr.TextType, false
	case base == "" || base == "any" || has("blob"):
	case has("real", "floa", "doub"): //nolint:misspell // SQLite looks for just these letters
		c.of = expr.FloatType
	default:
		c.numeric = true
	}
	c = c.sized(name, declared)
	c.characters = 0 // SQLite keeps a text whole, whatever the brackets say
	if c.of.Kind != expr.Decimal {
		c.places = anyPlaces
	}
	return c
}

var sqliteTroubles = map[int]trouble{
	codes.SQLITE_BUSY: busy, codes.SQLITE_LOCKED: busy, codes.SQLITE_FULL: full, codes.SQLITE_AUTH: notReading,
	codes.SQLITE_NOTADB: notDatabase, codes.SQLITE_CORRUPT: notDatabase,
	codes.SQLITE_CANTOPEN: noAccess, codes.SQLITE_PERM: noAccess, codes.SQLITE_READONLY: noAccess,
}

var sqliteWrapping = regexp.MustCompile(`^(SQL logic error|constraint failed): | \(\d+\)( \(\w+\))?$`)

func diagnoseSQLite(err error) (trouble, string) {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return other, ""
	}
	return sqliteTroubles[failure.Code()&0xff], sqliteWrapping.ReplaceAllString(failure.Error(), "")
}
