package edit

import (
	"cmp"
	"slices"
	"strings"

	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// TopLevel names the scenario's own control flow. A step's key is its level and then its id,
// and the level inside a subprocess is the subprocess's key and then a slash.
const TopLevel = "control/"

// IsControl reports whether a name is that of a control level or of a step, and not of a process or a task.
func IsControl(name string) bool { return strings.HasPrefix(name, TopLevel) }

// SplitStep returns the level and the id in a step's key.
func SplitStep(key string) (level, id string) {
	at := strings.LastIndexByte(key, '/') + 1
	return key[:at], key[at:]
}

// Holder returns the key of the subprocess that holds a level, or "" for the top level.
func Holder(level string) string {
	if level == TopLevel {
		return ""
	}
	return strings.TrimSuffix(level, "/")
}

func levelPath(level string) []string {
	if holder := Holder(level); IsControl(holder) {
		return append(StepPath(holder), "control")
	}
	return []string{"control"}
}

// StepPath is where a step is in the scenario, once WriteControl has been applied.
func StepPath(key string) []string {
	level, id := SplitStep(key)
	return append(levelPath(level), id)
}

// HasControl reports whether the scenario writes its control flow down.
func HasControl(s *model.Scenario) bool { return len(Get(s, "control").Entries()) > 0 }

// Steps returns the mapping of a level's steps, by id. Without a control section, the top level is the implied chain.
func Steps(s *model.Scenario, level string) model.Value {
	if level == TopLevel && !HasControl(s) {
		return impliedChain(s)
	}
	return Get(s, levelPath(level)...)
}

// Step returns the settings of a step.
func Step(s *model.Scenario, key string) model.Value {
	if !IsControl(key) {
		return model.Value{}
	}
	level, id := SplitStep(key)
	return Steps(s, level).Get(id)
}

func stepKind(step model.Value) plan.StepKind { return plan.StepKind(step.Get("kind").Text()) }

// impliedChain runs each process in file order, except those that ETLets run.
func impliedChain(s *model.Scenario) model.Value {
	processes := slices.DeleteFunc(Keys(Get(s, "processes")), func(id string) bool { return ETLetsOf(s, id) != nil })
	free := func(id string) string {
		for slices.Contains(processes, id) {
			id += "_"
		}
		return id
	}
	ids := slices.Concat([]string{free("start")}, processes, []string{free("end")})
	steps := []model.Entry{{Key: ids[0], Value: model.Map(entry("kind", "start"), entry("next", ids[1]))}}
	for i, id := range processes {
		steps = append(steps, model.Entry{Key: id, Value: model.Map(entry("kind", "run"), entry("process", id), entry("next", ids[i+2]))})
	}
	return model.Map(append(steps, model.Entry{Key: ids[len(ids)-1], Value: model.Map(entry("kind", "end"))})...)
}

// WriteControl writes the implied chain down, under the processes, unless the scenario has a control flow already.
func WriteControl(s *model.Scenario) *model.Scenario {
	if HasControl(s) {
		return s
	}
	entries := s.Root().Entries()
	at := slices.IndexFunc(entries, func(e model.Entry) bool { return e.Key == "layout" })
	if at < 0 || present(Get(s, "control")) {
		return s.Set(impliedChain(s), "control")
	}
	return s.Set(model.Map(slices.Insert(entries, at, model.Entry{Key: "control", Value: impliedChain(s)})...))
}

// SetStep replaces a step's settings. Like every edit of a step, it first writes an implied chain down.
func SetStep(s *model.Scenario, key string, step model.Value) *model.Scenario {
	if Step(s, key).Equal(step) {
		return s
	}
	return WriteControl(s).Set(step, StepPath(key)...)
}

// HasLevel reports whether there is such a level. The top one is always there, and so is the events diagram.
func HasLevel(s *model.Scenario, level string) bool {
	return level == TopLevel || level == EventSheet || strings.HasSuffix(level, "/") && stepKind(Step(s, Holder(level))) == plan.SubprocessStep
}

// Levels lists the top level and all those under it, each before the ones that it holds.
func Levels(s *model.Scenario) []string { return levelsFrom(TopLevel, Steps(s, TopLevel)) }

func levelsFrom(level string, steps model.Value) []string {
	levels := []string{level}
	for _, e := range steps.Entries() {
		if stepKind(e.Value) == plan.SubprocessStep && !strings.Contains(e.Key, "/") {
			levels = append(levels, levelsFrom(level+e.Key+"/", e.Value.Get("control"))...)
		}
	}
	return levels
}

// StepName returns what people call a step: its label, else the name of the process that it runs, else its id,
// or the title of its kind if the id only repeats that.
func StepName(s *model.Scenario, key string) string { return stepName(s, key, Step(s, key)) }

func stepName(s *model.Scenario, key string, step model.Value) string {
	_, id := SplitStep(key)
	return kinds.StepTitle(id, step, Get(s, "processes"))
}

// LevelName returns what people call a level.
func LevelName(s *model.Scenario, level string) string {
	if IsEvents(level) {
		return PartName(s, EventSheet)
	}
	return cmp.Or(StepName(s, Holder(level)), "Control flow")
}

// Inside returns what a step or an ETLet opens: the process that it runs, the level that it holds, or "".
func Inside(s *model.Scenario, key string) string {
	if IsEvents(key) {
		return eventSheet{}.Inside(s, key)
	}
	switch step := Step(s, key); stepKind(step) {
	case plan.SubprocessStep:
		return key + "/"
	case plan.RunStep:
		if process := step.Get("process").Text(); present(Get(s, "processes", process)) {
			return process
		}
	}
	return ""
}

// Runners lists the keys of the steps that run a process.
func Runners(s *model.Scenario, process string) (keys []string) {
	for _, level := range Levels(s) {
		for _, e := range Steps(s, level).Entries() {
			if stepKind(e.Value) == plan.RunStep && e.Value.Get("process").Text() == process {
				keys = append(keys, level+e.Key)
			}
		}
	}
	return keys
}
