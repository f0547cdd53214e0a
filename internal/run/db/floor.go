package db

import (
	"slices"
	"strings"
	"time"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Above returns a WHERE clause that drops only rows below a floor, from a column of the type `held`. It is empty
// where the database might order the values differently, as it does texts by their collation.
func Above(floor *plan.Floor, column string, held expr.Type) string {
	isExact := func(t expr.Type) bool { return t.Kind == expr.Int || t.Kind == expr.Decimal }
	literal := floor.Value.String()
	switch wanted := floor.Column.Type; {
	case isExact(wanted) && isExact(held):
	case wanted.IsTime() && held.Kind == wanted.Kind, wanted.Kind == expr.Date && held.IsTime():
		literal = "'" + literal + "'"
	case wanted.IsTime() && held.IsTime():
		literal = "'" + floor.Value.Time().Format(time.DateOnly) + "'"
	default:
		return ""
	}
	return " WHERE " + column + " >= " + literal + " OR " + column + " IS NULL"
}

// where returns the clause for the store's floor, if it has one and the found columns allow it.
func (s *source) where(found []column) string {
	floor := s.store.Floor
	if floor == nil {
		return ""
	}
	at := slices.IndexFunc(found, func(c column) bool { return strings.EqualFold(c.name, floor.Column.Name) })
	if at < 0 {
		return ""
	}
	name := s.quote(found[at].name)
	if s.connection.Driver == plan.SQLite && floor.Column.Type.IsTime() {
		// A time is text in any spelling and zone there, so only what is plainly of an earlier day can go.
		day := floor.Value.Time().AddDate(0, 0, -1).Format(time.DateOnly)
		return " WHERE " + name + " IS NULL OR NOT (" + name + " < '" + day + "' AND " + name + " GLOB '[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*')"
	}
	if s.connection.Driver == plan.SQLite && (found[at].of.Kind != expr.Int || s.store.Query != "") {
		return "" // a decimal may be held as text, and a query's column need not compare as its type suggests
	}
	return Above(floor, name, found[at].of)
}

// flooredQuery returns the store's query, inside another that heeds the floor where that can be done.
func (s *source) flooredQuery() string {
	query := strings.TrimRight(s.store.Query, "; \t\r\n")
	if s.store.Floor == nil || strings.Contains(query, ";") {
		return s.store.Query
	}
	found, err := s.describe(s.ctx, query)
	names := map[string]bool{}
	for _, c := range found {
		names[strings.ToLower(c.name)] = true
	}
	if where := s.where(found); err == nil && where != "" && len(names) == len(found) {
		return "SELECT * FROM (\n" + query + "\n) AS source" + where
	}
	return s.store.Query
}
