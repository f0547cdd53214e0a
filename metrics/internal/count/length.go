package count

import (
	"slices"

	"millrace/internal/archgraph"
	"millrace/internal/ldl"
)

// depths holds, for each node, the longest provider path to it and the number of nodes that it depends on.
type depths struct {
	providers          archgraph.Links
	length, dependency []int32
}

func depthsOf(g *archgraph.Graph) depths {
	consumers := acyclicProviders(g)
	providers := consumers.Reversed()
	length, dependency := make([]int32, len(g.Nodes)), make([]int32, len(g.Nodes))
	ancestors := ancestry{providers: providers, seenBy: make([]int32, len(g.Nodes))}
	for _, node := range providersFirst(consumers, providers, len(g.Nodes)) {
		from := providers.Of(node)
		for _, provider := range from {
			length[node] = max(length[node], length[provider]+1)
		}
		if slices.ContainsFunc(from, func(provider int32) bool { return provider != from[0] }) {
			dependency[node] = ancestors.count(node)
		} else if len(from) > 0 {
			dependency[node] = dependency[from[0]] + 1
		}
	}
	return depths{providers, length, dependency}
}

// eachEnd visits the nodes at which a module is measured: its outputs or, if it has none, all its nodes.
func eachEnd(g *archgraph.Graph, visit func(node, module int32)) {
	hasOutput := make([]bool, len(g.Program.Modules))
	for _, node := range g.Nodes {
		hasOutput[node.Module] = hasOutput[node.Module] || node.Role == ldl.Output
	}
	for i, node := range g.Nodes {
		if node.Role == ldl.Output || !hasOutput[node.Module] {
			visit(int32(i), node.Module)
		}
	}
}

func measureLengths(g *archgraph.Graph, modules []Module) {
	d := depthsOf(g)
	eachEnd(g, func(node, module int32) {
		m := &modules[module]
		m.Length, m.Dependency = max(m.Length, int(d.length[node])), max(m.Dependency, int(d.dependency[node]))
	})
}

// deepest finds the end of a module, or of any for archgraph.None, at which depth is greatest.
func deepest(g *archgraph.Graph, of int32, depth []int32) int32 {
	best := int32(archgraph.None)
	eachEnd(g, func(node, module int32) {
		if (of == archgraph.None || of == module) && (best == archgraph.None || depth[node] > depth[best]) {
			best = node
		}
	})
	return best
}

// LongestPath lists the nodes of the path that gives a module, or the graph for archgraph.None, its length. Its end is first.
func LongestPath(g *archgraph.Graph, module int32) (path []int32) {
	d := depthsOf(g)
	for node := deepest(g, module, d.length); node != archgraph.None; {
		if path = append(path, node); d.length[node] == 0 {
			break
		}
		node = slices.MaxFunc(d.providers.Of(node), func(a, b int32) int { return int(d.length[a] - d.length[b]) })
	}
	return path
}

// MostDependent lists the node that gives a module, or the graph for archgraph.None, its dependency, and then those upstream of it.
func MostDependent(g *archgraph.Graph, module int32) []int32 {
	d := depthsOf(g)
	end := deepest(g, module, d.dependency)
	if end == archgraph.None {
		return nil
	}
	nodes := []int32{end}
	for node, reached := range d.providers.Reach(end) {
		if reached && int32(node) != end {
			nodes = append(nodes, int32(node))
		}
	}
	return nodes
}

// acyclicProviders links providers to their consumers, except a store to a module with which it is on a cycle.
func acyclicProviders(g *archgraph.Graph) archgraph.Links {
	eachProvider := func(f func(e archgraph.Edge, from, to int32)) {
		for _, e := range g.Edges {
			if e.Kind == archgraph.Provider {
				f(e, g.Nodes[e.From].Module, g.Nodes[e.To].Module)
			}
		}
	}
	cycle := components(len(g.Program.Modules), archgraph.NewLinks(len(g.Program.Modules), func(add func(from, to int32)) {
		eachProvider(func(_ archgraph.Edge, from, to int32) { add(from, to) })
	}))
	return archgraph.NewLinks(len(g.Nodes), func(add func(from, to int32)) {
		eachProvider(func(e archgraph.Edge, from, to int32) {
			if g.Nodes[e.From].Role != ldl.Stored || cycle[from] != cycle[to] {
				add(e.From, e.To)
			}
		})
	})
}

// components gives the same positive number to nodes that can reach each other.
func components(nodes int, links archgraph.Links) []int32 {
	var finished []int32
	var visit func(node int32, links archgraph.Links, marks []int32, mark int32)
	visit = func(node int32, links archgraph.Links, marks []int32, mark int32) {
		if marks[node] == 0 {
			marks[node] = mark
			for _, next := range links.Of(node) {
				visit(next, links, marks, mark)
			}
			finished = append(finished, node)
		}
	}
	seen, component, back := make([]int32, nodes), make([]int32, nodes), links.Reversed()
	for node := range int32(nodes) {
		visit(node, links, seen, 1)
	}
	for _, node := range slices.Backward(finished) {
		visit(node, back, component, node+1)
	}
	return component
}

// providersFirst orders the nodes. Those on a cycle, which only a recursive program has, are left out.
func providersFirst(consumers, providers archgraph.Links, nodes int) []int32 {
	order, waiting := make([]int32, 0, nodes), make([]int32, nodes)
	for node := range int32(nodes) {
		if waiting[node] = int32(len(providers.Of(node))); waiting[node] == 0 {
			order = append(order, node)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, next := range consumers.Of(order[i]) {
			if waiting[next]--; waiting[next] == 0 {
				order = append(order, next)
			}
		}
	}
	return order
}

// ancestry counts the nodes upstream of one, visiting each once however many paths lead to it.
type ancestry struct {
	providers archgraph.Links
	seenBy    []int32 // the node last asked about, plus one
	stack     []int32
}

func (a *ancestry) count(node int32) (n int32) {
	for a.stack = append(a.stack[:0], node); len(a.stack) > 0; {
		last := a.stack[len(a.stack)-1]
		a.stack = a.stack[:len(a.stack)-1]
		for _, provider := range a.providers.Of(last) {
			if a.seenBy[provider] != node+1 {
				a.seenBy[provider], a.stack = node+1, append(a.stack, provider)
				n++
			}
		}
	}
	return n
}
