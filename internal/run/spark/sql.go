package spark

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"millrace/internal/expr"
)

// text returns a literal in which nothing but plain ASCII stands for itself.
func text(s string) string {
	var out strings.Builder
	out.WriteByte('\'')
	for _, r := range s {
		switch {
		case r == '\\' || r == '\'':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r < ' ' || r > '~' || r == ';' || r == '$':
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04X`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('\'')
	return out.String()
}

func texts(all []string) string {
	literals := make([]string, len(all))
	for i, s := range all {
		literals[i] = text(s)
	}
	return list(literals)
}

func list(items []string) string { return strings.Join(items, ", ") }

func column(i int) string { return "c" + strconv.Itoa(i) }

// each returns the item that spell makes of each position.
func each(n int, spell func(i int) string) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = spell(i)
	}
	return items
}

// over returns a SELECT of the columns of another one and some more.
func over(query string, more ...string) string {
	return "SELECT " + list(append([]string{"*"}, more...)) + " FROM (" + query + ")"
}

// let computes a value once for a body that calls it by name. Spark interprets such a body and does not compile it,
// which keeps the code for rare spellings out of the inner loop.
func let(name, value, body string) string {
	return "transform(array(" + value + "), " + name + " -> " + body + ")[0]"
}

// when returns a CASE of conditions and results, and perhaps a last result for the rest.
func when(parts ...string) string {
	sql := "CASE"
	for ; len(parts) > 1; parts = parts[2:] {
		sql += " WHEN " + parts[0] + " THEN " + parts[1]
	}
	if len(parts) == 1 {
		sql += " ELSE " + parts[0]
	}
	return sql + " END"
}

func matches(value, pattern string) string { return "rlike(" + value + ", " + text(pattern) + ")" }

func replaced(value, pattern, with string) string {
	return "regexp_replace(" + value + ", " + text(pattern) + ", " + text(with) + ")"
}

// literally returns a Java pattern for exactly this text.
func literally(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r > ' ' && r < 0x7f && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// spell writes an expression whose only column is value.
func spell(e expr.Expr, value string) string {
	writer := expr.SQLWriter{Dialect: expr.Spark, Column: func(int) string { return value }}
	return writer.Write(e)
}

// asText writes a value as Millrace shows it.
func asText(value string, t expr.Type) string {
	cast, _ := expr.Cast(&expr.Column{Of: t}, expr.TextType) // every type has a text
	return spell(cast, value)
}

func null(t expr.Type) string { return expr.Spark.Literal(expr.Null, t) }
