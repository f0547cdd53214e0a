package duck

import (
	"context"
	"errors"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"millrace/internal/run/sqlgen"
)

// Columns returns the columns of a SELECT without running it.
func (c *Conn) Columns(ctx context.Context, sql string) ([]sqlgen.Found, error) {
	var found []sqlgen.Found
	rows, err := c.Rows(ctx, "SELECT column_name, column_type FROM (DESCRIBE "+sql+"\n)")
	for _, row := range rows {
		found = append(found, sqlgen.Found{Name: row[0].Text(), Type: row[1].Text()})
	}
	return found, err
}

// commandCall finds, in a parsed SELECT, the functions that act even in a read-only transaction or that run SQL from a text.
const commandCall = `"function_name":"((?:enable|disable|truncate|write)_\w+|(?:force_)?checkpoint|query|json_execute_serialized_sql)"`

// OneSelect returns a user's SQL in a form that can stand in brackets, or refuses it if it is not one SELECT.
// It only parses: even preparing some statements has effects.
func (c *Conn) OneSelect(ctx context.Context, text string) (string, error) {
	if strings.Contains(text, "\x00") {
		return "", errors.New("the SQL holds a NUL character")
	}
	rows, err := c.Rows(ctx, "SELECT coalesce(j ->> 'error_message', ''), CAST(json_array_length(j, 'statements') AS BIGINT), "+
		"regexp_extract(lower(j), "+sqlgen.Text(commandCall)+", 1) FROM (SELECT json_serialize_sql("+sqlgen.Text(text)+") AS j)")
	switch {
	case err != nil:
		return "", err
	case strings.Contains(rows[0][0].Text(), "Only SELECT"), rows[0][0].Text() == "" && rows[0][1].Int() != 1:
		return "", errors.New("the SQL must be one SELECT")
	case rows[0][0].Text() != "":
		return "", newError(rows[0][0].Text())
	case rows[0][2].Text() != "":
		return "", errors.New("the SQL may only read, and so cannot call " + rows[0][2].Text())
	}
	// What follows the statement can only be semicolons and comments, so the statement is the longest start that parses in brackets.
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], ';') {
		if c.parses("SELECT * FROM (" + text[:end] + "\n)") {
			return text[:end] + "\n", nil
		}
	}
	return "", errors.New("the SQL must be one SELECT")
}

func (c *Conn) parses(sql string) bool {
	var statements capi.ExtractedStatements
	defer capi.DestroyExtracted(&statements)
	return capi.ExtractStatements(c.conn, sql, &statements) == 1
}
