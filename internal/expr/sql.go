package expr

import (
	"regexp"
	"strconv"
	"strings"
)

// SQLWriter spells expressions for an engine. The SQL never raises, so an optimiser may move or drop it freely.
//
// A part that is needed twice is computed once, as an extra column. After the last Write, put each of
// Layers in turn under the query, as SELECT *, <layer> FROM <the one before>.
type SQLWriter struct {
	Dialect Dialect
	// Column returns the SQL for the column at a position.
	Column func(index int) string
	// Prefix starts the names of the extra columns. When it is empty nothing is shared, as a join condition needs.
	Prefix string
	// Layers holds lists of `SQL AS name`.
	Layers [][]string

	shared map[Expr]fragment
}

// fragment is SQL that reads the first `depth` layers.
type fragment struct {
	sql   string
	depth int
}

// Write returns the SQL for e, with exactly e's type. An aggregate or a window function goes through WriteOver.
func (w *SQLWriter) Write(e Expr) string { return w.write(e).sql }

// WriteOver returns the SQL for an aggregate or a window function. over is "" in a GROUP BY, else " OVER (...)".
func (w *SQLWriter) WriteOver(c *Call, over string) string {
	spelt := w.Dialect.spelling(c.Func)
	if over != "" && spelt.sqlOver != nil {
		spelt.sql = spelt.sqlOver
	}
	return w.fill(strings.ReplaceAll(spelt.sql(c), overMark, "\x00"), c, over).sql
}

// overMark shows where a window clause goes in an aggregate's SQL.
const overMark = "$OVER"

func (w *SQLWriter) write(e Expr) fragment {
	if known, ok := w.shared[e]; ok {
		return known
	}
	switch e := e.(type) {
	case *Column:
		return fragment{sql: w.Column(e.Index)}
	case *Constant:
		return fragment{sql: w.Dialect.Literal(e.Value, e.Of)}
	case *Failure:
		return w.write(e.expansion)
	}
	call := e.(*Call)
	written := w.fill(w.Dialect.spelling(call.Func).sql(call), call, "")
	if call.ownCause() != nil { // its Failure will ask for it again
		return w.share(call, written)
	}
	return written
}

var argumentMark = regexp.MustCompile(`\$[0-9]+|\$[a-z]|\x00`)

// steps makes one template of several. The last is the result, and $a, $b... stand for the values of those before it,
// each computed once. An aggregate has steps only over a window.
func steps(templates ...string) string { return strings.Join(templates, stepMark) }

const stepMark = "$THEN"

func (w *SQLWriter) fill(template string, c *Call, over string) fragment {
	uses := map[string]int{}
	for _, mark := range argumentMark.FindAllString(template, -1) {
		uses[mark]++
	}
	var done []fragment
	for step := range strings.SplitSeq(template, stepMark) {
		depth, hasWindow := 0, false
		filled := argumentMark.ReplaceAllStringFunc(step, func(mark string) string {
			if mark == "\x00" {
				depth, hasWindow = len(w.Layers), true // the window's keys may read any layer
				return over
			}
			var arg fragment
			if n, err := strconv.Atoi(mark[1:]); err != nil {
				arg = done[mark[1]-'a']
			} else if arg = w.write(c.Args[n-1]); isCall(c.Args[n-1]) && uses[mark] > 1 {
				arg = w.share(c.Args[n-1], arg)
			}
			depth = max(depth, arg.depth)
			return arg.sql
		})
		value := fragment{"(" + filled + ")", depth}
		if n := uses["$"+string(rune('a'+len(done)))]; n > 1 || n == 1 && hasWindow {
			value = w.share(new(Call), value)
		}
		done = append(done, value)
	}
	return done[len(done)-1]
}

func isCall(e Expr) bool {
	_, ok := e.(*Call)
	return ok
}

func (w *SQLWriter) share(e Expr, f fragment) fragment {
	if _, done := w.shared[e]; done || w.Prefix == "" {
		return f
	}
	if w.shared == nil {
		w.shared = map[Expr]fragment{}
	}
	if f.depth == len(w.Layers) {
		w.Layers = append(w.Layers, nil)
	}
	name := w.Prefix + strconv.Itoa(len(w.shared))
	w.Layers[f.depth] = append(w.Layers[f.depth], f.sql+" AS "+name)
	w.shared[e] = fragment{name, f.depth + 1}
	return w.shared[e]
}

// SQLType returns DuckDB's name for t.
func SQLType(t Type) string {
	if t.Kind == Decimal {
		return strings.ToUpper(t.String())
	}
	return [...]string{Untyped: "VARCHAR", Int: "BIGINT", Float: "DOUBLE", Text: "VARCHAR", Bool: "BOOLEAN", Date: "DATE", Timestamp: "TIMESTAMP"}[t.Kind]
}

// SQLLiteral returns v as DuckDB's SQL of exactly type t.
func SQLLiteral(v Value, t Type) string {
	switch v.kind {
	case Untyped:
		return "CAST(NULL AS " + SQLType(t) + ")"
	case Bool:
		return v.String()
	case Text:
		if strings.Contains(v.text, "\x00") {
			return "(" + strings.ReplaceAll(v.Literal(), "\x00", "' || chr(0) || '") + ")"
		}
		return v.Literal()
	}
	return "CAST('" + v.String() + "' AS " + SQLType(t) + ")"
}

// templateText returns a text literal that is safe inside a function's SQL template.
func templateText(s string) string {
	literal := SQLLiteral(TextValue(s), TextType)
	if strings.Contains(s, "$") {
		return "(" + strings.ReplaceAll(literal, "$", "' || chr(36) || '") + ")"
	}
	return literal
}

// marks lists the argument marks from position `from` on, joined by separator.
func (c *Call) marks(from int, separator string) string {
	var marks []string
	for i := from; i < len(c.Args); i++ {
		marks = append(marks, "$"+strconv.Itoa(i+1))
	}
	return strings.Join(marks, separator)
}

// sqlCall spells a call as NAME(ARGUMENTS).
func sqlCall(name string) func(*Call) string {
	return func(c *Call) string { return name + "(" + c.marks(0, ", ") + ")" }
}

func sqlCast(x string, t Type) string { return "CAST(" + x + " AS " + SQLType(t) + ")" }

// sqlFinite turns an infinity, a NaN and an error into NULL.
func sqlFinite(x string) string {
	return "nullif(nullif(nullif(TRY(" + x + "), CAST('inf' AS DOUBLE)), CAST('-inf' AS DOUBLE)), CAST('nan' AS DOUBLE))"
}

// sqlInCalendar turns an error, and a moment outside the years 1 to 9999, into NULL.
func sqlInCalendar(x string, t Type) string {
	x = "TRY(" + sqlCast(x, t) + ")"
	return "CASE WHEN year(" + x + ") BETWEEN 1 AND 9999 THEN " + x + " END"
}
