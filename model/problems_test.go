package model

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
)

// withTask puts a task's text on line 6, between two sound ones.
func withTask(text string) string {
	return "millrace: 1\nprocesses:\n  p:\n    tasks:\n      a: {kind: input}\n" + text +
		"\n      c: {kind: output, note: \"last\"}\n      d: {kind: output}\nlayout: {}\n"
}

func TestASlipIsNamedOnceAndSparesItsNeighbours(t *testing.T) {
	for _, c := range []struct {
		text, code, says string
		line             int
	}{
		{`      b: {kind: filter, where: "x > 1}`, "syntax", `quote (")`, 6},
		{`      b: {kind: filter`, "syntax", "closing }", 6},
		{`      b: {by: [x, y}`, "syntax", "closing ]", 6},
		{`      b: {kind: filter}}`, "syntax", "closes nothing", 6},
		{`      b: {kind: filter from: a}`, "syntax", `no comma before "from:"`, 6},
		{`      b: {kind: "filter" from: a}`, "syntax", `no comma before "from:"`, 6},
		{`      b: {url: ${env:URL}}`, "syntax", "${env:URL} needs quotes", 6},
		{`      b: {file: *.csv}`, "syntax", "cannot start with *", 6},
		{`      b: {file: "C:\data"}`, "syntax", "backslash", 6},
		{`      b: {label: Order #1}`, "syntax", "starts a comment", 6},
		{`      b: {where: x IN ('a', 'b')}`, "syntax", "whole value", 6},
		{`      b: *other`, "syntax", "&other", 6},
		{"\tb: {kind: filter}", "syntax", "tab", 6},
		{`       b: {kind: filter}`, "syntax", "indented", 6},
		{`     b: {kind: filter}`, "syntax", "indented", 6},
		{`   b: {kind: filter}`, "syntax", "indented", 6},
		{`      - b`, "syntax", "list items", 6},
		{"      b\n        kind: filter", "syntax", "colon", 6},
		{"      b:\n        kind filter\n        from: a", "syntax", "colon", 7},
		{"      b:\n        kind: filter\n        label: Step: two\n        from: a", "syntax", "colon and a space", 8},
		{"      b:\n        where: \"x\" > 1", "syntax", "closing quote", 7},
		{"      b:\n         kind: filter\n        from: a\n        where: x", "syntax", "indented", 7},
		{"      b:\n       kind: filter\n        set:\n          x: 1", "syntax", "indented", 7},
		{"      b: {kind: \x01}", "syntax", "control character", 6},
		{"=======", "syntax", "merge conflict", 6},
		{`      b: {{x}}`, "syntax", "where a key should be", 6},
		{`      a: {kind: filter}`, "duplicate-key", "on line 5 and on line 6", 6},
		{`      b: {to: {x: decimal(10,2), y: int}}`, "split-value", `"decimal(10,2)"`, 6},
		{`      b: {set: {x: concat(a, ' ', b)}}`, "split-value", `"concat(a, ' ', b)"`, 6},
		{`      b: {label: Read, then write}`, "split-value", `"Read, then write"`, 6},
		{`      b: {kind:filter}`, "split-value", "kind: filter", 6},
		{"      b:\n        label: Order #1", "cut-value", `"Order #1"`, 7},
		{"      b:\n        where: x = 'a # b'", "cut-value", `"x = 'a # b'"`, 7},
		{`      b: &loop {from: *loop}`, "alias", "never end", 6},
		{"      b: {label: caf\xe9}", "encoding", "é", 6},
	} {
		s := Parse("", []byte(withTask(c.text)))
		got := s.Problems()
		if len(got) != 1 || got[0].Code != c.code || got[0].Line != c.line || got[0].Suggestion == "" ||
			!strings.Contains(got[0].Message+got[0].Suggestion, c.says) {
			t.Errorf("%q: want %s on line %d saying %s, got %+v", c.text, c.code, c.line, c.says, got)
		}
		for _, problem := range got {
			if unicode.IsUpper(rune(problem.Message[0])) || strings.HasSuffix(problem.Message, ".") {
				t.Errorf("%q is worded unlike the compiler's messages", problem.Message)
			}
		}
		for _, task := range []string{"a", "c", "d"} {
			if get(s.Root(), keys("processes.p.tasks."+task+".kind")).Shape() != Scalar {
				t.Errorf("%q hides task %s", c.text, task)
			}
		}
		saved, err := s.Set(Text("x"), keys("processes.p.tasks.c.label")...).Bytes()
		if c.code != "encoding" && (err != nil || !strings.Contains(string(saved), "\n"+c.text+"\n")) {
			t.Errorf("%q was saved as %q, %v", c.text, saved, err)
		}
	}
}

func TestProblemsNameTheirTaskAndSetting(t *testing.T) {
	for _, text := range []string{"      b:\n        where: \"x", "      b: {where: f(1,2)}", "      b: {where: 1, where: 2}"} {
		if got := Parse("", []byte(withTask(text))).Problems(); len(got) != 1 || got[0].Task != "b" || got[0].Field != "where" {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestFaultsOfTheWholeFile(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("millrace: 1\na0: &a0 [x, x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 12; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		"---\nmillrace: 1 # the version\n...\n":   "",
		"millrace: 1\nname: Sales # as of 2025\n": "",
		"":                                 "version@1",
		"name: x\n":                        "version@1",
		"# new\nmillrace: 99\n":            "version@2",
		"millrace: 1\n---\nname: [\n":      "documents@2",
		"id,name\n1,x\n":                   "syntax@1",
		"- millrace\n":                     "syntax@1",
		"millrace: 1\na: [\nb: 1\nc: \"\n": "syntax@2 syntax@4",
		"\xff\xfem\x00i\x00l\x00l\x00r\x00a\x00c\x00e\x00:\x00 \x001\x00": "encoding@1",
		bomb.String(): "alias@7",
	} {
		var got []string
		for _, p := range Parse("", []byte(text)).Problems() {
			got = append(got, fmt.Sprintf("%s@%d", p.Code, p.Line))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %s", text, got, want)
		}
	}
}

func TestScalarsStayText(t *testing.T) {
	got := tree(`[0123, 1.50, yes, "null", '', null, ~, !!str null]`)
	want := List(Text("0123"), Text("1.50"), Text("yes"), Text("null"), Text(""), NullValue(), NullValue(), Text("null"))
	if !got.Equal(want) {
		t.Errorf("got %s", flow(got, false))
	}
}
