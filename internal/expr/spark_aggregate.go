package expr

import "strconv"

func sparkAggregates() map[string]spelling {
	calls := map[string]spelling{
		"ntile": {sql: func(c *Call) string {
			return "CAST(ntile(" + strconv.Itoa(c.prepared.number) + ")" + overMark + " AS BIGINT)"
		}},
	}
	for name, spell := range map[string]func(sparkGroup) string{
		"count": sparkGroup.count, "sum": sparkGroup.sum, "avg": sparkGroup.mean, "median": sparkGroup.median,
		"variance": sparkGroup.spread, "stddev": sparkGroup.spread, "string_agg": sparkGroup.joined,
	} {
		calls[name] = spelling{
			sql:     func(c *Call) string { return spell(sparkGroup{c, false}) },
			sqlOver: func(c *Call) string { return spell(sparkGroup{c, c.Distinct}) },
		}
	}
	for _, name := range []string{"min", "max", "bool_and", "bool_or", "first_value", "last_value"} {
		calls[name] = sparkFixed(name + "($1)" + overMark) // DISTINCT changes none of them
	}
	for _, name := range []string{"row_number", "rank", "dense_rank"} {
		calls[name] = sparkFixed(sparkCast(name+"()"+overMark, IntType))
	}
	for _, name := range []string{"lag", "lead"} {
		calls[name] = spelling{sql: func(c *Call) string { return c.Func.sql(c) }} // standard SQL
	}
	return calls
}

// sparkGroup spells an aggregate. Spark has no DISTINCT over a window, so there the values are gathered into a set and folded.
type sparkGroup struct {
	*Call
	folds bool
}

// values is an array of the values that are not NULL.
func (g sparkGroup) values() string {
	switch {
	case !g.Distinct:
		return "collect_list($1)" + overMark
	case g.Args[0].Type().Kind == Float: // a set would tell the two zeros apart
		return "collect_set($1 + 0D)" + overMark
	}
	return "collect_set($1)" + overMark
}

func (g sparkGroup) count() string {
	if g.folds {
		return sparkCast("size("+g.values()+")", IntType)
	}
	return g.over("count", g.markOr(0, "*"))
}

// total is NULL for no values, and NULL or not finite when it is too large.
func (g sparkGroup) total() string {
	t := g.Args[0].Type()
	switch {
	case g.folds && t.Precision > sparkSafeToSum: // in two halves, so that no order of the set overflows on the way
		unit := pow10(max(t.wholeDigits()-sparkHalf, 0)).String()
		return "try_add(try_multiply(" + g.added("one div "+unit, sumType(IntType)) + ", " + unit + "), " + g.added("one % "+unit, sumType(t)) + ")"
	case g.folds:
		return g.added("one", sumType(t))
	case t.Kind == Int:
		return g.over("sum", sparkCast("$1", DecimalType(intDigits, 0)))
	case t.Precision > sparkSafeToSum:
		return g.over("try_sum", "$1")
	}
	return g.over("sum", "$1")
}

const (
	sparkSafeToSum = 28 // the most digits of a decimal whose total does not outgrow 38
	sparkHalf      = 18 // the most digits that div gives
)

// added totals what term makes of each value, which it calls `one`.
func (g sparkGroup) added(term string, t Type) string {
	return "aggregate(" + g.values() + ", CASE WHEN " + g.count() + " > 0 THEN " + sparkCast("0", t) + " END, (total, one) -> try_add(total, " + term + "))"
}

// orTooLarge raises where the evaluator's Result fails.
func (g sparkGroup) orTooLarge(x string) string {
	tooLarge := "raise_error(" + sparkText(ErrSumTooLarge.Error()) + ")"
	if g.Of.Kind == Float {
		return "CASE WHEN abs(" + x + ") >= double('inf') THEN " + tooLarge + " ELSE " + x + " END"
	}
	return "coalesce(" + x + ", CASE WHEN " + g.count() + " > 0 THEN " + tooLarge + " END)"
}

func (g sparkGroup) sum() string {
	if t := g.Args[0].Type(); t.Kind != Float && t.Precision <= sparkSafeToSum {
		return sparkCast(g.total(), g.Of)
	}
	return g.orTooLarge(g.total())
}

func (g sparkGroup) mean() string {
	if g.Of.Kind == Float {
		return "try_divide(" + g.sum() + ", " + g.count() + ")"
	}
	return g.orTooLarge(sparkQuotient(g.total(), sumType(g.Args[0].Type()), g.count(), DecimalType(intDigits, 0), g.Of))
}

// median finds the two middle values itself, because Spark's own works in floats.
func (g sparkGroup) median() string {
	low, high := "get(sorted, CAST((size(sorted) - 1) div 2 AS INT))", "get(sorted, CAST(size(sorted) div 2 AS INT))"
	middle := sparkCast("("+low+" + "+high+") * 0.5", g.Of)
	if g.Of.Kind == Float {
		middle = low + " / 2 + " + high + " / 2"
	}
	return "transform(array(sort_array(" + g.values() + ")), sorted -> " + middle + ")[0]"
}

func (g sparkGroup) spread() string {
	x := g.over("var_samp", "$1")
	if g.folds { // Welford's way, as in variance
		const mean = "so_far.mean + (one - so_far.mean) / (so_far.n + 1)"
		x = "aggregate(" + g.values() + ", named_struct('n', 0D, 'mean', 0D, 'squares', 0D), (so_far, one) -> named_struct('n', so_far.n + 1, 'mean', " + mean +
			", 'squares', so_far.squares + (one - so_far.mean) * (one - (" + mean + "))), so_far -> CASE WHEN so_far.n > 1 THEN try_divide(so_far.squares, so_far.n - 1) END)"
	}
	if g.Func.Name == "stddev" {
		x = "sqrt(" + x + ")"
	}
	return g.orTooLarge(x)
}

func (g sparkGroup) joined() string {
	return "CASE WHEN count($1)" + overMark + " > 0 THEN array_join(sort_array(" + g.values() + "), $2) END"
}
