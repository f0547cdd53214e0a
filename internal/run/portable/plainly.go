package portable

import (
	"slices"
	"strings"

	"millrace/internal/expr"
)

// speller writes expressions as their author would, wherever DuckDB then means the same. Elsewhere it uses the
// spelling of a run, which is exact but long.
type speller struct {
	values []value
	// careful is set where a row that fails leaves by an exit, so that no call may raise.
	careful bool
}

func constantSQL(c *expr.Constant) string {
	switch kind := c.Value.Kind(); {
	case c.Value.IsNull(), kind == expr.Float, kind == expr.Text:
		return expr.SQLLiteral(c.Value, c.Of)
	case strings.HasPrefix(c.Value.Literal(), "-"):
		return "(" + c.Value.Literal() + ")"
	}
	return c.Value.Literal()
}

// bindings lists the operators that DuckDB shares, from the loosest to the tightest.
var bindings = [][]string{
	{"OR"}, {"AND"}, {"NOT"}, {"IS NULL", "IS NOT NULL", "IS DISTINCT FROM"}, {"=", "<>", "<", "<=", ">", ">=", "IN"}, {"||"}, {"+", "-"}, {"*"},
}

const comparing = 4 // among the bindings

func binding(e expr.Expr) int {
	if call, ok := e.(*expr.Call); ok {
		if at := slices.IndexFunc(bindings, func(names []string) bool { return slices.Contains(names, call.Func.Name) }); at >= 0 {
			return at
		}
	}
	return len(bindings)
}

// isExact reports whether a type is a number that DuckDB computes with as a run does.
func isExact(t expr.Type) bool { return t.Kind == expr.Int || t.Kind == expr.Decimal }

// bare strips a cast that only widens an exact number, which DuckDB's operators do by themselves.
func bare(e expr.Expr) expr.Expr {
	const roomy = 28
	if inner := expr.Written(e); isExact(inner.Type()) && e.Type().Kind == expr.Decimal && e.Type().Precision <= roomy && inner.Type().Scale <= e.Type().Scale {
		return inner
	}
	return e
}

func (s speller) write(e expr.Expr) string {
	switch e := e.(type) {
	case *expr.Column:
		return s.values[e.Index].phrase()
	case *expr.Constant:
		return constantSQL(e)
	case *expr.Failure:
		return s.write(e.Expansion())
	}
	call := e.(*expr.Call)
	name, level := call.Func.Name, binding(call)
	switch {
	case name == "CASE":
		text := "CASE"
		for i := 0; i+1 < len(call.Args); i += 2 {
			text += " WHEN " + s.write(call.Args[i]) + " THEN " + s.write(call.Args[i+1])
		}
		if otherwise, ok := call.Args[len(call.Args)-1].(*expr.Constant); !ok || !otherwise.Value.IsNull() {
			text += " ELSE " + s.write(call.Args[len(call.Args)-1])
		}
		return text + " END"
	case slices.Contains([]string{"coalesce", "nullif", "length"}, name), name == "round" && s.roundsPlainly(call):
		return name + "(" + strings.Join(s.operands(call.Args, -1), ", ") + ")"
	case (name == "CAST" || name == "CONVERT") && !s.careful && isExact(call.Args[0].Type()) && isExact(call.Of) && call.Args[0].Type().Scale <= call.Of.Scale:
		return "CAST(" + s.write(call.Args[0]) + " AS " + expr.SQLType(call.Of) + ")"
	case level == len(bindings) || level > comparing+1 && !s.computesPlainly(call):
		return s.exact(call, "")
	}
	operands := s.operands(call.Args, level)
	switch name {
	case "NOT":
		return "NOT " + operands[0]
	case "IS NULL", "IS NOT NULL":
		return operands[0] + " " + name
	case "IN":
		return operands[0] + " IN (" + strings.Join(operands[1:], ", ") + ")"
	}
	return strings.Join(operands, " "+name+" ")
}

// computesPlainly reports whether DuckDB's own +, - or * gives the value. Beside an int it counts in 128 bits,
// but between two short decimals in 64, and between two literals in 32.
func (s speller) computesPlainly(call *expr.Call) bool {
	const short = 18
	if s.careful || !isExact(call.Of) || len(expr.Columns(call)) == 0 || slices.ContainsFunc(call.Args, func(arg expr.Expr) bool { return !isExact(arg.Type()) }) {
		return false
	}
	return call.Of.Kind == expr.Int || call.Of.Precision <= short || slices.ContainsFunc(call.Args, func(arg expr.Expr) bool {
		t := bare(arg).Type()
		return len(expr.Columns(arg)) > 0 && (t.Kind == expr.Int || t.Precision > short)
	})
}

func (s speller) roundsPlainly(call *expr.Call) bool {
	from := call.Args[0].Type()
	return !s.careful && from.Kind == expr.Decimal && call.Of.Kind == expr.Decimal && call.Of.Scale > 0 && call.Of.Scale <= from.Scale
}

// operands writes the arguments of an operator that binds at a level, or of a function, whose level is -1.
func (s speller) operands(args []expr.Expr, level int) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		if level >= 0 {
			arg = bare(arg)
		}
		inner := binding(arg)
		if texts[i] = s.write(arg); level >= 0 && inner < len(bindings) && (inner < level || inner == level && (i > 0 || level > 1 && level <= comparing) || inner <= comparing && level == comparing-1) {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	return texts
}

// exact writes a call as a run does, over arguments that are written plainly.
func (s speller) exact(call *expr.Call, over string) string {
	outer, args := *call, make([]string, len(call.Args))
	outer.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		if _, ok := arg.(*expr.Constant); !ok {
			outer.Args[i], args[i] = &expr.Column{Index: i, Of: arg.Type()}, s.write(arg)
			if column, ok := arg.(*expr.Column); binding(arg) < len(bindings) || ok && !s.values[column.Index].isName {
				args[i] = "(" + args[i] + ")"
			}
		}
	}
	w := expr.SQLWriter{Column: func(i int) string { return args[i] }}
	if call.Func.IsAggregate() || call.Func.IsWindow() {
		return w.WriteOver(&outer, over)
	}
	return w.Write(&outer)
}

// plainlyOver writes an aggregate or a window function.
func plainlyOver(call *expr.Call, values []value, over phrase) phrase {
	return func() string {
		s, name := speller{values: values}, call.Func.Name
		if !slices.Contains([]string{"count", "sum", "min", "max", "bool_and", "bool_or", "row_number", "rank", "dense_rank", "lag", "lead"}, name) {
			return s.exact(call, over())
		}
		args := strings.Join(s.operands(call.Args, -1), ", ")
		switch {
		case call.Distinct:
			args = "DISTINCT " + args
		case name == "count" && args == "":
			args = "*"
		}
		return name + "(" + args + ")" + over()
	}
}
