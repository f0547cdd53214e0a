package statespace

import "math"

// adjacency is a graph in which every node can be reached from node 0.
type adjacency struct {
	starts  []int
	targets []ID
}

// componentBytes is the most that adjacency and components need for a node.
const componentBytes = 32

func (g *adjacency) from(id ID) []ID { return g.targets[g.starts[id]:g.starts[id+1]] }

// components finds the strongly connected components, by Tarjan's method without recursion. It calls tick now and then.
func (g *adjacency) components(tick func() error, found func(members []ID, terminal bool)) error {
	const done = math.MaxInt32
	type frame struct {
		node      ID
		next, low int32
		leaks     bool // an arc from here or below leaves the component
	}
	position := make([]int32, len(g.starts)-1) // on the stack, from 1
	stack, path := []ID{0}, []frame{{low: 1}}
	position[0] = 1
	for steps := 1; len(path) > 0; steps++ {
		if steps%(1<<18) == 0 {
			if err := tick(); err != nil {
				return err
			}
		}
		f := &path[len(path)-1]
		if targets := g.from(f.node); int(f.next) < len(targets) {
			target := targets[f.next]
			f.next++
			switch at := position[target]; at {
			case 0:
				stack = append(stack, target)
				position[target] = int32(len(stack))
				path = append(path, frame{node: target, low: position[target]})
			case done:
				f.leaks = true
			default:
				f.low = min(f.low, at)
			}
			continue
		}
		if f.low == position[f.node] {
			members := stack[f.low-1:]
			found(members, !f.leaks)
			for _, member := range members {
				position[member] = done
			}
			stack, f.low, f.leaks = stack[:f.low-1], done, true
		}
		if path = path[:len(path)-1]; len(path) > 0 {
			parent := &path[len(path)-1]
			parent.low, parent.leaks = min(parent.low, f.low), parent.leaks || f.leaks
		}
	}
	return nil
}
