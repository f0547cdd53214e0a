package expr

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

func (b *binder) call(n *pg.FuncCall) (Expr, error) {
	written := strings.ToLower(lastName(n.Funcname))
	name, running := strings.CutPrefix(written, runningPrefix)
	f := byName[name]
	switch {
	case written == "now" && len(n.Args) == 0:
		return Const(TimeValue(b.Now, Timestamp)), nil
	case written == "rows":
		return b.rows(n)
	case written != "param" && (f == nil || running && !f.IsAggregate()):
		return nil, unknownFunction(written)
	}
	args, err := b.bindAll(n.Args)
	switch {
	case err != nil:
		return nil, err
	case f == nil:
		return b.param(args)
	case f.IsAggregate() || f.IsWindow():
		return b.gathering(n, name, args, running)
	case n.Over != nil || n.AggStar || n.AggDistinct || n.AggFilter != nil || len(n.AggOrder) > 0:
		return nil, faultf("%s is not an aggregate", name).suggest("Write " + f.Usage + ".")
	}
	return apply(name, args...)
}

func (b *binder) gathering(n *pg.FuncCall, name string, args []Expr, running bool) (Expr, error) {
	switch {
	case !b.ManyRows:
		return nil, faultf("%s works on many rows, and this expression sees one", name).suggest("Use an aggregate or a window task.")
	case n.AggWithinGroup || len(n.AggOrder) > 0 && !b.ordersByArgument(n, args):
		return nil, Unsupported("ORDER BY inside " + name)
	case n.AggFilter != nil && byName[name].IsWindow():
		return nil, Unsupported("FILTER on " + name)
	case n.AggFilter != nil:
		condition, err := b.bind(n.AggFilter)
		if err != nil {
			return nil, err
		}
		if len(args) == 0 {
			args = []Expr{Const(IntValue(1))}
		}
		if args[0], err = apply("CASE", condition, args[0], NullOf(Type{})); err != nil {
			return nil, err
		}
	}
	call, err := Apply(name, args...)
	if err != nil {
		return nil, err
	}
	call.Distinct = n.AggDistinct && call.Func.IsAggregate()
	switch {
	case n.Over != nil && running:
		return nil, Unsupported("OVER after " + runningPrefix + name)
	case running:
		call.Window = &Over{Frame: UpToRow, Running: true}
	case n.Over != nil:
		if call.Window, err = b.over(n.Over, call); err != nil {
			return nil, err
		}
	}
	if name == "sum" && call.Args[0].Type().Kind == Int {
		return implicitCast(call, IntType), nil // so that an overflow is a row error like any other
	}
	return call, nil
}

// ordersByArgument reports whether an ORDER BY asks for the order that string_agg has anyway.
func (b *binder) ordersByArgument(n *pg.FuncCall, args []Expr) bool {
	by := n.AggOrder[0].GetSortBy()
	key, err := b.bind(by.Node)
	return err == nil && len(n.AggOrder) == 1 && len(args) > 0 && !KeyOf(key, by).Descending && Same(key, args[0])
}

// Same reports whether two expressions compute the same thing in the same way.
func Same(a, b Expr) bool {
	if a.Type() != b.Type() {
		return false
	}
	switch a := a.(type) {
	case *Column:
		other, ok := b.(*Column)
		return ok && a.Index == other.Index
	case *Constant:
		other, ok := b.(*Constant)
		return ok && a.Value == other.Value
	case *Call:
		other, ok := b.(*Call)
		if !ok || a.Func != other.Func || a.Distinct != other.Distinct || a.Window != other.Window || len(a.Args) != len(other.Args) {
			return false
		}
		for i := range a.Args {
			if !Same(a.Args[i], other.Args[i]) {
				return false
			}
		}
		return true
	}
	return a == b
}
