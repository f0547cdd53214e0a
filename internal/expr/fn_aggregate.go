package expr

import (
	"errors"
	"math"
	"math/big"
	"slices"
)

// Accumulator folds the values of a group, none of them NULL.
type Accumulator interface {
	Add(v Value)
	// Result may be asked for again after more values.
	Result() (Value, error)
}

// ErrSumTooLarge is the one way in which an aggregate fails.
var ErrSumTooLarge = errors.New("a sum is too large")

func aggregates() []*Function {
	simple := func(name string) func(*Call) string {
		return func(c *Call) string { return sqlCast(c.over(name, "$1"), c.Of) }
	}
	picking := func(name string, aliases []string, doc string, check func(*Call) error, sign int) *Function {
		return &Function{
			Name: name, Aliases: aliases, Usage: name + "(x)", Doc: doc, check: check, sql: simple(name),
			aggregate: func(*Call) Accumulator { return &extreme{sign: sign} },
		}
	}
	spread := func(name, alias, doc string, finish func(float64) float64) *Function {
		return &Function{
			Name: name, Aliases: []string{alias}, Usage: name + "(x)", Doc: doc, check: takes(FloatType, 0, FloatType), sql: simple(alias),
			aggregate: collecting(func(_ *Call, values []Value) (Value, error) { return variance(values, finish) }),
		}
	}
	return []*Function{
		{
			Name: "count", Usage: "count(*), count([DISTINCT] x)", Doc: "The number of rows, or of values that are not NULL.",
			check:     func(c *Call) error { c.Of = IntType; return c.arity(0, 1) },
			sql:       func(c *Call) string { return c.over("count", c.markOr(0, "*")) },
			aggregate: func(*Call) Accumulator { return new(counter) },
		},
		{
			Name: "sum", Usage: "sum(x)", Doc: "The exact total; NULL for no values. The sum of ints is an int, and of decimals a decimal(38) with their places.",
			check: then(oneNumber, func(c *Call) error { c.Of = sumType(c.Of); return nil }), sql: sumSQL,
			aggregate: func(c *Call) Accumulator { return &adder{call: c} },
		},
		{
			Name: "avg", Usage: "avg(x)", Doc: "The mean, with the places of a quotient.", check: then(oneNumber, checkAverage), sql: averageSQL,
			aggregate: func(c *Call) Accumulator { return &adder{call: c} },
		},
		picking("min", nil, "The smallest value.", oneOfAnyType, -1),
		picking("max", nil, "The largest value.", oneOfAnyType, 1),
		picking("bool_and", []string{"every"}, "Whether all values are true.", takes(BoolType, 0, BoolType), -1),
		picking("bool_or", nil, "Whether any value is true.", takes(BoolType, 0, BoolType), 1),
		{
			Name: "median", Usage: "median(x)", Doc: "The middle value, or the mean of the two in the middle. Of ints and decimals it is exact, with one more place.",
			check: then(oneNumber, checkMedian), sql: medianSQL, aggregate: collecting(median),
		},
		spread("variance", "var_samp", "The sample variance, as a float; NULL for fewer than two values.", func(v float64) float64 { return v }),
		spread("stddev", "stddev_samp", "The sample standard deviation.", math.Sqrt),
		{
			Name: "string_agg", Usage: "string_agg([DISTINCT] text, separator)", Doc: "The values in code point order, joined.",
			check: then(takes(TextType, 0, TextType, TextType), func(c *Call) error { _, err := c.constant(1, "separator"); return err }),
			sql:   func(c *Call) string { return "list_aggr(list_sort(" + c.over("list", "$1") + "), 'string_agg', $2)" },
			aggregate: collecting(func(c *Call, values []Value) (Value, error) {
				return joinTexts(values, c.Args[1].Eval(nil).text), nil
			}),
		},
	}
}

func oneOfAnyType(c *Call) error {
	if err := c.arity(1, 1); err != nil {
		return err
	}
	c.Args[0] = Settle(c.Args[0])
	c.Of = c.Args[0].Type()
	return nil
}

// over spells one SQL aggregate of the call, ready for a window clause.
func (c *Call) over(name, argument string) string {
	if c.Distinct {
		argument = "DISTINCT " + argument
	}
	return name + "(" + argument + ")" + overMark
}

func sumType(t Type) Type {
	if t.Kind == Float {
		return t
	}
	return DecimalType(MaxPrecision, int(t.Scale))
}

// sumSQL raises where Result fails: DuckDB's own sum runs on to 39 digits, and to infinity.
func sumSQL(c *Call) string {
	sum, t := c.over("sum", "$1"), c.Args[0].Type()
	tooLarge := "error(" + templateText(ErrSumTooLarge.Error()) + ")"
	switch {
	case t.Kind == Float:
		return "CASE WHEN NOT isfinite(" + sum + ") THEN " + tooLarge + " ELSE " + sum + " END"
	case t.Kind == Decimal && t.Precision > 28:
		largest := SQLLiteral(BigDecimalValue(new(big.Int).Sub(pow10(MaxPrecision), big.NewInt(1)), sumType(t)), sumType(t))
		return "CASE WHEN abs(" + sum + ") > " + largest + " THEN " + tooLarge + " ELSE " + sum + " END"
	}
	return sqlCast(sum, sumType(t))
}

func checkAverage(c *Call) error {
	if c.Of.Kind != Float {
		c.Of = quotientType(c.Of, IntType)
	}
	return nil
}

func averageSQL(c *Call) string {
	sum, count, t := "("+sumSQL(c)+")", c.over("count", "$1"), c.Args[0].Type()
	if t.Kind == Float {
		return sum + " / nullif(" + count + ", 0)"
	}
	return sqlQuotient(sum, sumType(t), count, IntType, c.Of)
}

// Aggregator computes an aggregate over the rows that it is given.
type Aggregator struct {
	call *Call
	Accumulator
	seen map[Value]bool
}

// NewAggregator starts an aggregate.
func NewAggregator(c *Call) *Aggregator {
	a := &Aggregator{call: c, Accumulator: c.Func.aggregate(c)}
	if c.Distinct {
		a.seen = map[Value]bool{}
	}
	return a
}

// AddRow takes one more row.
func (a *Aggregator) AddRow(row []Value) {
	v := BoolValue(true) // count(*) counts every row
	if len(a.call.Args) > 0 {
		v = a.call.Args[0].Eval(row)
	}
	if v.IsNull() || a.seen[v] {
		return
	}
	if a.seen != nil {
		a.seen[v] = true
	}
	a.Add(v)
}

type counter int64

func (n *counter) Add(Value)              { *n++ }
func (n *counter) Result() (Value, error) { return IntValue(int64(*n)), nil }

type extreme struct {
	sign int
	best Value
}

func (e *extreme) Add(v Value) {
	if e.best.IsNull() || Compare(v, e.best)*e.sign > 0 {
		e.best = v
	}
}

func (e *extreme) Result() (Value, error) { return e.best, nil }

// adder computes sum and avg.
type adder struct {
	call  *Call
	exact big.Int
	float float64
	count int64
}

func (a *adder) Add(v Value) {
	a.count++
	if v.kind == Float {
		a.float += v.Float()
	} else {
		a.exact.Add(&a.exact, v.Unscaled())
	}
}

func (a *adder) Result() (Value, error) {
	if a.count == 0 {
		return Null, nil
	}
	t, isMean := a.call.Args[0].Type(), a.call.Func.Name == "avg"
	var result Value
	switch {
	case t.Kind == Float && isMean:
		result = FloatValue(a.float / float64(a.count))
	case t.Kind == Float:
		result = FloatValue(a.float)
	default:
		if result = BigDecimalValue(&a.exact, sumType(t)); isMean && !result.IsNull() {
			result = quotient(result, IntValue(a.count), a.call.Of)
		}
	}
	return checkedTotal(result)
}

func checkedTotal(v Value) (Value, error) {
	if v.IsNull() {
		return Null, ErrSumTooLarge
	}
	return v, nil
}

// collector keeps the values for an aggregate that needs them all, in order.
type collector struct {
	call   *Call
	values []Value
	finish func(*Call, []Value) (Value, error)
}

func collecting(finish func(*Call, []Value) (Value, error)) func(*Call) Accumulator {
	return func(c *Call) Accumulator { return &collector{call: c, finish: finish} }
}

func (c *collector) Add(v Value) { c.values = append(c.values, v) }

func (c *collector) Result() (Value, error) {
	if len(c.values) == 0 {
		return Null, nil
	}
	slices.SortFunc(c.values, Compare)
	return c.finish(c.call, c.values)
}

// checkMedian leaves two digits spare: one for the sum of the middle values, and one for the half.
func checkMedian(c *Call) error {
	if c.Of.Kind == Float {
		return nil
	}
	const most = MaxPrecision - 2
	t := DecimalType(min(c.Of.wholeDigits()+int(c.Of.Scale), most), min(int(c.Of.Scale), most))
	c.Args[0], c.Of = implicitCast(c.Args[0], t), DecimalType(int(t.Precision)+2, int(t.Scale)+1)
	return nil
}

func median(c *Call, sorted []Value) (Value, error) {
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	if c.Of.Kind == Float {
		return FloatValue(low.Float()/2 + high.Float()/2), nil
	}
	sum := new(big.Int).Add(low.Unscaled(), high.Unscaled())
	return exactValue(sum.Mul(sum, big.NewInt(5)), c.Of), nil
}

// medianSQL finds the two middle values itself, because DuckDB cuts the mean of decimals to their places.
func medianSQL(c *Call) string {
	if c.Of.Kind == Float {
		return c.over("median", "$1")
	}
	middle := func(x string) string {
		return sqlCast(c.over("quantile_disc", x+", 0.5"), DecimalType(int(c.Of.Precision), int(c.Of.Scale)-1))
	}
	return sqlCast("("+middle("$1")+" - "+middle("-$1")+") * 0.5", c.Of)
}

func variance(values []Value, finish func(float64) float64) (Value, error) {
	if len(values) < 2 {
		return Null, nil
	}
	var mean, squares float64
	for i, v := range values {
		step := v.Float() - mean
		mean += step / float64(i+1)
		squares += step * (v.Float() - mean)
	}
	return checkedTotal(FloatValue(finish(squares / float64(len(values)-1))))
}
