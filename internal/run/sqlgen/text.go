package sqlgen

import (
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// The two functions that an engine must provide. Each takes the number of a Hook first.
const (
	// FeedFunction is a table of columns c0, c1... and FeedOrdinal, which rises with the source's order.
	FeedFunction = "millrace_feed"
	FeedOrdinal  = "o0"
	// TakeFunction hands its other arguments to the engine and gives false. It is volatile.
	TakeFunction = "millrace_take"
)

// Name quotes an identifier.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Text quotes a text.
func Text(text string) string { return expr.SQLLiteral(expr.TextValue(text), expr.TextType) }

// Temporary names a temporary table in full, since a user's database may have a schema called temp.
func Temporary(name string) string { return "temp.main.millrace_" + name }

// Feed returns the table that a hook fills.
func Feed(hook int64) string { return FeedFunction + "(" + strconv.FormatInt(hook, 10) + ")" }

func take(hook int64, arguments ...string) string {
	return TakeFunction + "(" + strings.Join(append([]string{strconv.FormatInt(hook, 10)}, arguments...), ", ") + ")"
}

// column names the column at a position. Generated SQL never holds a user's names, which may repeat.
func column(i int) string { return "c" + strconv.Itoa(i) }

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

func columnsAt(positions []int) []string {
	names := make([]string, len(positions))
	for i, position := range positions {
		names[i] = column(position)
	}
	return names
}

// list joins the items of a SELECT, which must have at least one.
func list(groups ...[]string) string {
	var items []string
	for _, group := range groups {
		items = append(items, group...)
	}
	if len(items) == 0 {
		return "true AS nothing"
	}
	return strings.Join(items, ", ")
}

// renamed gives each value the name at its position.
func renamed(values, names []string) []string {
	items := make([]string, len(values))
	for i, value := range values {
		if items[i] = value; value != names[i] {
			items[i] += " AS " + names[i]
		}
	}
	return items
}

// clause is a keyword and its items, or nothing when there are none.
func clause(keyword string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return " " + keyword + " " + strings.Join(items, ", ")
}

func sortKeys(prefix string, keys []plan.SortKey) []string {
	items := make([]string, len(keys))
	for i, key := range keys {
		items[i] = prefix + strconv.Itoa(key.Column)
		if key.Descending {
			items[i] += " DESC"
		}
		if key.NullsFirst {
			items[i] += " NULLS FIRST"
		} else {
			items[i] += " NULLS LAST"
		}
	}
	return items
}
