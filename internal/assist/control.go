package assist

import (
	"slices"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

// Parameters offers a call of param for each of the scenario's parameters, and for those of the loops of some steps and round them.
func Parameters(s *model.Scenario, steps ...string) []Option {
	var options []Option
	add := func(name, detail string) {
		call := "param(" + expr.TextValue(name).Literal() + ")"
		if name != "" && !slices.ContainsFunc(options, func(o Option) bool { return o.Value == call }) {
			options = append(options, Option{Value: call, Detail: detail})
		}
	}
	for _, key := range steps {
		for edit.IsControl(key) {
			add(edit.Step(s, key).Get("for").Get("param").Text(), "of a loop")
			level, _ := edit.SplitStep(key)
			key = edit.Holder(level)
		}
	}
	for _, name := range edit.Keys(edit.Get(s, "params")) {
		add(name, "parameter")
	}
	return options
}

// RowCounts offers a call of rows for each task, and for each of its side exits.
func RowCounts(s *model.Scenario) []Option {
	var options []Option
	for _, process := range edit.Get(s, "processes").Entries() {
		add := func(name string) {
			options = append(options, Option{Value: "rows(" + expr.TextValue(name).Literal() + ")", Detail: edit.Label(process.Key, process.Value)})
		}
		for _, task := range process.Value.Get("tasks").Entries() {
			exits := edit.Exits(task.Value)
			if len(exits) == 0 {
				add(task.Key)
			}
			for _, exit := range exits {
				if exit.Port == plan.Main {
					add(task.Key)
				} else {
					add(task.Key + "." + exit.Port)
				}
			}
		}
	}
	return options
}

// completeCall goes on offering whole calls, such as rows('key'), while their argument is typed.
func completeCall(before string, options []Option) (found []Option, replaced int) {
	for _, opening := range []string{"param(", "rows("} {
		at := strings.LastIndex(before, opening)
		if at < 0 {
			continue
		}
		typed := before[at:]
		for _, option := range options {
			if len(option.Value) > len(typed) && strings.EqualFold(option.Value[:len(typed)], typed) {
				found, replaced = append(found, option), len([]rune(typed))
			}
		}
	}
	return found, replaced
}
