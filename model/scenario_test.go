package model

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestValuesAreSafeOnAnyShapeAndNeverChange(t *testing.T) {
	for _, v := range []Value{{}, NullValue(), List(), Map()} {
		if v.Text() != "" || len(v.Items())+len(v.Entries()) != 0 || v.Get("a").Shape() != Absent || v.Line() != 0 {
			t.Errorf("shape %d is not empty", v.Shape())
		}
	}
	v := tree("{a: 1, b: [x]}")
	v.Entries()[0].Key = "z"
	v.Get("b").Items()[0] = Text("z")
	edited := v.With("a", Text("2")).With("c", Text("3")).With("b", Value{})
	if got := flow(v, false) + flow(edited, false); got != "{a: 1, b: [x]}{a: 2, c: 3}" {
		t.Errorf("got %s", got)
	}
}

func TestAnEditThatChangesNothingIsNoEdit(t *testing.T) {
	s := New()
	if s.Set(Text("1"), "millrace") != s || s.Set(Value{}, "stores", "gone") != s || len(s.Problems()) > 0 {
		t.Error("the scenario changed, or has problems")
	}
}

func TestUndoAcrossASaveGivesTheFirstBytes(t *testing.T) {
	h := NewHistory(Parse("old.etl.yaml", []byte(everyStyle)))
	h.Push(h.Current().Set(Value{}, "stores"))
	h.Push(h.Current().Set(Text("N"), "name"))
	h.Amend(h.Current().Set(Text("New"), "name"))
	path := filepath.Join(t.TempDir(), "new.etl.yaml")
	saved, err := h.Current().Save(path)
	if err != nil || !h.Modified() {
		t.Fatalf("error %v, modified %v", err, h.Modified())
	}
	h.MarkSaved(saved)
	if opened, err := Open(path); err != nil || !opened.Root().Equal(saved.Root()) || h.Modified() {
		t.Fatalf("error %v, modified %v", err, h.Modified())
	}
	h.Undo()
	text, err := h.Undo().Bytes()
	if err != nil || string(text) != everyStyle || h.CanUndo() || !h.Modified() || h.Current().Path() != path {
		t.Errorf("error %v, path %s, text\n%s", err, h.Current().Path(), text)
	}
	h.Redo()
	if h.Redo().Root().Get("name").Text() != "New" || h.Modified() || h.CanRedo() {
		t.Error("redo did not return to the saved state")
	}
	h.Undo()
	if h.Push(h.Current().Set(Text("Other"), "name")); h.CanRedo() {
		t.Error("an edit left something to redo")
	}
}

func TestOpenExplainsItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "nowhere.etl.yaml")
	if _, err := Open(path); !errors.Is(err, fs.ErrNotExist) || err.Error() != "cannot open "+path+": there is no such file" {
		t.Errorf("got %v", err)
	}
}

func largeFile() string {
	var text strings.Builder
	text.WriteString("millrace: 1\nprocesses:\n  p:\n    tasks:\n")
	for i := range 20_000 {
		fmt.Fprintf(&text, "      t%d: {kind: filter, from: t%d, where: \"n > %d\"}\n", i+1, i, i)
	}
	return text.String()
}

func TestAnEditOfALargeFileSharesTheRest(t *testing.T) {
	text := largeFile()
	s := Parse("", []byte(text))
	change := set("processes.p.tasks.t777.where", Text("n < 0"))
	if allocations := testing.AllocsPerRun(3, func() { change(s) }); allocations > 30 {
		t.Errorf("an edit made %v allocations", allocations)
	}
	got, err := change(s).Bytes()
	if err != nil || string(got) != strings.Replace(text, `"n > 776"`, `"n < 0"`, 1) {
		t.Errorf("more than the condition changed; error %v", err)
	}
}

func BenchmarkLargeFile(b *testing.B) {
	text := largeFile()
	s := Parse("", []byte(text))
	change := set("processes.p.tasks.t777.where", Text("n < 0"))
	broken := strings.Replace(text, `"n > 15000"`, `"n > 15000`, 1)
	for name, work := range map[string]func(){
		"parse":        func() { Parse("", []byte(text)) },
		"parse broken": func() { Parse("", []byte(broken)) },
		"edit":         func() { change(s) },
		"save":         func() { _, _ = change(s).Bytes() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
