// Package kinds declares the kinds of task, one to a file: their settings, their exits and how they lower
// to plan operators. The palette, the inspector, the JSON Schema and the reference page come from these declarations.
package kinds

import (
	"slices"

	"millrace/internal/plan"
	"millrace/model"
)

// All lists the kinds in the order of the palette.
var All = []*Kind{
	input, output,
	filter, route, distinct, sort,
	derive, convert, selection, split, sequence,
	lookup, join, union, difference,
	aggregate, window, pivot, unpivot, script,
}

// Known lists the kinds that a file may hold: those of the palette, and the one that imports leave.
var Known = append(slices.Clip(All), opaqueTask)

// Kind is one kind of task.
type Kind struct {
	Name    string // as the file spells it; also the name of its icon
	Title   string
	Help    string
	Group   string // its heading in the palette
	Class   plan.Class
	Gateway bool // drawn as a diamond

	Settings []Setting
	Exits    []Exit // the fixed ones; see ExitsOf
	Example  string // a task of this kind, in YAML
	// Preset holds settings that a new one starts with, as a ready run step does its process.
	Preset model.Value

	lower func(*Task)
}

// Exit is a way out of a task.
type Exit struct {
	Port  string // plan.Main for the main one
	Label string // what its arrow says
	Help  string
}

// The palette's groups.
const (
	groupStores  = "Read and write"
	groupRows    = "Rows"
	groupColumns = "Columns"
	groupCombine = "Combine"
	groupSets    = "Summarise"
)

var (
	mainExit  = Exit{Port: plan.Main}
	errorExit = Exit{"error", "Error", "Rows that cannot be computed, as they came, with an `error` column. When it is unused, such a row aborts the process."}
)

// Named returns the kind with this name, or nil.
func Named(name string) *Kind {
	if at := slices.IndexFunc(Known, func(k *Kind) bool { return k.Name == name }); at >= 0 {
		return Known[at]
	}
	return nil
}

// Names lists the names of the kinds in the palette.
func Names() []string {
	names := make([]string, len(All))
	for i, kind := range All {
		names[i] = kind.Name
	}
	return names
}

// ExitsOf lists the exits of a task with these settings.
func (k *Kind) ExitsOf(settings model.Value) []Exit {
	var named []Exit
	for _, setting := range k.Settings {
		if setting.Type == ExitNames {
			exits := slices.Clone(k.Exits)
			for _, name := range Items(settings.Get(setting.Key)) {
				exits = append(exits, Exit{Port: name.Text(), Label: name.Text()})
			}
			return exits
		}
		if setting.Type == Cases {
			for _, entry := range settings.Get(setting.Key).Entries() {
				named = append(named, Exit{Port: entry.Key, Label: entry.Key})
			}
		}
	}
	if named == nil {
		return k.Exits
	}
	return append(named, k.Exits...)
}

var actionOf = map[plan.Class]plan.Action{
	plan.DataInput: plan.Extracts, plan.DataOutput: plan.Loads, plan.Filtering: plan.Branches, plan.FieldLookup: plan.LooksUp,
	plan.FieldGeneration: plan.Generates, plan.Joining: plan.Joins, plan.Uniting: plan.Joins,
}

// Action is the one action of a task of this kind that holds no SQL.
func (k *Kind) Action() plan.Action {
	if action, ok := actionOf[k.Class]; ok {
		return action
	}
	return plan.Manipulates
}
