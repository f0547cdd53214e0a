package db

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"millrace/internal/expr"
	"millrace/internal/words"
)

// postgresSettings fixes how values are spelled. It is sent inside the transaction, so that it also holds behind a pooler.
const postgresSettings = `SET LOCAL client_encoding = 'UTF8'; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO';
	SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'`

const beginInSnapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT '%s'; " + postgresSettings

var postgresDialect = &dialect{
	dial: dialPostgres, diagnose: diagnosePostgres, tableColumns: describeTable,
	product: "PostgreSQL", quoteMark: `"`, longestName: 63,

	// After a first SELECT, a transaction cannot be made writable.
	beginRead:  []string{"BEGIN READ ONLY; " + postgresSettings + "; SELECT 1"},
	beginWrite: []string{"BEGIN ISOLATION LEVEL READ COMMITTED; " + postgresSettings + "; SET LOCAL jit = off"},
	version:    "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1)",
	tables: `SELECT n.nspname, c.relname, pg_table_is_visible(c.oid)::int, '' FROM pg_namespace n
		LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
		WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'`,
	estimate: "SELECT reltuples::bigint FROM pg_class WHERE oid = to_regclass(convert_from(decode('{hex}', 'hex'), 'UTF8'))",
	read:     "{column}",
	inert:    regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/`), // the server itself refuses a second statement

	tryLock:      "SELECT pg_try_advisory_xact_lock(hashtext('millrace'), {number})::int",
	createSchema: "CREATE SCHEMA ",
	typeNames: map[expr.Kind]string{
		expr.Int: "bigint", expr.Decimal: "numeric", expr.Float: "double precision", expr.Text: "text",
		expr.Bool: "boolean", expr.Date: "date", expr.Timestamp: "timestamp",
	},

	merge: merging{
		create:     "CREATE TEMP TABLE {stage} AS SELECT {columns} FROM {table} AS t WITH NO DATA",
		prepare:    []string{"ANALYZE {stage}"},
		same:       sameInPostgres,
		beforeMany: []string{"SET LOCAL enable_nestloop = off"}, // stale statistics must not make the join quadratic
		afterMany:  []string{"SET LOCAL enable_nestloop TO DEFAULT"},
		set:        "{name} = s.{c}",
		update:     "UPDATE {table} AS t SET {sets} FROM {stage} AS s WHERE {match}",
		delete:     "DELETE FROM {table} AS t USING {stage} AS s WHERE {match}",
		insert:     "INSERT INTO {table} ({names}) SELECT {values} FROM {stage} AS s WHERE NOT EXISTS (SELECT FROM {table} AS t WHERE {match}) ORDER BY s.ctid",
		drop:       "DROP TABLE {stage}",
	},
}

// sameInPostgres compares possible NULLs inside arrays: these can be hashed, and IS NOT DISTINCT FROM cannot.
func sameInPostgres(t, s string, key keyColumn, many bool) string {
	native := t + " = " + s
	if key.of.Kind == expr.Text {
		t, s = t+`::text COLLATE "C"`, s+`::text COLLATE "C"`
	}
	switch base, _, _ := splitType(key.declared); {
	case key.hasNulls:
		return "ARRAY[" + t + "] = ARRAY[" + s + "]"
	case key.of.Kind == expr.Text && !many && base != postgresOther:
		return native + " AND " + t + " = " + s // the first can use an index
	}
	return t + " = " + s
}

// postgresOther stands for the types that are simply read and written as text, such as json, enums and arrays.
const postgresOther = "other"

var postgresTypes = map[uint32]column{
	pgtype.Int2OID:        {declared: "smallint", of: expr.IntType, bits: 16},
	pgtype.Int4OID:        {declared: "integer", of: expr.IntType, bits: 32},
	pgtype.Int8OID:        {declared: "bigint", of: expr.IntType},
	pgtype.OIDOID:         {declared: "oid", of: expr.IntType, bits: 32, unsigned: true},
	pgtype.NumericOID:     {declared: "numeric", of: anyDecimal},
	pgtype.Float4OID:      {declared: "real", of: expr.FloatType, bits: 32},
	pgtype.Float8OID:      {declared: "double precision", of: expr.FloatType},
	pgtype.BoolOID:        {declared: "boolean", of: expr.BoolType},
	pgtype.DateOID:        {declared: "date", of: expr.DateType},
	pgtype.TimestampOID:   {declared: "timestamp", of: expr.TimestampType},
	pgtype.TimestamptzOID: {declared: "timestamptz", of: expr.TimestampType},
	pgtype.TextOID:        {declared: "text", of: expr.TextType},
	pgtype.UUIDOID:        {declared: "uuid", of: expr.TextType},
	pgtype.VarcharOID:     {declared: "varchar", of: expr.TextType},
	pgtype.BPCharOID:      {declared: "char", of: expr.TextType},
	pgtype.NameOID:        {declared: "name(63)", of: expr.TextType},
	pgtype.QCharOID:       {declared: "char(1)", of: expr.TextType},
}

func postgresColumn(field pgconn.FieldDescription) column {
	const header = 4 // what the server adds to the limit of a text or a number
	c, known := postgresTypes[field.DataTypeOID]
	modifier := int(field.TypeModifier)
	switch {
	case !known:
		c = column{declared: postgresOther, of: expr.TextType}
	case modifier < 0:
	case c.of.Kind == expr.Decimal:
		modifier -= header
		c.declared += fmt.Sprintf("(%d,%d)", modifier>>16, (modifier&0x7ff^0x400)-0x400) // the scale has 11 bits and a sign
	case c.of.Kind == expr.Text:
		c.declared += fmt.Sprintf("(%d)", modifier-header)
	default:
		c.declared += fmt.Sprintf("(%d)", modifier)
	}
	return c.sized(field.Name, c.declared)
}

var postgresTroubles = map[string]trouble{
	"28P01": badLogin, "28000": badLogin, "3D000": noDatabase, "42704": badSetting, "22023": badSetting,
	"53300": crowded, "57P03": crowded, "57P01": lost, "57P02": lost, "55P03": busy, "40P01": busy, "40001": busy, "53100": full, "42501": forbidden,
}

func diagnosePostgres(err error) (trouble, string) {
	var failure *pgconn.PgError
	switch {
	case errors.As(err, &failure):
	case errors.Is(err, pgconn.ErrConnClosed):
		return lost, ""
	default:
		return other, ""
	}
	said := failure.Message
	if failure.Detail != "" {
		said += " (" + words.Clip(strings.TrimSuffix(failure.Detail, "."), 300) + ")"
	}
	if failure.Hint != "" {
		said += ". " + words.Clip(strings.TrimSuffix(failure.Hint, "."), 300)
	}
	if failure.Routine == "exec_parse_message" { // its one complaint is of a second statement
		return notReading, said
	}
	return postgresTroubles[failure.Code], said
}
