package ldl

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var comparisons = []Op{Equal, Unequal, Less, AtMost, Greater, AtLeast, Same, Differs}

// infixLevel returns how tightly a lexeme binds as an operator, or 0.
func infixLevel(l lexeme) int {
	switch {
	case l.is("*") || l.is("/") || l.is("mod"):
		return multiplying
	case l.is("+") || l.is("-"):
		return adding
	case l.is("||"):
		return joining
	case l.kind == sign && slices.Contains(comparisons, Op(l.text)):
		return comparing
	}
	return 0
}

// isOperand reports whether what ends before a lexeme is a term, by what follows it.
func (p *parser) isOperand(next int) bool {
	l := p.lexeme(next)
	return infixLevel(l) > 0 || l.is(string(Among))
}

func (p *parser) isAtom(at int) bool {
	next := p.afterCall(at)
	if next == 0 { // perhaps with a bracket that is never closed
		return p.lexeme(at).isName() && (p.lexeme(at+1).is("(") || p.lexeme(at+1).is(joint))
	}
	return !p.isOperand(next)
}

func (p *parser) body() []Goal {
	either := &Either{}
	for more := true; more; more = p.accept(";") {
		goals := p.goal()
		for p.accept(",") {
			goals = append(goals, p.goal()...)
		}
		either.Branches = append(either.Branches, goals)
	}
	if len(either.Branches) == 1 {
		return either.Branches[0]
	}
	return []Goal{either}
}

// goal reads one goal, or several in brackets.
func (p *parser) goal() []Goal {
	defer func(depth int) { p.depth = depth }(p.nest())
	first := p.peek()
	switch end, closed := p.closer[p.at]; {
	case p.startsStatement(p.at):
		p.fail("a predicate or a condition")
	case first.is("~"), first.is("not") && (p.lexeme(p.at+1).isName() || p.isAtom(p.at)):
		p.at++
		return []Goal{&Not{p.goal()}}
	case first.is("(") && (!closed || !p.isOperand(end+1)):
		p.at++
		goals := p.body()
		p.expect(")", "a comma or )")
		return goals
	case (first.is("+") || first.is("-")) && p.isAtom(p.at+1):
		return []Goal{p.atom(Effect(p.take().text), false)}
	case p.isAtom(p.at) && first.kind == word && p.lexeme(p.at+1).is("(") && builtinForms[first.text] != "":
		return []Goal{p.builtin()}
	case p.isAtom(p.at):
		return []Goal{p.atom(Reads, false)}
	case first.kind == sign && !first.is("(") && !first.is("-") && !first.is("["):
		p.fail("a predicate or a condition")
	}
	left := p.term(joining)
	if !p.isOperand(p.at) {
		p.fail("a comparison such as = or <")
	}
	return []Goal{&Compare{Op: Op(p.take().text), Left: left, Right: p.term(joining)}}
}

func (p *parser) atom(effect Effect, isHead bool) *Atom {
	atom, name := &Atom{Effect: effect}, p.predicate()
	p.expect("(", "( and the arguments of "+name.String())
	p.each(")", func() {
		if isHead && p.accept("<") {
			atom.Args = append(atom.Args, BagOf(p.term(joining)))
			p.expect(">", "the > that closes the bag")
		} else {
			atom.Args = append(atom.Args, p.term(comparing))
		}
	})
	p.written[atom] = name
	return atom
}

var builtinForms = map[string]string{
	Aggregate: "aggr(function, Bag, Result)", Over: "over(function, [arguments], [group], [order], Result)",
	Unnest: "unnest(Text, Separator, Piece)", Position: "position(N)", Fault: "fault(Line, Raw, Error)",
	SQL: "sql('SELECT ...', ['table', Bags...], Results...)",
}

func (p *parser) builtin() *Builtin {
	name := p.take()
	var args []Term
	p.at++
	p.each(")", func() {
		if args == nil && (name.text == Aggregate || name.text == Over) && (p.peek().kind == word || p.peek().kind == quotedText) {
			args = []Term{Constant{Symbol, strings.ToLower(p.take().text)}}
		} else {
			args = append(args, p.term(comparing))
		}
	})
	isList := func(term Term) bool { list, ok := term.(*Compound); return ok && list.Form == List }
	inputs, fits := len(args)-1, false
	switch n := len(args); name.text {
	case Aggregate:
		fits = n >= 3 && isConstant(args[0], Symbol)
	case Over:
		fits = n == 5 && isConstant(args[0], Symbol) && isList(args[1]) && isList(args[2]) && isList(args[3])
	case Unnest:
		fits = n == 3
	case Position:
		fits = n == 1
	case Fault:
		inputs, fits = 0, n == 3
	case SQL:
		for inputs = 1; inputs < n && isList(args[inputs]) && len(args[inputs].(*Compound).Args) > 0; {
			inputs++
		}
		fits = n > inputs && isConstant(args[0], Text)
	}
	if !fits {
		p.abandon(name.Place, name.text+" is written "+builtinForms[name.text])
	}
	return &Builtin{name.text, slices.Clip(args[:inputs]), args[inputs:]}
}

func isConstant(term Term, kind ConstantKind) bool {
	constant, ok := term.(Constant)
	return ok && constant.Kind == kind
}

// term reads operators that bind at least so tightly. Each deepens the tree, though no bracket shows it.
func (p *parser) term(level int) Term {
	defer func(depth int) { p.depth = depth }(p.nest())
	left := p.primary()
	for own := infixLevel(p.peek()); own >= level; own = infixLevel(p.peek()) {
		p.nest()
		left = Call(p.take().text, left, p.term(own+1))
	}
	return left
}

func (p *parser) primary() Term {
	var args []Term
	switch first, next := p.peek(), p.lexeme(p.at+1); {
	case first.kind == numeral:
		return Constant{Number, p.take().text}
	case first.kind == quotedText:
		return Constant{Text, p.take().text}
	case first.is("-") && next.kind == numeral:
		p.at += 2
		return Constant{Number, "-" + next.text}
	case p.accept("-"):
		return Call("neg", p.term(tightest))
	case p.accept("("):
		inner := p.term(comparing)
		p.expect(")", ")")
		return inner
	case p.accept("["):
		p.each("]", func() { args = append(args, p.sortKey()) })
		return ListOf(args...)
	case first.is("<"):
		p.abandon(first.Place, "a bag such as <X> can only be an argument of the head")
	case first.kind != word || p.startsStatement(p.at):
		p.fail("a variable or a value")
	case next.is("("):
		p.at += 2
		p.each(")", func() { args = append(args, p.term(comparing)) })
		if kind, ok := map[string]ConstantKind{"date": Date, "timestamp": Timestamp}[first.text]; ok && len(args) == 1 && isConstant(args[0], Text) {
			return Constant{kind, args[0].(Constant).Text}
		}
		return Call(first.text, args...)
	}
	return p.plainWord(p.take().text)
}

func (p *parser) sortKey() Term {
	key := p.term(comparing)
	var how []string
	if !p.accept("asc") && p.accept("desc") {
		how = append(how, "desc")
	}
	if p.accept("nulls") && !p.accept("last") {
		p.expect("first", "first or last")
		how = append(how, "nulls first")
	}
	if how == nil {
		return key
	}
	return &Compound{Ordered, strings.Join(how, " "), []Term{key}}
}

func (p *parser) plainWord(text string) Term {
	switch {
	case isKeyword(text):
		return Constant{Keyword, text}
	case p.lowerVars && text == "NULL":
		return Null
	case !p.lowerVars && !isCapitalised(text) && text[0] != '_':
		return Constant{Text, text}
	}
	v, known := p.vars[text]
	if !known || text == "_" {
		v = Var(len(p.rule.Vars))
		p.vars[text], p.rule.Vars = v, append(p.rule.Vars, text)
	}
	return v
}

func isKeyword(text string) bool { return text == Null.Text || text == True.Text || text == False.Text }

func isCapitalised(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// spellsAsThePaper reports whether the lower-case words of the coming rule are variables. To LDL++ they are constants,
// and they stay so in a fact, and beside capitalised variables unless the head and the body share one.
func (p *parser) spellsAsThePaper() bool {
	inHead, inBody, capitals := map[string]bool{}, false, false
	for at := p.at; !p.lexeme(at).is(".") && p.lexeme(at).kind != endOfFile && (!inBody || !p.startsStatement(at)); at++ {
		switch l, next := p.lexeme(at), p.lexeme(at+1); {
		case l.is("<-"):
			inBody = true
		case l.kind != word || next.is("(") || next.is(joint) || isKeyword(l.text) || l.text[0] == '_':
		case isCapitalised(l.text):
			capitals = capitals || l.text != "NULL" || !inBody
		case !inBody:
			inHead[l.text] = true
		case inHead[l.text]:
			return true
		}
	}
	return inBody && !capitals
}
