package model

import (
	"strings"
	"testing"
)

type edit func(*Scenario) *Scenario

func keys(path string) []string { return strings.Split(path, ".") }

func set(path string, v Value) edit {
	return func(s *Scenario) *Scenario { return s.Set(v, keys(path)...) }
}

func remove(path string) edit { return set(path, Value{}) }

// tree reads a value written as YAML.
func tree(text string) Value { return Parse("", []byte("v: "+text)).Root().Get("v") }

func get(v Value, path []string) Value {
	for _, key := range path {
		v = v.Get(key)
	}
	return v
}

func rename(path, name string) edit {
	return func(s *Scenario) *Scenario {
		all := keys(path)
		parent, old := all[:len(all)-1], all[len(all)-1]
		entries := get(s.Root(), parent).Entries()
		for i := range entries {
			if entries[i].Key == old {
				entries[i].Key = name
			}
		}
		return s.Set(Map(entries...), parent...)
	}
}

func both(a, b edit) edit { return func(s *Scenario) *Scenario { return b(a(s)) } }

var edits = []struct {
	name, before string
	edit         edit
	after        string
}{
	{"moving a box changes one line",
		"layout:\n  a: [1,   2]  # left\n\n  b: [3, 4]\n", set("layout.a", tree("[10, 20]")),
		"layout:\n  a: [10,   20]  # left\n\n  b: [3, 4]\n"},
	{"the first box starts a last section",
		"millrace: 1\n# the end\n", set("layout.a", tree("[1, 2]")),
		"millrace: 1\nlayout:\n  a: [1, 2]\n# the end\n"},
	{"a section goes in its place, spaced like the others",
		"millrace: 1\n\n# boxes\nlayout: {}\n", set("stores.s.file", Text("a.csv")),
		"millrace: 1\n\nstores:\n  s: {file: a.csv}\n\n# boxes\nlayout: {}\n"},
	{"a new task is one line",
		"millrace: 1\n", set("processes.p.tasks.f", tree(`{kind: filter, where: "a = 'x'", by: [a, "b,c"]}`)),
		"millrace: 1\nprocesses:\n  p:\n    tasks:\n      f: {kind: filter, where: \"a = 'x'\", by: [a, \"b,c\"]}\n"},
	{"a long task is a block",
		"processes:\n  p:\n    tasks: {} # none\n", set("processes.p.tasks.f", tree("{by: [a], where: "+strings.Repeat("x", 110)+"}")),
		"processes:\n  p:\n    tasks: # none\n      f:\n        by: [a]\n        where: " + strings.Repeat("x", 110) + "\n"},
	{"a task that gains lines becomes a block",
		"t: {kind: script, sql: x}  # mine\n", set("t.sql", Text("SELECT 1\nFROM a\n")),
		"t:  # mine\n  kind: script\n  sql: |\n    SELECT 1\n    FROM a\n"},
	{"single quotes stay", "a: 'x'  # c\n", set("a", Text("it's")), "a: 'it''s'  # c\n"},
	{"double quotes stay", "a: {é: \"x\", b: y}\n", set("a.é", Text("z")), "a: {é: \"z\", b: y}\n"},
	{"plain text gains quotes only when it must",
		"a: x\nb: {c: x}\n", both(set("a", Text("f(1,2)")), set("b.c", Text("f(1,2)"))), "a: f(1,2)\nb: {c: \"f(1,2)\"}\n"},
	{"the word null is quoted", "a: x\n", set("a", Text("null")), "a: \"null\"\n"},
	{"a literal block keeps its depth and remark",
		"a: | # sql\n      one\n      two\n\nb: 1\n", set("a", Text("one\n  2\n")), "a: | # sql\n      one\n        2\n\nb: 1\n"},
	{"a folded block stays folded", "a: >-\n  one\n  two\nb: 1\n", set("a", Text("one three\nfour")), "a: >-\n  one three\n\n  four\nb: 1\n"},
	{"a block does not swallow a comment", "a: x\n    # deep\n", set("a", Text("1\n2")), "a: \"1\\n2\"\n    # deep\n"},
	{"an empty value is filled", "a:   # later\nb: {c: , d: 1}\n", both(set("a", Text("x")), set("b.c", Text("y"))), "a: x   # later\nb: {c: y, d: 1}\n"},
	{"a renamed key keeps its place", "m:\n  'a':   {x: 1} # one\n  b: 2\n", rename("m.a", "z"), "m:\n  'z':   {x: 1} # one\n  b: 2\n"},
	{"a renamed flow key keeps its place", "m: {a:  \"1\", b: 2}\n", rename("m.a", "z"), "m: {z:  \"1\", b: 2}\n"},
	{"removal keeps the comments of others",
		"m:\n  a: 1\n  # group\n  b:\n    x: 1 # gone\n  c: 3\n", remove("m.b"), "m:\n  a: 1\n  # group\n  c: 3\n"},
	{"removal leaves no double gap", "a: 1\n\nb: 2\n\nc: 3\n", remove("b"), "a: 1\n\nc: 3\n"},
	{"removing the last entry leaves an empty mapping", "m: # c\n  a: 1\nn: 2\n", remove("m.a"), "m: {} # c\nn: 2\n"},
	{"flow entries come and go", "m: { a: 1, b: 2, c: 3 }\n", both(remove("m.a"), set("m.d", Text("4"))), "m: { b: 2, c: 3, d: 4 }\n"},
	{"a flow mapping over several lines",
		"m: {\n  a: 1, # one\n  b: 2 # two\n}\n", set("m.c", Text("3")), "m: {\n  a: 1, # one\n  b: 2, # two\n  c: 3\n}\n"},
	{"rows are edited one by one",
		"rows:\n- [1, 'a'] # first\n- [2, 'b']\n- [3, 'c']\n", set("rows", tree("[[1, z], [3, c], [4, d]]")),
		"rows:\n- [1, 'z'] # first\n- [3, 'c']\n- [4, d]\n"},
	{"a moved item takes its comment", "l:\n  - a # A\n  - b # B\n", set("l", tree("[b, a]")), "l:\n  - b # B\n  - a # A\n"},
	{"a mapping after a dash", "l:\n  - a: 1\n    b: 2\n", set("l", tree("[{b: 2, c: 3}]")), "l:\n  - b: 2\n    c: 3\n"},
	{"CRLF and the byte order mark stay", "\uFEFFa: 1\r\n\r\nb:\r\n  c: 1\r\n", set("b.d", Text("x\ny")),
		"\uFEFFa: 1\r\n\r\nb:\r\n  c: 1\r\n  d: |-\r\n    x\r\n    y\r\n"},
	{"a missing last line break stays missing", "a: 1", set("b", Text("2")), "a: 1\nb: 2"},
	{"a file of comments", "# soon\n", set("millrace", Text("1")), "# soon\nmillrace: 1\n"},
	{"aliases stay", "a: &x {k: 1}\nb: *x\nc: 1\n", set("c", Text("2")), "a: &x {k: 1}\nb: *x\nc: 2\n"},
	{"an alias does not follow an edit of its anchor", "a: &x {k: 1}\nb: *x\n", set("a.k", Text("2")), "a: &x {k: 2}\nb: {k: 1}\n"},
	{"a merged key is overridden", "a: &x {k: 1, l: 2}\nb: {<<: *x, m: 3}\n", set("b.k", Text("9")), "a: &x {k: 1, l: 2}\nb: {<<: *x, m: 3, k: 9}\n"},
	{"a merged key is removed", "a: &x {k: 1, l: 2}\nb: {<<: *x, m: 3}\n", remove("b.k"), "a: &x {k: 1, l: 2}\nb: {l: 2, m: 3}\n"},
	{"a faulty line stays", "m:\n  a: 1\n  b: {x: \"1}\n  c: 3\n", set("m.c", Text("a: b")), "m:\n  a: 1\n  b: {x: \"1}\n  c: \"a: b\"\n"},
	{"a faulty line outlives its parent", "m:\n  a: 1\n  b: {x\nn: 1\n", remove("m"), "n: 1\n" + setAsideHeading + "\n#   b: {x\n"},
	{"a duplicate stays", "a: 1\nb: 2\na: 3\n", set("a", Text("4")), "a: 4\nb: 2\na: 3\n"},
	{"a duplicate does not come to life", "a: 1\nb: 2\na: 3\n", remove("a"), "b: 2\n" + setAsideHeading + "\n# a: 3\n"},
	{"a second document stays", "a: 1\n---\nb: 2\n", set("c", Text("3")), "a: 1\nc: 3\n---\nb: 2\n"},
	{"a split value stays, or is mended by an edit",
		"m: {a: decimal(10,2), b: decimal(4,1)}\n", set("m.b", Text("decimal(5,1)")), "m: {a: decimal(10,2), b: \"decimal(5,1)\"}\n"},
	{"an older encoding becomes UTF-8", "a: caf\xe9\n", set("b", Text("é")), "a: café\nb: é\n"},
}

func TestEditsChangeOnlyTheirOwnText(t *testing.T) {
	for _, c := range edits {
		t.Run(c.name, func(t *testing.T) {
			s := Parse("", []byte(c.before))
			if same, err := s.Bytes(); err != nil || string(same) != c.before {
				t.Errorf("with no edit: %q, %v", same, err)
			}
			if got, err := c.edit(s).Bytes(); err != nil || string(got) != c.after {
				t.Errorf("error %v\n got %q\nwant %q", err, got, c.after)
			}
		})
	}
}
