package pnml

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"millrace/simulate/internal/cpn"
)

const declarations = `<declaration><structure><declarations>` +
	`<namedsort id="C"><cyclicenumeration><feconstant id="a"/><feconstant id="b"/><feconstant id="c"/></cyclicenumeration></namedsort>` +
	`<namedsort id="N"><finiteintrange start="-1" end="1"/></namedsort><namedsort id="Flag"><bool/></namedsort>` +
	`<namedsort id="Big"><finiteintrange start="1" end="4000000"/></namedsort>` +
	`<namedsort id="CC"><productsort><usersort declaration="C"/><usersort declaration="C"/></productsort></namedsort>` +
	`<namedsort id="Deep"><productsort><usersort declaration="CC"/><usersort declaration="N"/><bool/></productsort></namedsort>` +
	`<partition id="Half"><usersort declaration="C"/><partitionelement id="low">` + a + b + `</partitionelement><partitionelement id="high">` + c + `</partitionelement></partition>` +
	`<variabledecl id="x"><usersort declaration="C"/></variabledecl><variabledecl id="y"><usersort declaration="C"/></variabledecl>` +
	`<variabledecl id="n"><usersort declaration="N"/></variabledecl>` +
	`<variabledecl id="i"><usersort declaration="Big"/></variabledecl><variabledecl id="j"><usersort declaration="Big"/></variabledecl>` +
	`<variabledecl id="k"><usersort declaration="Big"/></variabledecl>` +
	`<namedoperator id="twice"><parameter><variabledecl id="z"><usersort declaration="C"/></variabledecl></parameter>` +
	`<def><tuple><subterm><variable refvariable="z"/></subterm><subterm><variable refvariable="z"/></subterm></tuple></def></namedoperator>` +
	`</declarations></structure></declaration>`

const (
	a, b, c = `<useroperator declaration="a"/>`, `<useroperator declaration="b"/>`, `<useroperator declaration="c"/>`
	x, y, n = `<variable refvariable="x"/>`, `<variable refvariable="y"/>`, `<variable refvariable="n"/>`
	all     = `<all><usersort declaration="C"/></all>`
	low     = `<useroperator declaration="low"/>`
)

// op writes an operator, whose tag may be followed by attributes.
func op(tag string, operands ...string) string {
	return "<" + tag + "><subterm>" + strings.Join(operands, "</subterm><subterm>") + "</subterm></" + strings.Fields(tag)[0] + ">"
}

func num(n int) string { return fmt.Sprintf(`<numberconstant value="%d"/>`, n) }

func ranged(n int) string {
	return fmt.Sprintf(`<finiteintrangeconstant value="%d"><finiteintrange start="%[1]d" end="%[1]d"/></finiteintrangeconstant>`, n)
}

// coloured is a place, and a transition that takes from it.
func coloured(sort, marking, takes, guard string) string {
	return document(declarations + fmt.Sprintf(`<place id="p"><type><structure><usersort declaration="%s"/></structure></type>`+
		`<hlinitialMarking><structure>%s</structure></hlinitialMarking></place>`+
		`<transition id="t"><condition><structure>%s</structure></condition></transition>`+
		`<arc source="p" target="t"><hlinscription><structure>%s</structure></hlinscription></arc>`, sort, marking, guard, takes))
}

func bindings(t *testing.T, text string) string {
	m, found := read(t, text), []string(nil)
	for _, firing := range enabled(t, cpn.NewSimulator(m.Net), m) {
		found = append(found, strings.ReplaceAll(m.Variables(0, firing.Binding), " ", ""))
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestMultisets(t *testing.T) {
	for _, test := range []struct{ sort, term, text, tokens string }{
		{"C", op("add", op("numberof", num(2), all)), "2`C.all()", "2`a 2`b 2`c"},
		{"C", op("subtract", all, op("numberof", num(5), a), b), "C.all() -- 5`a -- b", "1`c"},
		{"C", op("scalarproduct", num(3), op("add", a, op("predecessor", a), a)), "3`(a ++ pred(a) ++ a)", "6`a 3`c"},
		{"C", `<empty><usersort declaration="C"/></empty>`, "empty", ""},
		{"C", op("numberof", op("cardinality", all), op("tuple", b)), "size(C.all())`b", "3`b"},
		{"CC", op("tuple", all, b), "(C.all(),b)", "1`(a,b) 1`(b,b) 1`(c,b)"},
		{"CC", op("tuple", c, low), "(c,low.all())", "1`(c,a) 1`(c,b)"},
		{"CC", op(`useroperator declaration="twice"`, op("successor", c)), "twice(succ(c))", "1`(a,a)"},
		{"Half", op(`partitionelementof refpartition="Half"`, b), "Half(b)", "1`low"},
		{"Deep", op("tuple", op("tuple", b, c), ranged(-1), `<booleanconstant value="true"/>`), "((b,c),-1,true)", "1`((b,c),-1,true)"},
	} {
		m, tokens := read(t, coloured(test.sort, test.term, test.term, "")), []string(nil)
		for _, lot := range m.Net.Initial {
			text := m.TokenText(0, lot.Token)
			tokens = append(tokens, fmt.Sprintf("%d`%s", lot.Count, text))
			if token, err := m.ParseToken(0, strings.ReplaceAll(text, ",", " , ")); token != lot.Token || err != nil {
				t.Errorf("%s reads back as token %d, %v", text, token, err)
			}
		}
		if got, text := strings.Join(tokens, " "), m.Transitions[0].Arcs[0].Inscription; got != test.tokens || text != test.text {
			t.Errorf("%s is %s; want %s as %s", text, got, test.text, test.tokens)
		}
		if _, err := m.ParseToken(0, "(a,d)"); err == nil {
			t.Errorf("(a,d) is taken for a token of %s", test.sort)
		}
	}
}

func TestBindings(t *testing.T) {
	pairs := op("add", op("tuple", a, all), op("tuple", b, b))
	for _, test := range []struct{ sort, marking, takes, guard, want string }{
		{"C", op("add", a, a, b), op("add", x, y), "", "x=a,y=a x=a,y=b x=b,y=a"},
		{"C", a, op("predecessor", x), "", "x=b"},
		{"C", a, x, op("greaterthanorequal", n, ranged(0)), "x=a,n=0 x=a,n=1"},
		{"C", a, op("numberof", num(0), x), "", "x=a x=b x=c"},
		{"C", op("add", a, b), op("subtract", all, x), "", "x=c"},
		{"C", all, x, op("imply", op("lessthan", x, c), op("equality", x, a)), "x=a x=c"},
		{"C", all, x, op("and", op("not", op("equality", x, a)), op("equality", op("successor", x), y)), "x=b,y=c x=c,y=a"},
		{"C", all, x, op("gtp", op(`partitionelementof refpartition="Half"`, x), low), "x=c"},
		{"C", all, x, op("or", op("contains", op("add", a, a), x), op("gt", op("cardinalityof", op("add", b, b, c), x), num(1))), "x=a x=b"},
		{"CC", pairs, op("tuple", x, all), "", "x=a"},
		{"CC", pairs, op("tuple", x, x), "", "x=a x=b"},
		{"CC", pairs, op("tuple", op("successor", x), x), "", "x=c"},
		{"CC", pairs, op("tuple", x, y), op("inequality", x, y), "x=a,y=b x=a,y=c"},
	} {
		if got := bindings(t, coloured(test.sort, test.marking, test.takes, test.guard)); got != test.want {
			t.Errorf("%s with %s: got %q, want %q", test.takes, test.guard, got, test.want)
		}
	}
}

// Trying every assignment would take 6.4e19 steps.
func TestBindingsComeFromTokens(t *testing.T) {
	const i, j, k = `<variable refvariable="i"/>`, `<variable refvariable="j"/>`, `<variable refvariable="k"/>`
	guard := op("and", op("lessthan", i, j), op("equality", k, op("successor", j)))
	if got := bindings(t, coloured("Big", op("add", ranged(5), ranged(900)), op("add", i, j), guard)); got != "i=5,j=900,k=901" {
		t.Errorf("got %s", got)
	}
}

func TestAColouredInhibitorLooksAtItsOwnColours(t *testing.T) {
	text := coloured("C", op("add", a, b, b), op("numberof", num(2), x), "")
	if got := bindings(t, strings.Replace(text, "<arc ", `<arc type="inhibitor" `, 1)); got != "x=a x=c" {
		t.Errorf("got %s", got)
	}
}
