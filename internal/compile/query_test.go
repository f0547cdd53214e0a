package compile_test

import (
	"fmt"
	"testing"
)

func TestAParameterInAQueryStaysAValue(t *testing.T) {
	for _, c := range []struct{ query, value, want string }{
		{"SELECT a FROM ${p}.t -- ${p}", "dw", "SELECT a FROM dw.t -- ${p}"},
		{"SELECT a FROM t WHERE b = '${p}' OR b = '${other}'", "it's", "SELECT a FROM t WHERE b = 'it''s' OR b = '${other}'"},
		{"SELECT 1-${p} AS a", "-2", "SELECT 1- -2 AS a"},
		{"SELECT a FROM t WHERE b = ${p}", "1 OR true", ""},
		{"SELECT a FROM t WHERE b = '${p}'", `x\`, ""},
		{`SELECT 'it\'s', ${p}, 'c'`, "1 OR true", ""},
	} {
		result := compileText(t, fmt.Sprintf("millrace: 1\nparams: {p: %q}\nconnections: {c: {driver: sqlite, path: c.db}}\nstores: {s: {connection: c, query: %q, columns: {a: int}}, o: {file: o.csv}}\n"+
			"processes: {p: {tasks: {r: {kind: input, store: s}, w: {kind: output, from: r, store: o}}}}\n", c.value, c.query))
		if refused := result.Errors() > 0; refused != (c.want == "") || !refused && result.Plan.Stores[0].Query != c.want {
			t.Errorf("%s with %s gives %s, %v", c.query, c.value, result.Plan.Stores[0].Query, result.Diagnostics)
		}
	}
}
