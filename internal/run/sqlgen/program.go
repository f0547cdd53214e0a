// Package sqlgen turns plan operators into a short list of DuckDB statements, one named step for each operator.
// It knows no driver.
//
// Every operator is evaluated exactly once and on all its rows, so that counts and asserts need no pass of their
// own. Rows stream until they fan out or become the build side of a join, and rest in a temporary table there.
// Each filter tests a column made by a volatile function, which keeps the optimiser from moving any filter at all.
package sqlgen

import (
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// UnsafeOptimizers are the DuckDB optimisers that could skip rows before they are counted, read a feed twice or
// make the streaming side of a join its build side. The statements need them off.
const UnsafeOptimizers = "build_side_probe_side,join_filter_pushdown,join_elimination,outer_join_simplification," +
	"empty_result_pullup,filter_pullup,projection_pullup,projection_placement,common_subplan,late_materialization," +
	"window_self_join,window_rewriter,top_n_window_elimination,partial_aggregate_pushdown,distinct_aggregate_rewrite,aggregate_reuse"

// Request says what to compute.
type Request struct {
	// Roots are evaluated and counted whether or not a result needs them.
	Roots   []Root
	Results []*Result
	// Sources describes every scan below the roots and the results.
	Sources map[*plan.Scan]Source
	// FirstHook is the number of the first hook.
	FirstHook int64
}

// Root is an operator and the task that it belongs to.
type Root struct {
	Task *plan.Task
	Op   plan.Op
}

// Result asks for rows.
type Result struct {
	Root
	Columns []int
	Order   []plan.SortKey
	// Stable asks for a repeatable order when there is no Order: the source's for a flow that goes row by row
	// from one source, else by all columns.
	Stable bool
	// Stored is for a SELECT that will be run more than once, or not to its end.
	Stored bool
	// Lane, if not empty, keeps the result after the earlier ones in the same lane.
	Lane string
}

// Source says how a scan gets its rows.
type Source struct {
	// Table is set when the engine can read the store by itself. Otherwise the rows come through a feed.
	Table    *Table
	Estimate int64
	// Early has all the rows read before the first result, which could change them.
	Early bool
}

// Program is statements to run in order on one connection.
type Program struct {
	Statements []*Statement
	// Counts says how to count the rows of each root.
	Counts map[plan.Op]Count
}

// Statement is one SELECT. Its rows go to Into, or to Result; with neither it is run for its hooks alone.
type Statement struct {
	Task   *plan.Task // of its last operator
	Select string     // its columns are c0, c1...
	Into   string     // a temporary table to create
	Result *Result
	Hooks  []*Hook // those that it calls
	// Lead is the scan in whose order a Stable result comes, when nothing else depends on that scan:
	// the first records then give the first rows.
	Lead *plan.Scan

	// Script, when set, is run over the rows of the SELECTs in Inputs, and feeds the statement's one hook.
	Script *plan.SQL
	Inputs []string
}

// Hook is a place where a statement calls the engine.
type Hook struct {
	ID    int64
	Kind  HookKind
	Root              // what it serves
	From  *Hook       // for Replay, the Divert
	Types []expr.Type // for Divert, those of the rows
}

// HookKind is what a hook does.
type HookKind uint8

// The first two are feeds, and the others take rows.
const (
	Read   HookKind = iota // the rows of a Scan, a Values or a SQL
	Replay                 // the rows that a Divert took
	Tally                  // only counts
	Divert                 // keeps rows for a Replay
	Fail                   // an Assert failed: gets its Witnesses
	Unfit                  // a Scan of a Table met a bad record: gets its line, raw text, error and file
)

// Count is a sum of hooks' rows, each times a factor.
type Count map[*Hook]int64

// Generate writes the program for a request.
func Generate(request Request) *Program {
	g := newGraph(request)
	program := &Program{Counts: map[plan.Op]Count{}}
	for _, root := range request.Roots {
		program.Counts[root.Op] = g.count(g.nodes[root.Op])
	}
	for _, root := range g.schedule() {
		program.Statements = append(program.Statements, g.statement(root))
	}
	return program
}

// Scans lists the scans that feed a request's roots and results, through all tasks.
func Scans(request Request) []Root {
	var scans []Root
	for _, n := range gather(request).order {
		if _, ok := n.op.(*plan.Scan); ok {
			scans = append(scans, Root{n.task, n.op})
		}
	}
	return scans
}
