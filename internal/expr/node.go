package expr

import "slices"

// Expr is a checked expression over the columns of one row: a *Column, *Constant, *Call or *Failure.
// Expressions are immutable and may share parts.
type Expr interface {
	Type() Type
	// Eval computes the value for a row.
	Eval(row []Value) Value
	// String writes the expression in SQL for people.
	String() string
}

// Column is the value at a position of the row.
type Column struct {
	Index int
	Name  string
	Of    Type
}

// Constant is a literal, or a parameter with its value filled in.
type Constant struct {
	Value Value
	Of    Type
	Param string // the parameter that it came from, if any

	standIn bool      // the parameter's true value is not known yet
	written *Constant // what the author wrote, when this is that in a wider type
}

// Call applies a function or an operator.
type Call struct {
	Func     *Function
	Args     []Expr
	Of       Type
	Implicit bool // a cast that the author did not write; views leave it out
	Distinct bool // an aggregate over distinct values
	// Window is what the author wrote after OVER.
	// Lowering moves it to an operator, so it is nil in a plan.
	Window *Over

	prepared prepared
}

// Over is the OVER clause of a call.
type Over struct {
	By      []Expr
	Order   []Key
	Frame   Frame
	Running bool // written as running_sum or the like, over the window of its task
}

// Key is one expression of an ORDER BY.
type Key struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Failure is the reason why one of some expressions cannot be computed for a row, or NULL when all can.
type Failure struct {
	Of        []Expr
	expansion Expr
}

// Type implements Expr.
func (c *Column) Type() Type { return c.Of }

// Type implements Expr.
func (c *Constant) Type() Type { return c.Of }

// Type implements Expr.
func (c *Call) Type() Type { return c.Of }

// Type implements Expr.
func (*Failure) Type() Type { return TextType }

// Eval implements Expr.
func (c *Column) Eval(row []Value) Value { return row[c.Index] }

// Eval implements Expr.
func (c *Constant) Eval([]Value) Value { return c.Value }

// Eval implements Expr.
func (f *Failure) Eval(row []Value) Value { return f.expansion.Eval(row) }

// Eval implements Expr. Aggregates and window functions are computed by Aggregate and Window instead.
func (c *Call) Eval(row []Value) Value {
	if c.Func.lazy != nil {
		return c.Func.lazy(c, row)
	}
	args := make([]Value, len(c.Args))
	for i, arg := range c.Args {
		if args[i] = arg.Eval(row); args[i].IsNull() && !c.Func.takesNulls {
			return Null
		}
	}
	return c.Func.eval(c, args)
}

// Const returns a constant of the narrowest type that holds v.
func Const(v Value) *Constant {
	t := Type{Kind: v.kind}
	if v.kind == Decimal {
		t = DecimalType(digitsOf(v), int(v.scale))
	}
	return &Constant{Value: v, Of: t}
}

// NullOf returns a NULL of type t.
func NullOf(t Type) *Constant { return &Constant{Of: t} }

func textConst(s string) *Constant { return Const(TextValue(s)) }

func digitsOf(v Value) int {
	n := v.Unscaled()
	return len(n.Abs(n).String())
}

// Operands returns the expressions directly below e.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Call:
		if e.Window == nil {
			return e.Args
		}
		operands := slices.Concat(e.Args, e.Window.By)
		for _, key := range e.Window.Order {
			operands = append(operands, key.Expr)
		}
		return operands
	case *Failure:
		return e.Of
	}
	return nil
}

// Columns lists the positions of the columns that the expressions read, in order of first use.
func Columns(exprs ...Expr) []int {
	var found []int
	var visit func(Expr)
	visit = func(e Expr) {
		if c, ok := e.(*Column); ok && !slices.Contains(found, c.Index) {
			found = append(found, c.Index)
		}
		for _, operand := range Operands(e) {
			visit(operand)
		}
	}
	for _, e := range exprs {
		visit(e)
	}
	return found
}

// Rewrite returns e with each part for which replace gives an expression swapped for that one, of the same type.
func Rewrite(e Expr, replace func(Expr) Expr) Expr {
	done := map[Expr]Expr{} // keeps shared parts shared
	var visit func(Expr) Expr
	visitAll := func(exprs []Expr) []Expr {
		out := make([]Expr, len(exprs))
		for i, e := range exprs {
			out[i] = visit(e)
		}
		return out
	}
	visit = func(e Expr) Expr {
		if known, ok := done[e]; ok {
			return known
		}
		result := replace(e)
		if result == nil {
			result = e
			switch e := e.(type) {
			case *Call:
				call := *e
				call.Args = visitAll(e.Args)
				if e.Window != nil {
					call.Window = &Over{visitAll(e.Window.By), slices.Clone(e.Window.Order), e.Window.Frame, e.Window.Running}
					for i, key := range e.Window.Order {
						call.Window.Order[i].Expr = visit(key.Expr)
					}
				}
				result = &call
			case *Failure:
				result = &Failure{Of: visitAll(e.Of), expansion: visit(e.expansion)}
			}
		}
		done[e] = result
		return result
	}
	return visit(e)
}

// Conjuncts splits a condition at its ANDs.
func Conjuncts(e Expr) []Expr {
	call, ok := e.(*Call)
	if !ok || call.Func.Name != "AND" {
		return []Expr{e}
	}
	var parts []Expr
	for _, arg := range call.Args {
		parts = append(parts, Conjuncts(arg)...)
	}
	return parts
}

// Written strips the implicit casts from the top of e.
func Written(e Expr) Expr {
	for {
		if literal, ok := e.(*Constant); ok && literal.written != nil {
			return literal.written
		}
		call, ok := e.(*Call)
		if !ok || !call.Implicit {
			return e
		}
		e = call.Args[0]
	}
}
