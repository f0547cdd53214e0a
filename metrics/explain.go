package metrics

import (
	"fmt"
	"math"
	"slices"

	"millrace/internal/measure"
	"millrace/internal/words"
	"millrace/metrics/internal/count"
)

// Explain says how a figure came about, and what each store or task, by its id, adds to it. The measure is named by its
// key in a JSON report. id is a module, or a process for a count of tasks; "" means the whole design.
// For length and dependency it builds the graph again.
func (r *Report) Explain(key, id string) (text string, parts map[string]float64) {
	m, known := measure.Named(key)
	at, module := slices.Index(measure.Architecture, m), slices.IndexFunc(r.Modules, func(m Module) bool { return m.ID == id })
	switch {
	case !known:
		return "", nil
	case at < 0:
		return r.explainCount(m, id)
	case m.Key == "length" || m.Key == "dependency":
		return r.explainDepth(m, int32(module))
	case module >= 0:
		return r.explainModule(m, module), map[string]float64{id: r.Modules[module].Values()[at]}
	}
	parts = map[string]float64{}
	for _, module := range r.Modules {
		if value := module.Values()[at]; !math.IsNaN(value) {
			parts[module.ID] = value
		}
	}
	how := "sum over the stores and activities"
	if m.Ratio {
		how = "mean over the activities"
	}
	return fmt.Sprintf("%s. %s is the %s, of which there are %d.", m.Meaning, m.Format(r.Overall.Values()[at]), how, len(parts)), parts
}

func (r *Report) explainModule(m measure.Measure, module int) string {
	c, name := r.counts[module], r.Modules[module].Label
	switch {
	case m.Key == "size" && r.Modules[module].Store:
		return fmt.Sprintf("%s is 1 node, with %s.", name, words.Count(c.Size-1, "attribute"))
	case m.Key == "size":
		return fmt.Sprintf("%s has %s: %d attributes in its inputs and outputs, %d for conditions and functions, and %d for schemata, constants and working values.",
			name, words.Count(c.Size, "node"), c.Attributes, c.Functionality, c.Size-c.Attributes-c.Functionality)
	case m.Key == "complexity":
		return fmt.Sprintf("%s has %s of its own and shares %d with its neighbours, which count half: %s.", name, words.Count(c.Inside, "edge"), c.Crossing, m.Format(c.Complexity()))
	case m.Key == "coupling":
		return fmt.Sprintf("%s is tied to other modules by %s, one for each column that comes in or goes out.", name, words.Count(c.Coupling, "provider edge"))
	case r.Modules[module].Store:
		return "A store does no work, so it has no cohesion."
	case c.Functionality == 0:
		return name + " has no condition or function, so its cohesion is 0."
	}
	return fmt.Sprintf("The work of %s involves %d of its %d input and output attributes. With %d for its conditions and functions, that is %[2]d ÷ (%[4]d × %[3]d) = %[5]s.",
		name, c.Related, c.Attributes, c.Functionality, m.Format(c.Cohesion()))
}

func (r *Report) explainDepth(m measure.Measure, module int32) (string, map[string]float64) {
	g, find := r.graph(), count.MostDependent
	if m.Key == "length" {
		find = count.LongestPath
	}
	nodes := find(g, module)
	if len(nodes) < 2 {
		return "No value is handed to it, so its " + m.Key + " is 0.", nil
	}
	name := func(node int32) string { return g.Nodes[node].Label + " of " + g.Module(node).Label }
	text, counted := fmt.Sprintf("%s is handed down from %s.", name(nodes[0]), words.Count(len(nodes)-1, "attribute")), nodes[1:]
	parts := map[string]float64{g.Module(nodes[0]).ID: 0}
	if start := nodes[len(nodes)-1]; m.Key == "length" { // a step counts where it arrives
		text, counted = fmt.Sprintf("The longest path takes %s, from %s to %s.", words.Count(len(nodes)-1, "step"), name(start), name(nodes[0])), nodes[:len(nodes)-1]
		parts[g.Module(start).ID] = 0
	}
	for _, node := range counted {
		parts[g.Module(node).ID]++
	}
	return text, parts
}

func (r *Report) explainCount(m measure.Measure, id string) (string, map[string]float64) {
	parts, at, total := map[string]float64{}, slices.Index(measure.Counts, m), 0.0
	for i, process := range r.Processes {
		if id != "" && process.ID != id {
			continue
		}
		for _, task := range r.plan.Processes[i].Tasks {
			value := process.CA[task.ID]
			if at >= 0 {
				value = countTasks(task).Values()[at]
			}
			if total += value; value > 0 {
				parts[task.ID] = value
			}
		}
	}
	if len(parts) == 0 {
		return fmt.Sprintf("%s (%s): there is none.", m.Meaning, m.Key), nil
	}
	return fmt.Sprintf("%s (%s): %s in all, from %s.", m.Meaning, m.Key, m.Format(total), words.Count(len(parts), "task")), parts
}
