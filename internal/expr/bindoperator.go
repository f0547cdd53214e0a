package expr

import (
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

func (b *binder) operator(n *pg.A_Expr) (Expr, error) {
	symbol := lastName(n.Name)
	switch n.Kind {
	case pg.A_Expr_Kind_AEXPR_OP:
		return b.symbol(symbol, n.Lexpr, n.Rexpr)
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return b.apply("nullif", n.Lexpr, n.Rexpr)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return negatedIf(n.Kind == pg.A_Expr_Kind_AEXPR_NOT_DISTINCT)(b.apply("IS DISTINCT FROM", n.Lexpr, n.Rexpr))
	case pg.A_Expr_Kind_AEXPR_IN:
		return negatedIf(symbol == "<>")(b.apply("IN", append([]*pg.Node{n.Lexpr}, n.Rexpr.GetList().GetItems()...)...))
	case pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE:
		return negatedIf(symbol[0] == '!')(b.apply(strings.TrimPrefix(n.Kind.String(), "AEXPR_"), n.Lexpr, n.Rexpr))
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN:
		return negatedIf(n.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN)(b.between(n))
	}
	return nil, Unsupported("this operator")
}

func negatedIf(negate bool) func(Expr, error) (Expr, error) {
	return func(e Expr, err error) (Expr, error) {
		if err != nil || !negate {
			return e, err
		}
		return apply("NOT", e)
	}
}

func (b *binder) between(n *pg.A_Expr) (Expr, error) {
	tested, err := b.bindRepeated(n.Lexpr, 2)
	if err != nil {
		return nil, err
	}
	bounds, err := b.bindAll(n.Rexpr.GetList().GetItems())
	if err != nil {
		return nil, err
	}
	from, err := apply(">=", tested, bounds[0])
	if err != nil {
		return nil, err
	}
	to, err := apply("<=", tested, bounds[1])
	if err != nil {
		return nil, err
	}
	return And(from, to), nil
}

func (b *binder) symbol(symbol string, left, right *pg.Node) (Expr, error) {
	switch {
	case left == nil && symbol == "-":
		return b.apply("NEG", right)
	case left == nil && symbol == "+":
		return b.bind(right)
	case symbol == "==":
		return nil, faultf("== is not an operator").suggest("Write = to compare.").coded(CodeSyntax)
	case symbol == "&&":
		return nil, faultf("&& is not an operator").suggest("Write AND.").coded(CodeSyntax)
	case left == nil:
	case (symbol == "+" || symbol == "-") && isInterval(right):
		return b.addInterval(left, right.GetTypeCast(), symbol == "-")
	case symbol == "+" && isInterval(left):
		return b.addInterval(right, left.GetTypeCast(), false)
	case strings.Trim(symbol, "!*") == "~":
		args := []*pg.Node{left, right}
		if strings.HasSuffix(symbol, "*") {
			args = append(args, pg.MakeAConstStrNode("i", 0))
		}
		return negatedIf(symbol[0] == '!')(b.apply("regexp_like", args...))
	case byName[symbol] != nil:
		return b.apply(symbol, left, right)
	}
	return nil, Unsupported("the operator " + symbol)
}

func isInterval(node *pg.Node) bool {
	cast := node.GetTypeCast()
	return cast != nil && lastName(cast.TypeName.Names) == "interval"
}

// intervalUnits names the field of INTERVAL '3' DAY by PostgreSQL's mask for it.
var intervalUnits = map[int32]string{1 << 1: "month", 1 << 2: "year", 1 << 3: "day", 1 << 10: "hour", 1 << 11: "minute", 1 << 12: "second"}

func (b *binder) addInterval(start *pg.Node, interval *pg.TypeCast, subtract bool) (Expr, error) {
	result, err := b.bind(start)
	fields := strings.Fields(interval.Arg.GetAConst().GetSval().GetSval())
	for _, modifier := range interval.TypeName.Typmods {
		fields = append(fields, intervalUnits[modifier.GetAConst().GetIval().GetIval()])
	}
	malformed := faultf("an interval needs whole numbers and units").suggest("Write INTERVAL '1 month 2 days'.").coded(CodeUnsupported)
	if len(fields) == 0 || len(fields)%2 != 0 {
		return nil, malformed
	}
	for ; err == nil && len(fields) > 0; fields = fields[2:] {
		n, notNumber := strconv.ParseInt(fields[0], 10, 48)
		if notNumber != nil {
			return nil, malformed
		}
		if subtract {
			n = -n
		}
		result, err = apply("date_add", textConst(fields[1]), Const(IntValue(n)), result)
	}
	return result, err
}

func (b *binder) truthTest(n *pg.BooleanTest) (Expr, error) {
	arg, err := b.bind(n.Arg)
	if err == nil {
		arg, err = AsCondition(arg)
	}
	if err != nil {
		return nil, err
	}
	test := n.Booltesttype.String()
	against := NullOf(BoolType)
	if !strings.HasSuffix(test, "UNKNOWN") {
		against = Const(BoolValue(strings.HasSuffix(test, "TRUE")))
	}
	return negatedIf(!strings.Contains(test, "NOT"))(apply("IS DISTINCT FROM", arg, against))
}

func (b *binder) choice(n *pg.CaseExpr) (Expr, error) {
	var subject Expr
	var args []Expr
	var err error
	if n.Arg != nil {
		if subject, err = b.bindRepeated(n.Arg, len(n.Args)); err != nil {
			return nil, err
		}
	}
	for _, branch := range n.Args {
		pair, err := b.bindAll([]*pg.Node{branch.GetCaseWhen().Expr, branch.GetCaseWhen().Result})
		if err == nil && subject != nil {
			pair[0], err = apply("=", subject, pair[0])
		}
		if err != nil {
			return nil, err
		}
		args = append(args, pair...)
	}
	var otherwise Expr = NullOf(Type{})
	if n.Defresult != nil {
		if otherwise, err = b.bind(n.Defresult); err != nil {
			return nil, err
		}
	}
	return apply("CASE", append(args, otherwise)...)
}
