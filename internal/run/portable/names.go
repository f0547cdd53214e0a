package portable

import (
	"regexp"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// columnNames gives each column a name of its own. Those that users see choose first.
func (d *writer) columnNames(schema plan.Schema) []string {
	names, taken := make([]string, len(schema)), map[string]bool{}
	for _, hidden := range []bool{false, true} {
		for i, c := range schema {
			if c.Hidden == hidden {
				names[i] = d.unique(c.Name, taken)
			}
		}
	}
	return names
}

var oddOnSpark = regexp.MustCompile(`[^A-Za-z0-9_]`)

// unique returns a name like the wish that the engine tells from all that are taken.
func (d *writer) unique(wish string, taken map[string]bool) string {
	const longest = 56 // PostgreSQL cuts at 63 bytes, and a number may follow
	if !d.plainly {
		wish = strings.ToValidUTF8(wish[:min(len(wish), longest)], "")
		if d.dialect == expr.Spark {
			wish = oddOnSpark.ReplaceAllString(wish, "_")
		}
		if wish = strings.ReplaceAll(wish, lineBreak, "_"); wish == "" || strings.HasPrefix(strings.ToLower(wish), ownPrefix) {
			wish = "x" + wish
		}
	}
	name := wish
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = wish + "_" + strconv.Itoa(n)
	}
	taken[strings.ToLower(name)] = true
	return PlainName(d.dialect, name)
}

// ownPrefix starts the names of columns that lie beside a step's own for a moment. No other name starts so.
const ownPrefix = "_v"

var (
	// moreWords are those that DuckDB or Spark reserve and PostgreSQL does not.
	moreWords = regexp.MustCompile(`(?i)^(anti|asof|at|by|columns|describe|glob|lambda|map|minus|pivot|pivot_longer|pivot_wider|positional|qualify|semi|show|struct|summarize|try_cast|unpack|unpivot|generated)$`)
	lowerName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	// sparkWords are those that Spark may take for the start of a clause.
	sparkWords = regexp.MustCompile(`^(cluster|distribute|sort|interval|stream|transform|reduce|values|identifier|exists|extend|aggregate|set|drop)$`)
)

// PlainName quotes a name only where it must.
func PlainName(dialect expr.Dialect, name string) string {
	if expr.QuoteName(name) != name || moreWords.MatchString(name) || dialect != expr.DuckDB && !lowerName.MatchString(name) || dialect == expr.Spark && sparkWords.MatchString(name) {
		return dialect.Quote(name)
	}
	return name
}

func nameOf(exit *plan.Exit) string {
	if exit.Port == plan.Main {
		return exit.Task.ID
	}
	return exit.Task.ID + "_" + exit.Port
}

// Numbered returns c0, c1...
func Numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	return names
}
