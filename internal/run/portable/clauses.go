package portable

import (
	"fmt"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// list joins the items of a SELECT, which must have at least one.
func list(items []string) string {
	if len(items) == 0 {
		return "true AS nothing"
	}
	return strings.Join(items, ", ")
}

// clause is a keyword and its items, or nothing when there are none.
func clause(keyword string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return " " + keyword + " " + strings.Join(items, ", ")
}

func phrases(values []value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.phrase()
	}
	return texts
}

// Same returns the condition that two values of a type are equal or both NULL, in a form that a join can hash.
// It may be several conditions joined by AND.
func Same(dialect expr.Dialect, a, b string, t expr.Type) string {
	switch dialect {
	case expr.Spark:
		return a + " <=> " + b
	case expr.Postgres:
		filler := map[expr.Kind]string{expr.Text: "''", expr.Untyped: "''", expr.Bool: "false", expr.Date: "'epoch'", expr.Timestamp: "'epoch'"}[t.Kind]
		if t.IsNumber() {
			filler = "0"
		}
		return fmt.Sprintf("coalesce(%[1]s, %[3]s) = coalesce(%[2]s, %[3]s) AND (%[1]s IS NULL) = (%[2]s IS NULL)", a, b, filler)
	}
	return a + " IS NOT DISTINCT FROM " + b
}

// pieces returns a column that has a row for each piece of a text.
func pieces(dialect expr.Dialect, text, separator string) string {
	literal := func(s string) string { return dialect.Literal(expr.TextValue(s), expr.TextType) }
	switch dialect {
	case expr.Postgres:
		return fmt.Sprintf("unnest(CASE WHEN %[1]s <> '' THEN string_to_array(%[1]s, %[2]s) ELSE ARRAY[%[1]s] END)", text, literal(separator))
	case expr.Spark:
		pattern := ""
		for _, r := range separator {
			pattern += fmt.Sprintf(`\x{%X}`, r)
		}
		return "explode_outer(split(" + text + ", " + literal(pattern) + ", -1))"
	}
	return "unnest(coalesce(string_split(" + text + ", " + literal(separator) + "), [NULL]))"
}

// orderOf sorts text by code point, and leaves the place of NULLs unsaid where it is the engine's default.
func (d *writer) orderOf(keys []plan.SortKey, in *block) []string {
	items := make([]string, len(keys))
	for i, key := range keys {
		if items[i] = in.values[key.Column].phrase(); d.dialect == expr.Postgres && in.schema[key.Column].Type.Kind == expr.Text {
			items[i] += ` COLLATE "C"`
		}
		if key.Descending {
			items[i] += " DESC"
		}
		firstByDefault := d.dialect == expr.Postgres && key.Descending || d.dialect == expr.Spark && !key.Descending
		if key.NullsFirst != firstByDefault {
			items[i] += map[bool]string{true: " NULLS FIRST", false: " NULLS LAST"}[key.NullsFirst]
		}
	}
	return items
}

// over writes a window. Spark wants some order for a call that ranks, even if all rows tie.
func (d *writer) over(by []value, order []string, frame string, ranks bool) string {
	if len(order) == 0 && ranks && d.dialect == expr.Spark {
		order = []string{"true"}
	}
	return " OVER (" + strings.TrimSpace(clause("PARTITION BY", phrases(by))+clause("ORDER BY", order)+" "+frame) + ")"
}
