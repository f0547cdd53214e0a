package edit

import (
	"errors"
	"fmt"
	"slices"

	"millrace/internal/plan"
	"millrace/model"
)

// AbortPort is the exit that a step takes when it aborts. The other one is plan.Main.
const AbortPort = "abort"

// Way is an arrow between steps. Its Key is the setting of From that holds it, "next" or "abort".
type Way struct {
	Link
	When string // its condition, out of an XOR
}

func wayKey(port string) string {
	if port == AbortPort {
		return "abort"
	}
	return "next"
}

// wayItems lists what a step's `next` or `abort` holds: ids, or mappings with `to` and `when`.
func wayItems(v model.Value) []model.Value {
	if v.Shape() == model.Scalar || v.Shape() == model.Mapping {
		return []model.Value{v}
	}
	return v.Items()
}

func wayEnd(item model.Value) string { return item.Text() + item.Get("to").Text() }

func withWayEnd(item model.Value, id string) model.Value {
	if item.Shape() == model.Mapping {
		return item.With("to", model.Text(id))
	}
	return model.Text(id)
}

func withWays(step model.Value, key string, items []model.Value) model.Value {
	items = slices.DeleteFunc(items, func(item model.Value) bool { return !present(item) })
	switch {
	case len(items) == 0:
		return step.With(key, model.Value{})
	case len(items) == 1 && items[0].Shape() == model.Scalar:
		return step.With(key, items[0])
	}
	return step.With(key, model.List(items...))
}

// Ways lists the arrows that leave a step, whether or not their ends exist.
func Ways(key string, step model.Value) (ways []Way) {
	level, _ := SplitStep(key)
	for _, port := range [...]string{plan.Main, AbortPort} {
		for i, item := range wayItems(step.Get(wayKey(port))) {
			if id := wayEnd(item); id != "" {
				ways = append(ways, Way{Link{Source{key, port}, level + id, wayKey(port), i}, item.Get("when").Text()})
			}
		}
	}
	return ways
}

// changeWays rewrites the list that holds an arrow, if it still does.
func changeWays(s *model.Scenario, link Link, change func([]model.Value) []model.Value) *model.Scenario {
	step := Step(s, link.From.Task)
	if items := wayItems(step.Get(link.Key)); link.Index >= 0 && link.Index < len(items) {
		return SetStep(s, link.From.Task, withWays(step, link.Key, change(items)))
	}
	return s
}

func replaceWay(s *model.Scenario, link Link, change func(model.Value) model.Value) *model.Scenario {
	return changeWays(s, link, func(items []model.Value) []model.Value {
		items[link.Index] = change(items[link.Index])
		return items
	})
}

// SetWhen gives an arrow out of an XOR its condition. Without one it is the default.
func SetWhen(s *model.Scenario, link Link, when string) *model.Scenario {
	return replaceWay(s, link, func(item model.Value) model.Value {
		if item.Shape() == model.Scalar && when != "" {
			item = model.Map(entry("to", item.Text()))
		}
		if item.Shape() == model.Scalar {
			return item
		}
		return item.With("when", Optional(when))
	})
}

// ShiftWay swaps an arrow with the one before (-1) or after (1) it in the order in which an XOR tries them.
func ShiftWay(s *model.Scenario, link Link, by int) *model.Scenario {
	return changeWays(s, link, func(items []model.Value) []model.Value {
		if other := link.Index + by; other >= 0 && other < len(items) {
			items[link.Index], items[other] = items[other], items[link.Index]
		}
		return items
	})
}

// DisconnectSteps removes an arrow between steps.
func DisconnectSteps(s *model.Scenario, link Link) *model.Scenario {
	return replaceWay(s, link, func(model.Value) model.Value { return model.Value{} })
}

// ConnectSteps draws an arrow from an exit of a step. The error says why it cannot be.
func ConnectSteps(s *model.Scenario, from Source, to string) (*model.Scenario, error) {
	return addWay(s, from, to, "")
}

func addWay(s *model.Scenario, from Source, to, when string) (*model.Scenario, error) {
	level, _ := SplitStep(from.Task)
	if err := readFlow(s, level).check(from, to); err != nil {
		return s, err
	}
	_, id := SplitStep(to)
	step, item := Step(s, from.Task), model.Text(id)
	if stepKind(step) == plan.XorStep {
		item = model.Map(entry("to", id), entry("when", when))
	}
	return SetStep(s, from.Task, withWays(step, wayKey(from.Port), append(wayItems(step.Get(wayKey(from.Port))), item))), nil
}

// RedirectStep makes an arrow end at another step. It keeps its condition and its place in the order.
func RedirectStep(s *model.Scenario, link Link, to string) (*model.Scenario, error) {
	if to == link.To {
		return s, nil
	}
	level, _ := SplitStep(link.To)
	if err := readFlow(DisconnectSteps(s, link), level).check(link.From, to); err != nil {
		return s, err
	}
	_, id := SplitStep(to)
	return replaceWay(s, link, func(item model.Value) model.Value { return withWayEnd(item, id) }), nil
}

// stepFlow is the arrows of one level, read once for many questions.
type stepFlow struct {
	s       *model.Scenario
	steps   map[string]model.Value
	in, out map[string][]Way
	reached map[string]map[string]bool // by the step asked about: those before it
}

func readFlow(s *model.Scenario, level string) *stepFlow {
	f := &stepFlow{s, map[string]model.Value{}, map[string][]Way{}, map[string][]Way{}, map[string]map[string]bool{}}
	entries := Steps(s, level).Entries()
	for _, e := range entries {
		f.steps[level+e.Key] = e.Value
	}
	for _, e := range entries {
		for _, way := range Ways(level+e.Key, e.Value) {
			if present(f.steps[way.To]) {
				f.out[way.From.Task], f.in[way.To] = append(f.out[way.From.Task], way), append(f.in[way.To], way)
			}
		}
	}
	return f
}

func (f *stepFlow) name(key string) string { return stepName(f.s, key, f.steps[key]) }

func (f *stepFlow) leaving(from Source) []Way {
	return slices.DeleteFunc(Ways(from.Task, f.steps[from.Task]), func(way Way) bool { return way.From != from })
}

func (f *stepFlow) before(key string) map[string]bool {
	if f.reached[key] == nil {
		f.reached[key] = reach(key, func(key string) (earlier []string) {
			for _, way := range f.in[key] {
				earlier = append(earlier, way.From.Task)
			}
			return earlier
		})
	}
	return f.reached[key]
}

// check says why there can be no new arrow from an exit to a step.
func (f *stepFlow) check(from Source, to string) error {
	kind, taken, name := stepKind(f.steps[from.Task]), f.leaving(from), f.name(from.Task)
	switch {
	case !present(f.steps[from.Task]) || !present(f.steps[to]):
		return errors.New("an arrow joins two steps of one level")
	case from.Task == to:
		return errors.New("a step cannot follow itself; give it a loop or retries instead")
	case kind == plan.EndStep:
		return errors.New("nothing comes after an end")
	case stepKind(f.steps[to]) == plan.StartStep:
		return errors.New("nothing comes before a start")
	case from.Port == AbortPort && !canAbort(kind):
		return fmt.Errorf("%s does no work, so it has no abort arrow", name)
	case slices.ContainsFunc(taken, func(way Way) bool { return way.To == to }):
		return fmt.Errorf("%s already leads to %s", name, f.name(to))
	case f.before(from.Task)[to]:
		return fmt.Errorf("that would make a loop without bound: %s comes before %s. To repeat steps, put them in a subprocess with a loop", f.name(to), name)
	case len(taken) > 0 && from.Port == AbortPort:
		return fmt.Errorf("%s has an abort arrow already; drag its end, or delete it first", name)
	case len(taken) > 0 && !isGateway(kind):
		return fmt.Errorf("%s has a next step already. Put an AND gateway on its arrow to do both, or an XOR to choose", name)
	}
	return nil
}

func isGateway(kind plan.StepKind) bool { return kind == plan.AndStep || kind == plan.XorStep }

func canAbort(kind plan.StepKind) bool {
	return kind != plan.StartStep && kind != plan.EndStep && !isGateway(kind)
}
