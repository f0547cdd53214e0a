package expr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/words"
)

// Function is one row of the table of functions and operators.
type Function struct {
	Name    string   // lower case for a function; a symbol or an upper-case word for an operator
	Aliases []string // other names that mean the same
	Group   string
	Usage   string // how a call is written
	Doc     string
	// Example is a call and Result its value; a test holds them true.
	Example, Result string

	// check coerces the arguments and sets the call's type.
	check func(c *Call) error
	// eval gets arguments that are not NULL, unless takesNulls. lazy replaces it where some are not evaluated.
	eval       func(c *Call, args []Value) Value
	lazy       func(c *Call, row []Value) Value
	takesNulls bool
	// fails, for a call that can fail, words why it gave NULL for arguments that were not NULL.
	fails func(c *Call) Expr
	// sql is DuckDB's spelling, with $1, $2... for the arguments. It never raises.
	sql func(c *Call) string

	aggregate func(c *Call) Accumulator
	window    *windowFunction
}

// prepared is what check worked out from constant arguments.
type prepared struct {
	pattern *regexp.Regexp
	format  *DateFormat
	word    string
	number  int
}

// IsAggregate reports whether the function folds a group of rows into one value.
func (f *Function) IsAggregate() bool { return f.aggregate != nil }

// IsWindow reports whether the function exists only over a window.
func (f *Function) IsWindow() bool { return f.window != nil }

// IsOperator reports whether the function has a syntax of its own rather than NAME(ARGUMENTS).
func (f *Function) IsOperator() bool { return f.Name[0] < 'a' || f.Name[0] > 'z' }

var (
	table  []*Function
	byName = map[string]*Function{}
)

func init() {
	for _, group := range []struct {
		name      string
		functions []*Function
	}{
		{"Conditions", slices.Concat(comparisons(), logic())},
		{"Choices", choices()},
		{"Numbers", slices.Concat(arithmetic(), rounding(), maths())},
		{"Text", slices.Concat(textShaping(), textParts())},
		{"Patterns", patterns()},
		{"Dates", slices.Concat(dateParts(), dateArithmetic(), dateTexts())},
		{"Hashes", slices.Concat(hashes(), encodings())},
		{"Conversions", conversions()},
		{"Aggregates", aggregates()},
		{"Windows", windows()},
	} {
		for _, f := range group.functions {
			f.Group = group.name
			table = append(table, f)
			for _, name := range append([]string{f.Name}, f.Aliases...) {
				byName[name] = f
			}
		}
	}
}

// Functions lists the table in the order of the reference page.
func Functions() []*Function { return slices.Clone(table) }

// counterparts holds what other dialects' functions are called here.
var counterparts = map[string]string{
	"len": "length", "nvl": "coalesce", "isnull": "coalesce", "if": "CASE", "iif": "CASE", "decode": "CASE", "getdate": "now", "sysdate": "now",
	"charindex": "strpos", "strptime": "to_timestamp", "to_number": "CAST", "group_concat": "string_agg", "listagg": "string_agg",
}

func unknownFunction(name string) error {
	names := []string{"param"}
	for _, f := range table {
		if !f.IsOperator() {
			names = append(names, f.Name)
		}
	}
	fault := faultf("there is no function %s", name).coded(CodeUnsupported)
	if nearest := cmp.Or(counterparts[name], words.Nearest(name, names)); nearest != "" {
		if byName[nearest] != nil {
			fault.Wrong, fault.Meant = name, nearest
		}
		return fault.suggest("Did you mean " + nearest + "?")
	}
	return fault.suggest("The reference page on functions lists them all.")
}

// Apply checks a call of the function or operator with this name. A fault is an *Error.
func Apply(name string, args ...Expr) (*Call, error) {
	f := byName[name]
	if f == nil {
		return nil, unknownFunction(name)
	}
	call := &Call{Func: f, Args: slices.Clone(args)}
	if err := f.check(call); err != nil {
		return nil, err
	}
	return call, nil
}

// Must is Apply for callers that know their types.
func Must(name string, args ...Expr) *Call {
	call, err := Apply(name, args...)
	if err != nil {
		panic("expr: " + name + ": " + err.Error())
	}
	return call
}

// And joins conditions, leaving out those that are nil. It returns nil for none.
func And(conditions ...Expr) Expr { return connect("AND", conditions) }

// Or is And's counterpart.
func Or(conditions ...Expr) Expr { return connect("OR", conditions) }

func connect(name string, parts []Expr) Expr {
	parts = slices.DeleteFunc(slices.Clone(parts), func(e Expr) bool { return e == nil })
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return Must(name, parts...)
}

// Sentence joins fixed words and the values of expressions into a text, for a message.
func Sentence(format string, values ...Expr) Expr {
	var parts []Expr
	for i, piece := range strings.Split(format, "%v") {
		if i > 0 && i <= len(values) {
			parts = append(parts, Must("coalesce", implicitCast(values[i-1], TextType), textConst("NULL")))
		}
		parts = append(parts, textConst(piece))
	}
	return Must("concat", parts...)
}

func sql(template string) func(*Call) string { return func(*Call) string { return template } }

func because(cause string) func(*Call) Expr { return func(*Call) Expr { return textConst(cause) } }

// IsAggregateName reports whether a function of this name is an aggregate.
func IsAggregateName(name string) bool { return byName[name] != nil && byName[name].IsAggregate() }
