package ldl

// Term is a Var, a Constant or a *Compound. Terms can be compared with ==.
type Term interface{ isTerm() }

// Var is a position in its rule's Vars.
type Var int32

// ConstantKind says how a constant is spelled.
type ConstantKind uint8

// The kinds of constant.
const (
	Keyword ConstantKind = iota // null, true or false
	Number
	Text
	Date
	Timestamp
	Symbol // the name of an aggregate or a window function
)

// Constant is a value, without its quotes.
type Constant struct {
	Kind ConstantKind
	Text string
}

// The keywords.
var (
	Null  = Constant{Keyword, "null"}
	True  = Constant{Keyword, "true"}
	False = Constant{Keyword, "false"}
)

// Form says what a Compound is.
type Form uint8

// The forms.
const (
	Function Form = iota // Name applied to Args; an operator is written between two
	Bag                  // <X>, in a head: the values of its one argument over a group
	List                 // [A, B]
	Ordered              // a sort key: its one argument, then Name, such as "desc"
)

// Compound is a term made of others.
type Compound struct {
	Form Form
	Name string
	Args []Term
}

func (Var) isTerm()       {}
func (Constant) isTerm()  {}
func (*Compound) isTerm() {}

// Call applies a function or an operator.
func Call(name string, args ...Term) Term { return &Compound{Function, name, args} }

// BagOf collects a term over a group.
func BagOf(term Term) Term { return &Compound{Form: Bag, Args: []Term{term}} }

// ListOf returns a list.
func ListOf(items ...Term) Term { return &Compound{Form: List, Args: items} }

// IsBag reports whether a term is a bag.
func IsBag(term Term) bool {
	compound, ok := term.(*Compound)
	return ok && compound.Form == Bag
}

// EachVar calls f for every occurrence of a variable in the terms.
func EachVar(f func(Var), terms ...Term) {
	for _, term := range terms {
		switch term := term.(type) {
		case Var:
			f(term)
		case *Compound:
			EachVar(f, term.Args...)
		}
	}
}

// RenameTerms returns the terms with each variable replaced. A nil term stays nil.
func RenameTerms(terms []Term, rename func(Var) Var) []Term {
	renamed := make([]Term, len(terms))
	for i, term := range terms {
		switch term := term.(type) {
		case Var:
			renamed[i] = rename(term)
		case *Compound:
			renamed[i] = &Compound{term.Form, term.Name, RenameTerms(term.Args, rename)}
		default:
			renamed[i] = term
		}
	}
	return renamed
}
