package ldl

import (
	"strings"
	"testing"
)

const x, y, z Var = 0, 1, 2

func TestCheck(t *testing.T) {
	activity := &Module{ID: "a"}
	in, out := activity.Add("a_in1", Input, []string{"x"}), activity.Add("a_out", Output, []string{"x"})
	atom := func(schema *Schema, args ...Term) *Atom { return &Atom{Schema: schema, Args: args} }
	for name, c := range map[string]struct {
		head Var
		body []Goal
		want string
	}{
		"assignments in any order":   {z, []Goal{&Compare{Equal, y, z}, &Compare{Equal, y, Call("f", x)}, atom(in, x)}, ""},
		"a negation's own variable":  {x, []Goal{atom(in, x), &Not{[]Goal{atom(in, y), &Compare{Less, y, x}}}}, ""},
		"an unbound head":            {y, []Goal{atom(in, x)}, "rule R1 is unsafe: nothing gives a value to Y"},
		"bound only under negation":  {y, []Goal{atom(in, x), &Not{[]Goal{atom(in, y)}}}, "rule R1 is unsafe: nothing gives a value to Y"},
		"an unbound comparison":      {x, []Goal{atom(in, x), &Compare{Less, y, z}}, "rule R1 is unsafe: nothing gives a value to Y and Z"},
		"recursion through negation": {x, []Goal{atom(in, x), &Not{[]Goal{atom(out, x)}}}, "rule R1 is recursive: a.a_out depends on itself"},
		"too many arguments":         {x, []Goal{atom(in, x, y)}, "rule R1 gives a.a_in1 2 arguments, but it has 1"},
	} {
		got := ""
		for _, problem := range Check(&Program{Rules: []*Rule{{Label: "R1", Head: atom(out, c.head), Body: c.body, Vars: []string{"X", "Y", "Z"}}}}) {
			got += problem.Message
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUsersTextCannotEndAQuoteOrAComment(t *testing.T) {
	store := &Module{ID: "aggr"}
	schema := store.Add("", Stored, []string{"a`b"})
	rule := &Rule{Label: "R1", Head: &Atom{Schema: schema, Args: []Term{Constant{Text, "it's\\\n\x00"}}}, Task: "t", Note: "one\nR2: two."}
	want := "database({\n  `aggr`(`a\\`b`)\n}).\n\n% one R2: two.\nR1: `aggr`('it\\'s\\\\\\n\\u{0}').\n"
	if got := (&Program{Modules: []*Module{store}, Rules: []*Rule{rule}}).String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestLinesKeepToTheirWidth(t *testing.T) {
	schema := (&Module{ID: "a"}).Add("a_out", Output, nil)
	rule := &Rule{Label: "R1", Head: &Atom{Schema: schema}, Task: "a"}
	for v := range Var(30) {
		rule.Vars, rule.Head.Args = append(rule.Vars, "column"), append(rule.Head.Args, v)
	}
	rule.Body = []Goal{rule.Head}
	text := ""
	for _, line := range (&Program{Rules: []*Rule{rule}}).Lines(40) {
		if text += line.String(); len(line.String()) > 40 || line.Owner != "a" {
			t.Errorf("the line %q of %q is too long or not the task's", line, line.Owner)
		}
	}
	if strings.Count(text, "Column") != 60 || strings.Count(text, "Column_30") != 2 {
		t.Errorf("variables are lost or alike in %s", text)
	}
}
