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
			cause = when(Must("IS NULL", e), cause)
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
		return causeOfCase(call.Args)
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
		causes = append(causes, when(And(gaveNull...), own))
	}
	return firstOf(causes)
}

func (c *Call) ownCause() Expr {
	if c.Func.fails == nil {
		return nil
	}
	return c.Func.fails(c)
}

// step is one turn of a call that goes from left to right: the cause of its test, which is computed first;
// the condition on which the call stops here; and the cause of the value that it then gives.
type step struct{ ofTest, stops, ofValue Expr }

func causeOfCase(args []Expr) Expr {
	var steps []step
	for ; len(args) > 1; args = args[2:] {
		steps = append(steps, step{causeOf(args[0]), args[0], causeOf(args[1])})
	}
	return firstCause(append(steps, step{ofTest: causeOf(args[0])}))
}

// causeUntil gives the first failure among args, up to and including the first that settles the result.
func causeUntil(args []Expr, settles func(Expr) Expr) Expr {
	steps := make([]step, len(args))
	for i, arg := range args {
		steps[i] = step{ofTest: causeOf(arg), stops: settles(arg)}
	}
	return firstCause(steps)
}

// firstCause holds each cause once and halves the steps, so that neither nesting nor length makes it huge or deep.
func firstCause(steps []step) Expr {
	if len(steps) == 1 {
		return firstOf([]Expr{steps[0].ofTest, when(steps[0].stops, steps[0].ofValue)})
	}
	early := steps[:len(steps)/2]
	later := firstCause(steps[len(early):])
	if later != nil {
		stops := make([]Expr, len(early))
		for i, s := range early {
			stops[i] = s.stops
		}
		later = Must("CASE", Or(stops...), NullOf(TextType), later)
	}
	return firstOf([]Expr{firstCause(early), later})
}

func isStrict(e Expr) bool {
	call, ok := e.(*Call)
	return !ok || call.Func.lazy == nil && !call.Func.takesNulls && !slices.ContainsFunc(call.Args, func(arg Expr) bool { return !isStrict(arg) })
}

func when(condition, cause Expr) Expr {
	if cause == nil {
		return nil
	}
	return Must("CASE", condition, cause, NullOf(TextType))
}

func firstOf(causes []Expr) Expr { return connect("coalesce", causes) }
