package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"

	"millrace/internal/expr"
)

const mysqlSettings = "SET NAMES utf8mb4, time_zone = '+00:00', net_write_timeout = 3600, sql_select_limit = 18446744073709551615"

var mysqlDialect = &dialect{
	dial: dialMySQL, diagnose: diagnoseMySQL, tableColumns: showColumns,
	product: "MySQL", quoteMark: "`",

	beginRead: []string{mysqlSettings, "SET SESSION TRANSACTION READ ONLY", "START TRANSACTION"},
	beginWrite: []string{
		// The loader's escapes depend on this mode too.
		mysqlSettings + ", sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', sql_safe_updates = 0, lock_wait_timeout = 60",
		"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", // to see a table that is created meanwhile
		"START TRANSACTION",
	},
	version: "SELECT CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), SUBSTRING_INDEX(VERSION(), '-', 1))",
	tables: `SELECT CONVERT(t.table_schema USING utf8mb4), CONVERT(t.table_name USING utf8mb4), HEX(t.table_schema) = HEX(DATABASE()),
			IF(e.transactions = 'NO', t.engine, '')
		FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine
		WHERE t.table_schema NOT IN ` + mysqlOwnSchemas + `
		UNION ALL SELECT CONVERT(schema_name USING utf8mb4), '', 0, '' FROM information_schema.schemata`,
	estimate:  "SELECT table_rows FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = CONVERT(x'{name}' USING utf8mb4)",
	read:      "{column}",
	inert:     regexp.MustCompile(`(?s)(--\s|#)[^\n]*|/\*.*?\*/|'(\\.|[^'\\])*'|"(\\.|[^"\\])*"` + "|`[^`]*`"),
	forbidden: regexp.MustCompile(`(?i);[\s;]*[^\s;]|into\s+(outfile|dumpfile|@)`),

	tryLock:      "SELECT GET_LOCK('millrace {number}', 0)",
	tableOptions: " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin",
	ddlCommits:   true,
	typeNames: map[expr.Kind]string{
		expr.Int: "BIGINT", expr.Decimal: "DECIMAL", expr.Float: "DOUBLE", expr.Text: "LONGTEXT",
		expr.Bool: "BOOLEAN", expr.Date: "DATE", expr.Timestamp: "DATETIME(6)",
	},

	// Adding an index would commit, and a long text cannot have one, so the stage is born with an index on a hash.
	// The outer join makes every column admit NULL.
	merge: merging{
		create: `CREATE TEMPORARY TABLE {stage} (n BIGINT AUTO_INCREMENT PRIMARY KEY, h INT UNSIGNED, KEY (h)) ENGINE=InnoDB
			SELECT {columns} FROM (SELECT 1) AS one LEFT JOIN {table} AS t ON FALSE LIMIT 0`,
		prepare:   []string{"UPDATE {stage} SET h = {digest}"},
		digest:    "CRC32(CONCAT_WS(',', {keys}))",
		digestKey: "IFNULL(CAST({column} AS BINARY), '')",
		same:      sameInMySQL,
		join:      "JOIN",
		joinMany:  "STRAIGHT_JOIN",
		set:       "t.{name} = s.{c}",
		update:    "UPDATE {table} AS t {join} {stage} AS s FORCE INDEX (h) ON {match} SET {sets}",
		delete:    "DELETE t FROM {table} AS t {join} {stage} AS s FORCE INDEX (h) ON {match}",
		findNew: `CREATE TEMPORARY TABLE {stage}_found (PRIMARY KEY (n)) ENGINE=InnoDB
			SELECT DISTINCT s.n FROM {table} AS t {join} {stage} AS s FORCE INDEX (h) ON {match}`,
		insert: "INSERT INTO {table} ({names}) SELECT {values} FROM {stage} AS s LEFT JOIN {stage}_found AS f ON f.n = s.n WHERE f.n IS NULL ORDER BY s.n",
		drop:   "DROP TEMPORARY TABLE IF EXISTS {stage}, {stage}_found",
	},
}

const mysqlOwnSchemas = "('information_schema', 'performance_schema', 'mysql', 'sys')"

// sameInMySQL compares bytes as well, because most collations ignore case, accents or trailing spaces.
func sameInMySQL(t, s string, key keyColumn, _ bool) string {
	if key.of.Kind != expr.Text {
		return t + " <=> " + s
	}
	return t + " <=> " + s + " AND CAST(" + t + " AS BINARY) <=> CAST(" + s + " AS BINARY)"
}

var mysqlTypes = map[string]column{
	"tinyint": {of: expr.IntType, bits: 8}, "smallint": {of: expr.IntType, bits: 16}, "mediumint": {of: expr.IntType, bits: 24},
	"int": {of: expr.IntType, bits: 32}, "bigint": {of: expr.IntType, bits: 64}, "year": {of: expr.IntType},
	"bit":     {of: expr.IntType, binary: true, unsigned: true},
	"decimal": {of: anyDecimal},
	"float":   {of: expr.FloatType, bits: 32, digits: 6}, "double": {of: expr.FloatType, bits: 64},
	"date": {of: expr.DateType}, "datetime": {of: expr.TimestampType}, "timestamp": {of: expr.TimestampType},
	"char": {of: expr.TextType}, "varchar": {of: expr.TextType},
}

var mysqlBinary = regexp.MustCompile(`^(\w*blob|\w*binary|geometry|vector|\w*point|\w*linestring|\w*polygon)$`)

// mysqlColumn reads a type as SHOW COLUMNS writes it, such as "decimal(10,2) unsigned".
func mysqlColumn(name, declared string) column {
	base, size, scale := splitType(declared)
	base, _, _ = strings.Cut(base, " ")
	c, known := mysqlTypes[base]
	if !known {
		c = column{of: expr.TextType, binary: mysqlBinary.MatchString(base)}
	}
	c = c.sized(name, declared)
	c.unsigned = c.unsigned || strings.Contains(declared, " unsigned")
	switch {
	case !known && !c.binary:
		c.characters = 0 // the brackets hold something else
	case base == "bit":
		c.bits = max(size, 0)
	case c.of.Kind == expr.Float && size > 0:
		c.places = scale
	case c.of.Kind == expr.Timestamp:
		c.places = max(size, 0)
	}
	if c.of.Kind == expr.Int && c.bits == 64 && c.unsigned {
		c.of = expr.DecimalType(20, 0)
	}
	c.flag = size == 1 && (base == "tinyint" || base == "bit")
	return c
}

func showColumns(ctx context.Context, l link, table string) ([]column, error) {
	rows, err := texts(ctx, l, "SHOW COLUMNS FROM "+table)
	columns := make([]column, len(rows))
	for i, row := range rows {
		declared, _ := (&column{binary: true}).bytesOf(row[1]) // MySQL 8 sends it as a blob
		columns[i] = mysqlColumn(row[0], string(declared))
	}
	return columns, err
}

func mysqlResultColumn(rows driver.Rows, i int) column {
	declared, unsigned := strings.CutPrefix(strings.ToLower(declaredType(rows, i)), "unsigned ")
	if precision, scale, _ := rows.(driver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i); declared == "decimal" {
		declared += fmt.Sprintf("(%d,%d)", precision, scale)
	}
	if unsigned {
		declared += " unsigned"
	}
	return mysqlColumn(rows.Columns()[i], declared)
}

var mysqlTroubles = map[uint16]trouble{
	1045: badLogin, 1698: badLogin, 1130: badLogin, 1044: noDatabase, 1046: noDatabase, 1049: noDatabase,
	1193: badSetting, 1231: badSetting, 1064: badSetting, 1040: crowded, 1203: crowded, 1053: lost, 1927: lost, 4031: lost,
	1205: busy, 1213: busy, 1021: full, 1114: full, 1142: forbidden, 1143: forbidden,
}

func diagnoseMySQL(err error) (trouble, string) {
	var failure *mysql.MySQLError
	switch {
	case errors.As(err, &failure):
		return mysqlTroubles[failure.Number], failure.Message
	case errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn):
		return lost, ""
	}
	return other, ""
}
