package expr

import "slices"

// FailureOf returns the text that says why one of exprs cannot be computed for a row, and is NULL when all can.
// It returns nil when none of them can ever fail. A branch that is not taken does not fail: CASE, coalesce,
// AND and OR go from left to right and stop as soon as they know their result.
func FailureOf(exprs ...Expr) Expr { return NamedFailure(make([]string, len(exprs)), exprs) }

// NamedFailure is FailureOf with each cause led by the name of the column that its expression computes.
func NamedFailure(names []string, exprs []Expr) Expr {
	failure := &Failure{}
	var causes []Expr
	for i, e := range exprs {
		cause := causeOf(e)
		if cause == nil {
			continue
		}
		if names[i] != "" {
			cause = Must("||", textConst(names[i]+": "), cause)
		}
		if isStrict(e) { // then a failure shows as NULL, and most rows need no second look
			cause = when(Must("IS NULL", e), cause, nil)
		}
		failure.Of, causes = append(failure.Of, e), append(causes, cause)
	}
	if failure.expansion = firstOf(causes); failure.expansion == nil {
		return nil
	}
	return failure
}

// Expansion returns the failure as ordinary calls.
func (f *Failure) Expansion() Expr { return f.expansion }

func causeOf(e Expr) Expr {
	call, ok := e.(*Call)
	if !ok {
		return nil
	}
	switch call.Func.Name {
	case "CASE":
		cause := causeOf(call.Args[len(call.Args)-1])
		for i := len(call.Args) - 3; i >= 0; i -= 2 {
			cause = firstOf([]Expr{causeOf(call.Args[i]), when(call.Args[i], causeOf(call.Args[i+1]), cause)})
		}
		return cause
	case "coalesce":
		return causeUntil(call.Args, func(arg Expr) Expr { return Must("IS NOT NULL", arg) })
	case "AND":
		return causeUntil(call.Args, func(arg Expr) Expr { return Must("NOT", arg) })
	case "OR":
		return causeUntil(call.Args, func(arg Expr) Expr { return arg })
	}
	var causes, gaveNull []Expr
	for _, arg := range call.Args {
		causes = append(causes, causeOf(arg))
	}
	if own := call.ownCause(); own != nil {
		gaveNull = append(gaveNull, Must("IS NULL", call))
		for _, arg := range call.Args {
			if literal, ok := arg.(*Constant); !ok || literal.Value.IsNull() {
				gaveNull = append(gaveNull, Must("IS NOT NULL", arg))
			}
		}
		causes = append(causes, when(And(gaveNull...), own, nil))
	}
	return firstOf(causes)
}

func (c *Call) ownCause() Expr {
	if c.Func.fails == nil {
		return nil
	}
	return c.Func.fails(c)
}

// causeUntil gives the first failure among args, up to and including the first that settles the result.
func causeUntil(args []Expr, settles func(Expr) Expr) Expr {
	var branches []Expr
	needed := 0
	for _, arg := range args {
		if cause := causeOf(arg); cause != nil {
			branches = append(branches, Must("IS NOT NULL", cause), cause)
			needed = len(branches)
		}
		branches = append(branches, settles(arg), NullOf(TextType))
	}
	if needed == 0 {
		return nil
	}
	return Must("CASE", append(branches[:needed-2], branches[needed-1])...)
}

func isStrict(e Expr) bool {
	call, ok := e.(*Call)
	return !ok || call.Func.lazy == nil && !call.Func.takesNulls && !slices.ContainsFunc(call.Args, func(arg Expr) bool { return !isStrict(arg) })
}

func when(condition, yes, no Expr) Expr {
	switch {
	case yes == nil && no == nil:
		return nil
	case yes == nil:
		yes = NullOf(TextType)
	case no == nil:
		no = NullOf(TextType)
	}
	return Must("CASE", condition, yes, no)
}

func firstOf(causes []Expr) Expr { return connect("coalesce", causes) }
