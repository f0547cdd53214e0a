package kinds

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
	"millrace/internal/sqlplan"
	"millrace/model"
)

// Surroundings is what a task needs of the compiler.
type Surroundings interface {
	// Store finds a store by its id. The error is ErrReported when the store has a fault of its own.
	Store(id string) (*plan.Store, error)
	// Learn adds the columns that an undeclared store has in its source.
	Learn(store *plan.Store) error
	// KeyOf returns the names under a store's key.
	KeyOf(store *plan.Store) []model.Value
	// IsUsed reports whether something reads an exit.
	IsUsed(task, port string) bool
	sqlplan.Describer
}

// Input is a flow that has arrived by an arrow.
type Input struct {
	Arrow
	Flow flow.Flow
}

// Offer is the columns that a task's settings can name, as far as they are known.
type Offer map[Side]plan.Schema

// Task is one task while it is lowered. A kind reads the settings and the inputs, and fills in Plan.
// It goes on after a fault as far as it can, so that the tasks after it are checked too.
type Task struct {
	*Place
	Kind   *Kind
	Env    expr.Env
	Around Surroundings
	Inputs []Input
	Plan   *plan.Task
	Offer  Offer
}

// Lower runs the kind's lowering.
func (t *Task) Lower() { t.Kind.lower(t) }

// in returns the flow that comes in by a setting.
func (t *Task) in(key string) flow.Flow {
	return t.Inputs[slices.IndexFunc(t.Inputs, func(in Input) bool { return in.Key == key })].Flow
}

func (t *Task) get(key string) model.Value {
	if t.Faulty(key) {
		return model.Value{}
	}
	return t.Settings.Get(key)
}

func (t *Task) has(key string) bool { return IsSet(t.get(key)) }

func (t *Task) choice(key string) string { return Chosen(t.Kind.Settings, t.Settings, key) }

func (t *Task) integer(key string, otherwise int64) int64 {
	if n, err := strconv.ParseInt(t.get(key).Text(), 10, 64); err == nil {
		return n
	}
	return otherwise
}

func (t *Task) refuse(key, message, suggestion string) {
	t.Fail(key, t.Settings.Get(key), "bad-value", message, suggestion)
}

func (t *Task) isUsed(port string) bool { return t.Around.IsUsed(t.ID, port) }

func (t *Task) exit(port string, f flow.Flow) {
	f = f.Tidy()
	t.Plan.Exits = append(t.Plan.Exits, &plan.Exit{Task: t.Plan, Port: port, Op: f.Op, Order: f.Order})
}

func (t *Task) check(assert *plan.Assert) {
	if assert != nil {
		t.Plan.Checks = append(t.Plan.Checks, assert)
	}
}

// column finds a column that a setting names, or reports it and returns -1.
func (t *Task) column(key string, at model.Value, name string, schema plan.Schema) int {
	position := schema.Index(name)
	if position < 0 {
		t.FailWith(key, at, "", expr.UnknownColumn(name, schema.Names()))
	}
	return position
}

// columns finds the columns that a list names, leaving out those that it reports.
func (t *Task) columns(key string, schema plan.Schema) []int {
	var positions []int
	for _, item := range Items(t.get(key)) {
		switch at := t.column(key, item, item.Text(), schema); {
		case slices.Contains(positions, at):
			t.Fail(key, item, "duplicate-column", key+" names "+item.Text()+" twice", "Remove one.")
		case at >= 0:
			positions = append(positions, at)
		}
	}
	return positions
}

// order reads the order setting, or else returns the order that the flow came with.
func (t *Task) order(f flow.Flow) []plan.SortKey {
	if !t.has("order") {
		return f.Order
	}
	var keys []plan.SortKey
	for _, item := range Items(t.get("order")) {
		name, descending := ParseOrder(item.Text(), f.Schema())
		if at := t.column("order", item, name, f.Schema()); at >= 0 {
			keys = append(keys, plan.SortKey{Column: at, Descending: descending})
		}
	}
	return keys
}

// ParseOrder reads `column`, `column asc` or `column desc`. A column of the schema that is spelt just so wins.
func ParseOrder(item string, schema plan.Schema) (column string, descending bool) {
	column = strings.TrimSpace(item)
	if at := strings.LastIndexByte(column, ' '); at > 0 && schema.Index(column) < 0 {
		if word := strings.ToLower(column[at+1:]); word == "asc" || word == "desc" {
			column, descending = strings.TrimSpace(column[:at]), word == "desc"
		}
	}
	if len(column) > 2 && column[0] == '"' && column[len(column)-1] == '"' && schema.Index(column) < 0 {
		column = strings.ReplaceAll(column[1:len(column)-1], `""`, `"`)
	}
	return column, descending
}

// unknown stands in for an expression with a fault. It has no type, so that nothing that reads it is faulted too.
func unknown(name string) expr.Expr { return &expr.Column{Index: -1, Name: name} }

// formula reads an expression. about, if not empty, is the column or exit that it belongs to.
func (t *Task) formula(key string, at model.Value, about string, scope expr.Scope) expr.Expr {
	if at.Shape() == model.Null {
		return expr.NullOf(expr.Type{})
	}
	e, err := expr.Parse(at.Text(), scope)
	if err != nil {
		t.FailWith(key, at, about, err)
		return unknown(about)
	}
	// A column whose own expression has a fault counts as NULL too, so the text must say it.
	if found := flow.Calls(comparesWithNull, e); len(found) > 0 && equalsNull.MatchString(at.Text()) {
		t.Warn(key, "null-comparison", found[0].String()+" is never true", "Write IS NULL or IS NOT NULL.")
	}
	return e
}

var equalsNull = regexp.MustCompile(`(?i)[=>]\s*null\b`)

func comparesWithNull(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	if !ok || call.Func.Name != "=" && call.Func.Name != "<>" {
		return false
	}
	literal, ok := call.Args[1].(*expr.Constant)
	return ok && literal.Value.IsNull()
}

// condition reads a condition, and gives true in place of one that is faulty or absent.
func (t *Task) condition(key string, at model.Value, about string, scope expr.Scope) expr.Expr {
	if at.Shape() == model.Scalar {
		e, err := expr.AsCondition(t.formula(key, at, about, scope))
		if err == nil {
			return e
		}
		t.FailWith(key, at, about, err)
	}
	return expr.Const(expr.BoolValue(true))
}

// distinctNames reports the first name that two outputs share.
func (t *Task) distinctNames(key string, outputs []plan.Output, suggestion string) bool {
	seen := make(map[string]bool, len(outputs))
	for _, output := range outputs {
		folded := strings.ToLower(output.Name)
		if output.Hidden {
			continue
		}
		if seen[folded] {
			t.Fail(key, t.Settings.Get(key), "duplicate-column", "two columns would be named "+output.Name, suggestion)
			return false
		}
		seen[folded] = true
	}
	return true
}

func text(s string) expr.Expr { return expr.Const(expr.TextValue(s)) }

func number(n int64) expr.Expr { return expr.Const(expr.IntValue(n)) }

func refs(f flow.Flow, positions []int) []expr.Expr {
	exprs := make([]expr.Expr, len(positions))
	for i, position := range positions {
		exprs[i] = f.Ref(position)
	}
	return exprs
}

// describe is a text such as "code = 'a', day = 2024-01-31", for a message about a row.
func describe(columns []expr.Expr) expr.Expr {
	var parts []expr.Expr
	for _, column := range columns {
		value := column
		if column.Type().Kind == expr.Text { // the quotes show a stray space, the usual cause of a miss
			value = expr.Must("||", expr.Must("||", text("'"), column), text("'"))
		}
		parts = append(parts, expr.Sentence("%v = %v", text(column.String()), value))
	}
	if len(parts) == 0 {
		return text("this row")
	}
	return expr.Must("concat_ws", append([]expr.Expr{text(", ")}, parts...)...)
}
