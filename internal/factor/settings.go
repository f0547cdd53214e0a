// Package factor declares the settings of quality goals, checks their factors and lowers them to plan operators.
package factor

import (
	"slices"
	"strings"

	"millrace/internal/kinds"
	"millrace/internal/measure"
)

// The measures of data and of a run. Those of a design are in package measure.
const (
	Nulls      = "nulls"
	Duplicates = "duplicates"
	Orphans    = "orphans"
	Freshness  = "freshness"
	Expression = "expression"
	Rows       = "rows"
	Duration   = "duration"
	RejectRate = "reject_rate"
)

// Measures lists all that a factor can measure.
var Measures = slices.Concat([]measure.Measure{
	{Key: Nulls, Title: "Nulls", Meaning: "Rows with a NULL in any of some columns"},
	{Key: Duplicates, Title: "Duplicates", Meaning: "Rows that repeat the key of another"},
	{Key: Orphans, Title: "Orphans", Meaning: "Rows whose key is not in a parent store"},
	{Key: Freshness, Title: "Freshness", Meaning: "The age of the latest value of a column"},
	{Key: Expression, Title: "Expression", Meaning: "An aggregate over a store, such as sum(amount)"},
	{Key: Rows, Title: "Rows", Meaning: "The rows of a store or an exit, or those that a process or the run writes"},
	{Key: Duration, Title: "Duration", Meaning: "How long a process or the run takes"},
	{Key: RejectRate, Title: "Reject rate", Meaning: "The share of rows that leave by an error, rejected, missing or duplicates exit"},
}, measure.All)

func keysOf(measures []measure.Measure) (keys []string) {
	for _, m := range measures {
		keys = append(keys, strings.ToLower(m.Key))
	}
	return keys
}

func only(measures ...string) kinds.Condition {
	return kinds.Condition{Key: "measure", Values: measures}
}

// GoalSettings are the keys of a goal, besides its factors.
var GoalSettings = []kinds.Setting{
	{Key: "purpose", Label: "Purpose", Type: kinds.Words, Help: "What is wanted, in a sentence."},
	{Key: "stakeholder", Label: "Stakeholder", Type: kinds.Words, Help: "Who wants it: an id under stakeholders, or any name if there are none."},
	{Key: "dimension", Label: "Dimension", Type: kinds.Choice, Help: "The sort of quality.",
		Choices: []string{"correctness", "completeness", "consistency", "accuracy", "freshness", "functionality", "efficiency", "maintainability", "reliability"}},
	{Key: "role", Label: "Role", Type: kinds.Words, Help: "The role that the goal is expressed for: an id under roles, processes or stores."},
	{Key: "questions", Label: "Questions", Type: kinds.WordList, Help: "The questions that the factors answer."},
}

// Settings are the keys of a factor.
var Settings = []kinds.Setting{
	{Key: "measure", Label: "Measure", Type: kinds.Choice, Required: true, Choices: keysOf(Measures), Help: "nulls, duplicates, orphans, freshness, expression, rows, duration, reject_rate, or a measure of the design."},
	{Key: "store", Label: "Store", Type: kinds.StoreName, When: only(Nulls, Duplicates, Orphans, Freshness, Expression, Rows), Help: "The store that is measured."},
	{Key: "columns", Label: "Columns", Type: kinds.Columns, When: only(Nulls, Duplicates, Orphans), Help: "The columns looked at. Without them, nulls takes all, and duplicates takes the store's key, or else all."},
	{Key: "column", Label: "Column", Type: kinds.Column, Required: true, When: only(Freshness), Help: "A date or a timestamp."},
	{Key: "parent", Label: "Parent store", Type: kinds.StoreName, Required: true, When: only(Orphans), Help: "The store that must hold each key."},
	{Key: "parent_columns", Label: "Parent columns", Type: kinds.Columns, When: only(Orphans), Help: "The parent's columns, in the order of columns. Without them: those of the same names, or else its key."},
	{Key: "expr", Label: "Expression", Type: kinds.Formula, Required: true, When: only(Expression), Help: "A number made of aggregates, such as sum(amount). True counts as 1."},
	{Key: "where", Label: "Only rows where", Type: kinds.Predicate, When: only(Nulls, Duplicates, Orphans, Freshness, Expression, Rows), Help: "Measures only the store's rows that meet this condition."},
	{Key: "share", Label: "As a share", Type: kinds.Flag, When: only(Nulls, Duplicates, Orphans), Help: "Gives a share of the rows instead of their number."},
	{Key: "task", Label: "Task", Type: kinds.Words, When: only(Rows, RejectRate), Help: "TASK or TASK.EXIT."},
	{Key: "process", Label: "Process", Type: kinds.Words, When: only(Nulls, Duplicates, Orphans, Freshness, Expression, Rows, Duration, RejectRate), Help: "The process that is measured; without it, the whole run. With a store: the only process that the factor aborts."},
	{Key: "of", Label: "Of", Type: kinds.Words, When: only(keysOf(measure.All)...), Help: "A task, a store or a process, or * for the worst of them. Without it, the whole design."},
	{Key: "min", Label: "At least", Type: kinds.Words, Help: "The least figure expected: a number, a share such as 2%, or a time such as 90s, 5m, 36h or 2d."},
	{Key: "max", Label: "At most", Type: kinds.Words, Help: "The greatest figure expected."},
	{Key: "abort", Label: "Abort if not met", Type: kinds.Flag, When: only(Nulls, Duplicates, Orphans, Freshness, Expression, Rows, Duration, RejectRate), Help: "Aborts a process before it commits, if the factor would not be met after it."},
}
