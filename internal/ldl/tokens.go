package ldl

import "strings"

// Class says how to colour a token.
type Class uint8

// The classes.
const (
	Punctuation Class = iota
	Comment
	RuleLabel
	Predicate
	Variable
	Literal
	Operator // also a function or a built-in
	Faulty   // what is said of a problem
)

// Token is a piece of a printed program. A line may break after one that ends in a space.
type Token struct {
	Text  string
	Class Class
}

// speller turns the parts of one rule into tokens.
type speller struct {
	names  map[Var]string
	tokens []Token
}

func (s *speller) put(text string, class Class) { s.tokens = append(s.tokens, Token{text, class}) }

func (s *speller) goals(goals []Goal) {
	for i, goal := range goals {
		if i > 0 {
			s.put(", ", Punctuation)
		}
		s.goal(goal)
	}
}

func (s *speller) goal(goal Goal) {
	switch goal := goal.(type) {
	case *Atom:
		if goal.Effect != Reads {
			s.put(string(goal.Effect), Operator)
		}
		s.put(spellSchema(goal.Schema), Predicate)
		s.enclose("(", goal.Args, ")")
	case *Compare:
		s.operand(goal.Left, comparing+1)
		s.put(" "+string(goal.Op)+" ", Operator)
		s.operand(goal.Right, comparing+1)
	case *Builtin:
		s.put(goal.Name, Operator)
		s.enclose("(", append(goal.Args[:len(goal.Args):len(goal.Args)], goal.Results...), ")")
	case *Not:
		s.put("~", Operator)
		if len(goal.Goals) == 1 {
			if _, bare := goal.Goals[0].(*Compare); !bare {
				s.goal(goal.Goals[0])
				return
			}
		}
		s.put("(", Punctuation)
		s.goals(goal.Goals)
		s.put(")", Punctuation)
	case *Either:
		s.put("(", Punctuation)
		for i, branch := range goal.Branches {
			if i > 0 {
				s.put(" ; ", Operator)
			}
			s.goals(branch)
		}
		s.put(")", Punctuation)
	}
}

func (s *speller) enclose(open string, terms []Term, end string) {
	s.put(open, Punctuation)
	for i, term := range terms {
		if i > 0 {
			s.put(", ", Punctuation)
		}
		s.term(term)
	}
	s.put(end, Punctuation)
}

// How tightly operators bind.
const (
	comparing = iota + 1
	joining
	adding
	multiplying
	tightest
)

// IsInfix reports whether the term is an operator written between its two arguments.
func (c *Compound) IsInfix() bool { return precedence(c) < tightest }

func precedence(term Term) int {
	call, ok := term.(*Compound)
	if !ok || call.Form != Function || len(call.Args) != 2 {
		return tightest
	}
	switch call.Name {
	case "*", "/":
		return multiplying
	case "+", "-":
		return adding
	case "||":
		return joining
	}
	if strings.Trim(call.Name, "<>=~") == "" {
		return comparing
	}
	return tightest
}

func (s *speller) operand(term Term, atLeast int) {
	if precedence(term) < atLeast {
		s.enclose("(", []Term{term}, ")")
	} else {
		s.term(term)
	}
}

func (s *speller) term(term Term) {
	switch term := term.(type) {
	case Var:
		s.put(s.names[term], Variable)
	case Constant:
		s.put(term.String(), Literal)
	case *Compound:
		s.compound(term)
	}
}

func (s *speller) compound(c *Compound) {
	switch level := precedence(c); {
	case c.Form == Bag:
		s.put("<", Punctuation)
		s.operand(c.Args[0], comparing+1)
		s.put(">", Punctuation)
	case c.Form == List:
		s.enclose("[", c.Args, "]")
	case c.Form == Ordered:
		s.term(c.Args[0])
		s.put(" "+c.Name, Operator)
	case level < tightest:
		s.operand(c.Args[0], max(level, comparing+1))
		s.put(" "+c.Name+" ", Operator)
		s.operand(c.Args[1], level+1)
	default:
		s.put(c.Name, Operator)
		s.enclose("(", c.Args, ")")
	}
}
