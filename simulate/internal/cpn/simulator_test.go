package cpn

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTokenSetAgreesWithASortedList(t *testing.T) {
	var set tokenSet
	members, random := map[Token]bool{}, rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		token, member := Token(random.IntN(20_000)), random.IntN(3) > 0
		set.set(token, member)
		members[token] = member
	}
	var want []Token
	for token := range Token(20_000) {
		if members[token] {
			want = append(want, token)
		}
	}
	if got := slices.Collect(set.all()); !slices.Equal(got, want) || set.size != len(want) {
		t.Fatalf("%d members, size %d; want %d", len(got), set.size, len(want))
	}
	for n, token := range want {
		if got := set.nth(n); got != token {
			t.Fatalf("member %d is %d, want %d", n, got, token)
		}
	}
}

// evensThenCount moves the even tokens of place 0 to place 1. Once place 0 is empty, its second
// transition takes all of place 1 and puts their number in place 2.
func evensThenCount(initial ...Lot) (net *Net, asked *int) {
	asked = new(int)
	return &Net{Places: 4, Initial: append(initial, Lot{3, 0, 1}), Transitions: []Transition{
		{Consumes: []Place{0}, Gives: []Place{1}, Each: func(_ context.Context, _ Contents, token Token) (*Binding, error) {
			if *asked++; token%2 == 1 {
				return nil, nil
			}
			return &Binding{[]Lot{{0, token, 1}}, []Lot{{1, token, 1}}}, nil
		}},
		{Consumes: []Place{3}, TakesAll: []Place{1}, Inhibits: []Place{0}, Gives: []Place{2}, Rule: func(_ context.Context, m Contents) ([]*Binding, error) {
			if m.Size(3) == 0 {
				return nil, nil
			}
			return []*Binding{{slices.AppendSeq([]Lot{{3, 0, 1}}, m.Lots(1)), []Lot{{2, Token(m.Size(1)), 1}}}}, nil
		}},
	}}, asked
}

func enabled(t *testing.T, s *Simulator) [2]int {
	t.Helper()
	if err := s.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	return [2]int{s.Enabled(0), s.Enabled(1)}
}

func TestFiringAndUndoing(t *testing.T) {
	net, _ := evensThenCount(Lot{0, 4, 2})
	s := NewSimulator(net)
	steps := [][2]int{{1, 0}, {1, 0}, {0, 1}, {0, 0}} // two equal tokens are one binding
	for i, want := range steps {
		if got := enabled(t, s); got != want {
			t.Fatalf("after %d firings %v are enabled, want %v", i, got, want)
		}
		if !s.Dead() {
			s.Fire(s.Choose(1))
		}
	}
	if got := slices.Collect(s.Marking().Lots(2)); !slices.Equal(got, []Lot{{2, 2, 1}}) {
		t.Errorf("the count is %v", got)
	}
	for i := 2; i >= 0; i-- {
		s.Undo()
		if got := enabled(t, s); got != steps[i] {
			t.Fatalf("back at %d firings %v are enabled, want %v", i, got, steps[i])
		}
	}
}

func TestATokenThatCannotMoveInhibits(t *testing.T) {
	net, _ := evensThenCount(Lot{0, 1, 1}, Lot{0, 2, 1})
	s := NewSimulator(net)
	for enabled(t, s); !s.Dead(); enabled(t, s) {
		s.Fire(s.Choose(1))
	}
	if s.Fired(0) != 1 || s.Fired(1) != 0 {
		t.Errorf("fired %d and %d times, want 1 and 0", s.Fired(0), s.Fired(1))
	}
}

func TestARuleSeesEachTokenOnce(t *testing.T) {
	var lots []Lot
	for token := range Token(1000) {
		lots = append(lots, Lot{0, 2 * token, 1})
	}
	net, asked := evensThenCount(lots...)
	s := NewSimulator(net)
	for enabled(t, s); !s.Dead(); enabled(t, s) {
		s.Fire(s.Choose(7))
	}
	if *asked != 1000 || len(s.Trace()) != 1001 {
		t.Errorf("the rule was asked %d times for %d firings", *asked, len(s.Trace()))
	}
}
