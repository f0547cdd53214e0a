package archgraph

// Links lists, for each node, the nodes that it leads to.
type Links struct{ start, to []int32 }

// NewLinks indexes the pairs that each reports. It calls each twice.
func NewLinks(nodes int, each func(add func(from, to int32))) Links {
	start := make([]int32, nodes+2)
	each(func(from, _ int32) { start[from+2]++ })
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	targets := make([]int32, start[nodes+1])
	each(func(from, to int32) {
		targets[start[from+1]] = to
		start[from+1]++
	})
	return Links{start[:nodes+1], targets}
}

// Of returns the nodes that one leads to.
func (l Links) Of(node int32) []int32 { return l.to[l.start[node]:l.start[node+1]] }

// Reversed returns the links turned round.
func (l Links) Reversed() Links {
	return NewLinks(len(l.start)-1, func(add func(from, to int32)) {
		for from := range int32(len(l.start) - 1) {
			for _, to := range l.Of(from) {
				add(to, from)
			}
		}
	})
}

// Reach marks the given nodes and all that they lead to.
func (l Links) Reach(from ...int32) []bool {
	reached, stack := make([]bool, len(l.start)-1), append([]int32(nil), from...)
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !reached[node] {
			reached[node] = true
			stack = append(stack, l.Of(node)...)
		}
	}
	return reached
}

// Flow links each node to those that its value goes into: along providers, through functions and bags,
// and into the conditions that test it, which lead nowhere.
func (g *Graph) Flow() Links {
	return NewLinks(len(g.Nodes), func(add func(from, to int32)) {
		for _, e := range g.Edges {
			from, to := &g.Nodes[e.From], &g.Nodes[e.To]
			switch {
			case e.Kind == Alias:
				for first, end := g.Attributes(e.From); first < end; first++ {
					add(first, first-e.From+e.To)
				}
			case e.Kind == PartOf && (from.Kind != Function || to.Kind != Attribute):
			case e.Kind == PartOf && !to.Returns, from.Kind == Condition && !from.Collects:
				add(e.To, e.From)
			default:
				add(e.From, e.To)
			}
		}
	})
}
