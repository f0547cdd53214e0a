package engine

import (
	"crypto/sha256"
	"encoding/binary"
)

// digestOf is a number by which to find an event's rows. Two events may share one.
func digestOf(key string) int64 {
	sum := sha256.Sum256([]byte(key))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// sieve is a Bloom filter of 16 MiB over digests. As it fills, more new events are looked for in the table in vain.
type sieve []uint64

func newSieve() sieve { return make(sieve, 1<<21) }

func (s sieve) bits(digest int64) (word *uint64, bits uint64) {
	n := uint64(digest)
	return &s[n>>32%uint64(len(s))], 1<<(n&63) | 1<<(n>>6&63) | 1<<(n>>12&63) | 1<<(n>>18&63) | 1<<(n>>24&63)
}

func (s sieve) add(digest int64) {
	word, bits := s.bits(digest)
	*word |= bits
}

func (s sieve) mayHave(digest int64) bool {
	word, bits := s.bits(digest)
	return *word&bits == bits
}
