package statespace

import (
	"errors"
	"math"

	"millrace/simulate/internal/cpn"
)

const (
	fanBits = 3
	fan     = 1 << fanBits
)

// bag is a multiset of tokens: the root of a trie whose equal nodes are one node. So equal multisets are the same
// bag, and moving one token among a million makes only a few nodes. The empty bag is 0.
type bag int32

// branch holds counts at height 0, and bags of the next lower height above it. A root is as low as it can be.
type branch struct {
	height int32
	slots  [fan]int32
}

type bagNode struct {
	branch
	most int32 // of one colour
	size int
}

type bags struct {
	nodes []bagNode
	known map[branch]bag
}

// shift is a change in the count of a token.
type shift struct {
	token cpn.Token
	by    int64
}

var errAbsent = errors.New("a binding takes tokens that are not there")

func newBags() bags { return bags{nodes: make([]bagNode, 1), known: map[branch]bag{}} }

func (b *bags) intern(br branch) bag {
	if br.slots == [fan]int32{} {
		return 0
	}
	found, ok := b.known[br]
	if ok {
		return found
	}
	node := bagNode{branch: br}
	for _, slot := range br.slots {
		if br.height == 0 {
			node.size, node.most = node.size+int(slot), max(node.most, slot)
		} else {
			node.size, node.most = node.size+b.nodes[slot].size, max(node.most, b.nodes[slot].most)
		}
	}
	found = bag(len(b.nodes))
	b.nodes, b.known[br] = append(b.nodes, node), found
	return found
}

// shifted applies shifts, which are in ascending order of token and not empty.
func (b *bags) shifted(root bag, shifts []shift) (bag, error) {
	height := b.nodes[root].height
	for int64(shifts[len(shifts)-1].token)>>(fanBits*(height+1)) > 0 {
		height++
		root = b.intern(branch{height, [fan]int32{int32(root)}})
	}
	root, err := b.rewrite(root, height, shifts)
	for n := &b.nodes[root]; n.height > 0 && n.slots == [fan]int32{n.slots[0]}; n = &b.nodes[root] {
		root = bag(n.slots[0])
	}
	return root, err
}

func (b *bags) rewrite(node bag, height int32, shifts []shift) (bag, error) {
	br := branch{height, b.nodes[node].slots}
	slotOf := func(s shift) cpn.Token { return s.token >> (fanBits * height) % fan }
	for len(shifts) > 0 {
		slot, n := slotOf(shifts[0]), 1
		for n < len(shifts) && slotOf(shifts[n]) == slot {
			n++
		}
		switch count := int64(br.slots[slot]) + shifts[0].by; {
		case height > 0:
			child, err := b.rewrite(bag(br.slots[slot]), height-1, shifts[:n])
			if err != nil {
				return 0, err
			}
			br.slots[slot] = int32(child)
		case count < 0:
			return 0, errAbsent
		case count > math.MaxInt32:
			return 0, ErrOverflow
		default:
			br.slots[slot] = int32(count)
		}
		shifts = shifts[n:]
	}
	return b.intern(br), nil
}

// each visits the tokens in ascending order until visit returns false. The prefix of a root is 0.
func (b *bags) each(node bag, prefix cpn.Token, visit func(cpn.Token, int32) bool) bool {
	br := b.nodes[node].branch
	for i, slot := range br.slots {
		token := prefix<<fanBits | cpn.Token(i)
		switch {
		case slot == 0:
		case br.height == 0:
			if !visit(token, slot) {
				return false
			}
		case !b.each(bag(slot), token, visit):
			return false
		}
	}
	return true
}
