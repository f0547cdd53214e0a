package archgraph

// Around returns levels for a graph that is too large to show whole. From one module outwards, modules are at the
// attribute level until they have so many nodes; up to closed of their neighbours are closed, and the rest omitted.
func (g *Graph) Around(module int32, nodes, closed int) []Level {
	g = g.Whole()
	levels, sizes := g.AllAt(Omitted), make([]int, len(g.Program.Modules))
	for i := range g.Nodes {
		sizes[g.Nodes[i].Module]++
	}
	neighbours := NewLinks(len(levels), func(add func(from, to int32)) {
		for _, e := range g.Edges {
			if from, to := g.Nodes[e.From].Module, g.Nodes[e.To].Module; from != to {
				add(from, to)
				add(to, from)
			}
		}
	})
	queue := []int32{module}
	for levels[module] = ActivityLevel; len(queue) > 0 && (queue[0] == module || sizes[queue[0]] <= nodes); queue = queue[1:] {
		levels[queue[0]], nodes = AttributeLevel, nodes-sizes[queue[0]]
		for _, next := range neighbours.Of(queue[0]) {
			if levels[next] == Omitted {
				levels[next], queue = ActivityLevel, append(queue, next)
			}
		}
	}
	for _, beyond := range queue[min(closed, len(queue)):] {
		levels[beyond] = Omitted
	}
	return levels
}

// Kept carries marks on the nodes of the whole graph over to this one. A rule is marked with any of its providers.
func (g *Graph) Kept(marks []bool) []bool {
	kept := make([]bool, len(g.Nodes))
	mark := func(node int32) {
		if keeper := g.Keeper(node); keeper != None {
			kept[keeper] = true
		}
	}
	whole := g.Whole()
	rules := make([]int32, len(whole.Program.Rules))
	for _, e := range whole.Edges {
		if e.Tags&Head != 0 {
			rules[e.Rule] = e.From
		} else if e.Kind != PartOf && marks[e.From] && marks[e.To] && rules[e.Rule] > 0 {
			mark(rules[e.Rule])
		}
	}
	for node, marked := range marks {
		if marked {
			mark(int32(node))
		}
	}
	return kept
}
