package exprtest_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"millrace/internal/expr"
	"millrace/internal/expr/exprtest"
)

var patternCount = flag.Int("patterns", 300, "how many random patterns to try")

func TestPostgresRefusesOnlyUnsurePatterns(t *testing.T) {
	s := newServer(t)
	for call, refused := range map[string]bool{
		`p1 ~ 'a|ab'`: false,
		`p1 ~* '^\pL{2,300}\b|(?m)^B$|[^\x00-\x{10FFFF}]'`:   false,
		`regexp_extract(p1, 'ab|a')`:                         false,
		`regexp_extract(p1, 'a.*?b')`:                        false,
		`regexp_extract(p1, '(.*?)-(.*)', 2)`:                false,
		`regexp_extract(p1, '^(\w+)\s*(.*)$', 2)`:            false,
		`regexp_replace(p1, '^\s+|\s+$', '', 'g')`:           false,
		`regexp_replace(p1, '(a|b)(-)?(\w*)', '\3&\1', 'g')`: false,
		`regexp_replace(p1, '(.*)', '<\1>', 'g')`:            false,
		`regexp_extract(p1, 'ab|a|abb')`:                     true,
		`regexp_extract(p1, '(?:(a)|b)+', 1)`:                true,
		`regexp_replace(p1, 'a?b?', '-', 'g')`:               true,
	} {
		if got := s.try([]exprtest.Trial{exprtest.Call(t, expr.Postgres, call)}) != nil; got != refused {
			t.Errorf("%s: refused is %v", call, got)
		}
	}
}

func TestRandomPatternsAgreeWithPostgres(t *testing.T) {
	s, random := newServer(t), rand.New(rand.NewPCG(1, 2))
	var trials []exprtest.Trial
	for range *patternCount {
		pattern := randomPattern(random, 2)
		calls := []string{"p1 ~ 'P'", "regexp_extract(p1, 'P')", `regexp_replace(p1, 'P', '<\0>', 'g')`}
		for _, group := range []string{"1", "2"}[:min(2, strings.Count(pattern, "("))] {
			calls = append(calls, "regexp_extract(p1, 'P', "+group+")")
		}
		for _, call := range calls {
			trials = append(trials, exprtest.Call(t, expr.Postgres, strings.Replace(call, "P", pattern, 1)))
		}
	}
	if refused := s.try(trials); len(refused) > len(trials)/2 {
		t.Errorf("%d of %d calls were refused", len(refused), len(trials))
	}
}

func randomPattern(random *rand.Rand, depth int) (pattern string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1 + random.IntN(3) {
		repeat := pick("", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{1,2}?")
		switch n := random.IntN(12); {
		case n == 0:
			pattern += pick("^", "$", `\b`, `\B`)
		case n < 4 && depth > 0:
			pattern += "(" + randomPattern(random, depth-1) + ")" + pick("", "", repeat)
		case n == 4 && depth > 0:
			pattern += "(" + randomPattern(random, depth-1) + "|" + randomPattern(random, depth-1) + ")" + pick("", repeat)
		default:
			pattern += pick("a", "b", "-", ".", `\w`, "[^a]") + repeat
		}
	}
	return pattern
}
