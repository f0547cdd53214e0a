package expr

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"
)

// RE2 takes the match that the pattern names first, and PostgreSQL the longest or the shortest. This file proves when they are the same.

// matchHabits is what holds of a pattern's matches in every text.
type matchHabits struct {
	longest, shortest bool // RE2's match is always the longest, or the shortest, from its start
	unambiguous       bool // no text matches in two ways
	emptyLater        bool // a match after the start of the text may be empty
	filled            bool // a match may hold characters
}

// matchState is RE2's matcher between two characters.
type matchState struct {
	threads []uint32 // in order of preference
	kept    int      // the rest have lost to a match, so only PostgreSQL follows them
	before  rune     // stands for the kind of the last character
	started bool
}

// mostMatchSteps bounds the search. Beyond it nothing is sure.
const mostMatchSteps = 500_000

// matchHabitsOf visits every state that the matcher can reach.
func matchHabitsOf(program *syntax.Prog) matchHabits {
	habits := matchHabits{longest: true, shortest: true, unambiguous: true}
	var queue []matchState
	for _, before := range []rune{-1, '\n', ' ', 'a'} {
		queue = append(queue, matchState{threads: []uint32{uint32(program.Start)}, kept: 1, before: before})
	}
	seen, alphabet := map[string]bool{}, alphabetOf(program)
	for ; len(queue) > 0; queue = queue[1:] {
		if len(seen)*len(alphabet) > mostMatchSteps {
			return matchHabits{}
		}
		for _, next := range alphabet {
			after := habits.step(program, queue[0], next)
			if len(after.threads) == 0 {
				continue
			}
			if key := fmt.Sprint(after); !seen[key] {
				seen[key], queue = true, append(queue, after)
			}
		}
	}
	return habits
}

// alphabetOf gives one of each sort of character that the pattern tells apart, and -1 for the end of the text.
func alphabetOf(program *syntax.Prog) []rune {
	candidates := []rune{0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	for _, inst := range program.Inst {
		for _, r := range inst.Rune {
			candidates = append(candidates, r, r+1)
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				candidates = append(candidates, other, other+1)
			}
		}
	}
	slices.Sort(candidates)
	alphabet, sorts := []rune{-1}, map[string]bool{}
	for _, r := range slices.Compact(candidates) {
		sort := []byte{byte(kindOfCharacter(r))}
		for _, inst := range program.Inst {
			if len(inst.Rune) > 0 && inst.MatchRune(r) {
				sort = append(sort, 1)
			} else {
				sort = append(sort, 0)
			}
		}
		if r <= unicode.MaxRune && !sorts[string(sort)] {
			sorts[string(sort)], alphabet = true, append(alphabet, r)
		}
	}
	return alphabet
}

func kindOfCharacter(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

// step reads one character, and notes what the matches just before it show.
func (h *matchHabits) step(program *syntax.Prog, from matchState, next rune) matchState {
	to := matchState{before: kindOfCharacter(next), started: true}
	visited, lost := map[uint32]bool{}, false
	var follow func(at uint32)
	follow = func(at uint32) {
		inst := &program.Inst[at]
		if visited[at] {
			h.unambiguous = false
			return
		}
		visited[at] = true
		switch inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			follow(inst.Out)
			follow(inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			follow(inst.Out)
		case syntax.InstEmptyWidth:
			if inst.MatchEmptyWidth(from.before, next) {
				follow(inst.Out)
			}
		case syntax.InstMatch:
			h.longest, h.shortest = h.longest && !lost, h.shortest && (lost || to.kept == 0)
			h.filled, h.emptyLater = h.filled || from.started, h.emptyLater || !from.started && from.before >= 0
			lost = true
		default:
			if next >= 0 && len(inst.Rune) > 0 && inst.MatchRune(next) {
				if to.threads = append(to.threads, inst.Out); !lost {
					to.kept++
				}
			}
		}
	}
	for i, at := range from.threads {
		lost = lost || i == from.kept
		follow(at)
	}
	return to
}

func hasPart(re *syntax.Regexp, holds func(*syntax.Regexp) bool) bool {
	return holds(re) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return hasPart(sub, holds) })
}

func isRepeat(re *syntax.Regexp) bool {
	return re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat
}

func isLazy(re *syntax.Regexp) bool { return isRepeat(re) && re.Flags&syntax.NonGreedy != 0 }

func isOneCharacter(re *syntax.Regexp) bool {
	return re.Op == syntax.OpCharClass || re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL || re.Op == syntax.OpLiteral && len(re.Rune) == 1
}

func ungrouped(re *syntax.Regexp) *syntax.Regexp {
	for re.Op == syntax.OpCapture {
		re = re.Sub[0]
	}
	return re
}

// isChain reports whether a pattern is a row of single characters, some repeated, and none of the groups mixes lazy
// and greedy repeats. Both engines then give each repeat, from the left, as much or as little as it can have.
func isChain(re *syntax.Regexp, groups []int) bool {
	isGreedy := func(part *syntax.Regexp) bool { return isRepeat(part) && !isLazy(part) }
	return !hasPart(re, func(part *syntax.Regexp) bool {
		return part.Op == syntax.OpAlternate || isRepeat(part) && !isOneCharacter(part.Sub[0]) ||
			isGroup(part, groups) && hasPart(part, isLazy) && hasPart(part, isGreedy)
	})
}

func isGroup(re *syntax.Regexp, groups []int) bool {
	return re.Op == syntax.OpCapture && slices.Contains(groups, re.Cap)
}

// repeatsGroup reports whether one of the groups may match more than once. The engines then keep different rounds.
func repeatsGroup(re *syntax.Regexp, groups []int) bool {
	return hasPart(re, func(part *syntax.Regexp) bool {
		return isRepeat(part) && part.Op != syntax.OpQuest && hasPart(part, func(inner *syntax.Regexp) bool { return isGroup(inner, groups) })
	})
}
