package kinds

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// Opaque names the kind of task, and of step, that an import leaves where it has no counterpart. No palette offers it.
const Opaque = string(plan.OpaqueStep)

const opaqueHelp = "Stands for an imported step that has no counterpart here. It is drawn and measured, its lineage is unknown, and it refuses to run until you replace it."

var (
	typeSetting   = Setting{Key: "type", Label: "Type", Type: Words, Required: true, Help: "What the other product calls this step."}
	reasonSetting = Setting{Key: "reason", Label: "Reason", Type: Kept, Help: "Why it has no counterpart."}
	keptSetting   = Setting{Key: "settings", Label: "Original settings", Type: Kept, Help: "Its settings in the other product, as text. They have no effect."}
)

var opaqueTask = &Kind{
	Name: Opaque, Title: "Opaque step", Help: opaqueHelp, Class: plan.Scripting,
	Settings: []Setting{
		typeSetting, reasonSetting, keptSetting,
		{Key: "from", Label: "From", Type: Flows, Help: "The tasks whose rows come in, if any."},
		{Key: "passes", Label: "Passes columns on", Type: Flag, Help: "The columns that come in also leave."},
		{Key: "columns", Label: "Columns", Type: ColumnTypes, Help: "The columns that it adds or gives another type. With none at all, it gives one text column, `unknown`."},
		{Key: "exits", Label: "Exits", Type: ExitNames, Help: "Its exits beside the main one. All have the same columns."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: opaque, type: WebServiceLookup, reason: it calls a web service, from: read, passes: true, columns: {rate: float}, exits: [error]}",
	lower:   lowerOpaque,
}

var opaqueStep = &Kind{
	Name: Opaque, Title: "Opaque step", Help: opaqueHelp,
	Settings: work(typeSetting, reasonSetting, keptSetting, loopSetting),
	Example:  "{kind: opaque, type: MAIL, reason: it sends mail, next: done}",
}

// OpaqueAt reads an opaque task or step, and warns of it.
func OpaqueAt(place *Place) *plan.Opaque {
	o := &plan.Opaque{Type: place.Settings.Get("type").Text(), Reason: strings.TrimRight(strings.Join(strings.Fields(place.Settings.Get("reason").Text()), " "), ".")}
	message := "this " + o.Type + " step is opaque, and cannot run"
	if o.Reason != "" {
		message += ": " + o.Reason
	}
	if o.Type != "" {
		place.Warn("", "opaque", message, "Replace it with what does its work.")
	}
	return o
}

func lowerOpaque(t *Task) {
	t.Plan.Opaque = OpaqueAt(t.Place)
	inputs := make([]plan.Op, len(t.Inputs))
	for i, in := range t.Inputs {
		inputs[i] = in.Flow.Unordered().Op
	}
	schema := opaqueSchema(t)
	for _, exit := range t.Kind.ExitsOf(t.Settings) {
		if t.Plan.Exit(exit.Port) != nil || exit.Port == "" {
			t.refuse("exits", "an exit has no name, or that of another", "Give each its own; the main exit needs none.")
			continue
		}
		t.exit(exit.Port, flow.Of(plan.NewOpaque(t.Plan, exit.Port, inputs, schema)))
	}
}

func opaqueSchema(t *Task) (schema plan.Schema) {
	if IsOn(t.get("passes")) {
		for _, in := range t.Inputs {
			columns := in.Flow.Schema().Pick(in.Flow.Schema().Visible())
			schema = append(schema, slices.DeleteFunc(columns, func(c plan.Column) bool { return schema.Index(c.Name) >= 0 })...)
		}
	}
	for _, entry := range t.get("columns").Entries() {
		columnType, err := expr.ParseType(entry.Value.Text())
		if err != nil {
			t.FailWith("columns", entry.Value, entry.Key, err)
		}
		if at := schema.Index(entry.Key); at >= 0 {
			schema[at].Type = columnType
		} else {
			schema = append(schema, plan.Column{Name: entry.Key, Type: columnType})
		}
	}
	if len(schema) == 0 {
		return plan.Schema{{Name: "unknown", Type: expr.TextType}}
	}
	return schema
}
