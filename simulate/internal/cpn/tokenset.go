package cpn

import (
	"iter"
	"math/bits"
	"slices"
)

const wordsPerBlock = 64

// tokenSet is an ordered set that finds its n-th member quickly. Its order does not depend on its
// history, which is why a seed makes the same choice again after a step back.
type tokenSet struct {
	words  []uint64
	blocks []int32 // the members in each run of wordsPerBlock words
	size   int
}

func (s *tokenSet) has(token Token) bool {
	word := int(token / 64)
	return word < len(s.words) && s.words[word]&(1<<(token%64)) != 0
}

func (s *tokenSet) set(token Token, member bool) {
	if s.has(token) == member {
		return
	}
	word, change := int(token/64), -1
	if member {
		change = 1
		s.words, s.blocks = Reach(s.words, word), Reach(s.blocks, word/wordsPerBlock)
	}
	s.words[word] ^= 1 << (token % 64)
	s.blocks[word/wordsPerBlock] += int32(change)
	s.size += change
}

func (s *tokenSet) nth(n int) Token {
	block := 0
	for ; n >= int(s.blocks[block]); block++ {
		n -= int(s.blocks[block])
	}
	word := block * wordsPerBlock
	for ; n >= bits.OnesCount64(s.words[word]); word++ {
		n -= bits.OnesCount64(s.words[word])
	}
	rest := s.words[word]
	for range n {
		rest &= rest - 1
	}
	return Token(word*64 + bits.TrailingZeros64(rest))
}

func (s *tokenSet) all() iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for word, rest := range s.words {
			for ; rest != 0; rest &= rest - 1 {
				if !yield(Token(word*64 + bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}

// Push is append for lists of millions: it doubles their room, where append adds a quarter and so copies them five times over.
func Push[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		items = slices.Grow(items, len(items))
	}
	return append(items, item)
}

// Reach lengthens items with zeros until it has position i.
func Reach[T any](items []T, i int) []T {
	if i < len(items) {
		return items
	}
	if i >= cap(items) {
		items = slices.Grow(items, max(len(items), i+1-len(items)))
	}
	return append(items, make([]T, i+1-len(items))...)
}
