package kinds

// Setting declares one key of a task, a store or a connection.
type Setting struct {
	Key      string
	Label    string // in the inspector and the annotation
	Help     string
	Type     SettingType
	Required bool
	Choices  []string // for a Choice; the first is the default
	// Of says whose columns the setting names; for ColumnPairs, those on the right of each pair, and KeysOf those on the left.
	Of, KeysOf Side
	Fields     []Setting // for a Nested or a NestedList
	// When, if its Key is set, limits the setting to these values of a Choice beside it.
	When Condition
}

// Condition is some values of a Choice.
type Condition struct {
	Key    string
	Values []string
}

// SettingType says what a setting holds, and so how it is checked and edited.
type SettingType uint8

// The types of setting.
const (
	Flow        SettingType = iota // TASK or TASK.PORT: an incoming arrow
	Flows                          // a list of them
	NamedFlows                     // {table name: TASK}
	StoreName                      // a store's id
	StoreColumn                    // STORE.COLUMN
	Words                          // free text
	Integer
	Flag
	Choice
	Predicate   // an expression that is true or false
	Formula     // an expression
	Query       // one SELECT
	Column      // one existing column
	Columns     // a list of them
	NewColumn   // a name for a new column
	NewColumns  // a list of them
	Order       // a list of `column` or `column desc`
	Formulas    // {new or existing column: expression}
	ColumnTypes // {column: type}
	ColumnPairs // {column: column}
	Takes       // {new or existing column: reference column}
	Renames     // {column: new name}
	NamedValues // {new column: value}
	Cases       // {exit: condition}
	Nested      // a mapping of Fields
	WordList    // a list of free texts
	Custom      // a store's columns or rows, which the compiler checks itself

	// These belong to the steps of a control flow.
	NextSteps      // a step or a list of steps: outgoing arrows
	AbortStep      // one step: the arrow taken on abort
	Branches       // outgoing arrows, each a step or {to: STEP, when: CONDITION}
	ProcessName    // a process's id
	ConnectionName // a connection's id
	Duration       // such as 30s, 10m or 1h30m
	Statements     // any SQL, for a connection
	Steps          // the steps of a subprocess, which are drawn and not listed

	// These belong to the parts of the event container.
	ETLetName     // an ETLet's id
	EvaluatorName // an evaluator's id
	ExitName      // TASK or TASK.PORT, which is no arrow
	XPath         // over an event
	NestedList    // a list of mappings of Fields; one mapping counts as a list of one

	// These belong to what an import could not map.
	ExitNames // a list of exits, after the fixed ones
	Kept      // a text of many lines, which is too long for the drawing
)

// Side is whose columns a setting names.
type Side uint8

// The sides.
const (
	FlowSide      Side = iota // the rows that come in by `from`
	ReferenceSide             // a lookup's store, or the rows that come in by `with`
	StoreSide                 // an output's store
)

// IsArrow reports whether the setting is drawn as incoming arrows.
func (s Setting) IsArrow() bool { return s.Type == Flow || s.Type == Flows || s.Type == NamedFlows }

// IsList reports whether the setting holds a list. A single value counts as a list of one.
func (s Setting) IsList() bool {
	return s.Type == Flows || s.Type == Columns || s.Type == NewColumns || s.Type == Order || s.Type == WordList || s.Type == ExitNames
}

// IsMapping reports whether the setting holds pairs of texts.
func (s Setting) IsMapping() bool {
	return s.Type == NamedFlows || s.Type >= Formulas && s.Type <= Cases
}

// Common are the settings that every task, store and process may have.
var Common = []Setting{
	{Key: "label", Label: "Name", Type: Words, Help: "The name shown."},
	{Key: "note", Label: "Note", Type: Words, Help: "Free text."},
}

var (
	fromSetting = Setting{Key: "from", Label: "From", Type: Flow, Required: true, Help: "The task, or TASK.EXIT, whose rows come in."}
	withSetting = Setting{Key: "with", Label: "With", Type: Flow, Required: true, Help: "The task whose rows are the other side."}
)

func bySetting(help string) Setting {
	return Setting{Key: "by", Label: "Group by", Type: Columns, Help: help}
}

func orderSetting(help string) Setting {
	return Setting{Key: "order", Label: "Order", Type: Order, Help: help + " Without it, that of a sort before this task. Ties break on the remaining columns."}
}
