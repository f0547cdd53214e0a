package db

import (
	"context"
	"regexp"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// dialect is all that differs between databases. In a template, {name} stands for a piece of SQL.
type dialect struct {
	dial func(ctx context.Context, connection *plan.Connection, writable bool) (link, error)
	// diagnose sorts a driver's error, and gives the database's own words for it. These are "" for any other error.
	diagnose func(err error) (trouble, string)
	// tableColumns gives the columns of a table, whose name is quoted.
	tableColumns func(ctx context.Context, l link, table string) ([]column, error)

	product     string
	quoteMark   string
	longestName int // in bytes, where a longer name would be cut without a word

	beginRead, beginWrite []string
	version               string
	// tables lists schema, name, whether a bare name finds it, and an engine that cannot roll back.
	// An empty schema has a row with no name.
	tables   string
	estimate string // of the rows in a table, given in hexadecimal as its quoted {hex} or its bare {name}
	read     string // a {column} in a SELECT
	// inert matches the comments, texts and quoted names of a query, and forbidden what may not be in the rest.
	inert, forbidden *regexp.Regexp

	tryLock      string // gives 1 once it holds the lock with this {number}; "" when a transaction locks everything
	createSchema string
	tableOptions string
	ddlCommits   bool
	typeNames    map[expr.Kind]string
	wideDecimal  string // the type for more digits than a float holds

	merge merging
}

// merging is how rows that wait in the table {stage}, called s, change the table {table}, called t.
// The stage has the columns c0, c1..., and {match} pairs rows by their keys.
type merging struct {
	create, drop string
	prepare      []string // once the stage is full; {keys} lists its key columns
	// same compares a key column of t and s exactly. Many says that an index of t is not worth using.
	same func(t, s string, key keyColumn, many bool) string
	// digest, when set, is a hash of {keys} that the stage keeps in its indexed column h.
	digest, digestKey string
	join, joinMany    string
	beforeMany        []string
	afterMany         []string
	set               string
	update, delete    string
	// findNew tells the rows that matched from those that are for insert.
	findNew, insert string
}

// keyColumn is a column of a write's key.
type keyColumn struct {
	column
	flow     expr.Type
	hasNulls bool // among the rows written
}

var dialects = map[plan.Driver]*dialect{plan.SQLite: sqliteDialect, plan.Postgres: postgresDialect, plan.MySQL: mysqlDialect}

// fill replaces each placeholder of a template in one pass, so that a name that looks like one is left alone.
func fill(template string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(template)
}

func (d *dialect) quote(name string) string {
	return d.quoteMark + strings.ReplaceAll(name, d.quoteMark, d.quoteMark+d.quoteMark) + d.quoteMark
}

func (d *dialect) typeName(t expr.Type) string {
	name := d.typeNames[t.Kind]
	if t.Kind != expr.Decimal {
		return name
	}
	if t.Precision > floatDigits && d.wideDecimal != "" {
		name = d.wideDecimal
	}
	return name + strings.TrimPrefix(t.String(), "decimal")
}

var readingStart = regexp.MustCompile(`(?i)^[\s(]*(select|with|values|table)\b`)

// checkQuery refuses all but one SELECT. A read-only transaction stops what else could change a table.
func (d *dialect) checkQuery(query string) error {
	bare := d.inert.ReplaceAllStringFunc(query, func(piece string) string {
		if strings.HasPrefix(piece, "/*!") || strings.HasPrefix(piece, "/*M!") { // MySQL runs these comments
			return piece
		}
		return " "
	})
	if !readingStart.MatchString(bare) || strings.ContainsRune(query, 0) || d.forbidden != nil && d.forbidden.MatchString(bare) {
		return errNotOneSelect
	}
	return nil
}
