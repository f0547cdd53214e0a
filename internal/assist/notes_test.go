package assist

import (
	"slices"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/model"
)

func TestANoteWithATasksIDIsReportedAndFreed(t *testing.T) {
	plain := model.Parse("", []byte("millrace: 1\nprocesses: {p: {tasks: {read: {kind: input}}}}\nlayout: {read: [10, 20]}"))
	s := edit.SetNote(plain, "p", "read", "Ask finance")
	problems := compile.Scenario(t.Context(), s, compile.Options{}).Diagnostics
	at := slices.IndexFunc(problems, func(d model.Diagnostic) bool { return d.Code == "hidden-note" })
	if at < 0 || edit.SameMeaning(plain, s) {
		t.Fatalf("the note would go unnoticed: %v", problems)
	}
	mended := RepairOf(s, problems[at], nil).Apply()
	_, placed := edit.Position(mended, "read")
	if notes := edit.Notes(mended, "p"); len(notes.Entries()) != 1 || notes.Get("note").Text() != "Ask finance" || !placed {
		t.Errorf("the notes are %v, and the task is placed: %t", edit.Keys(notes), placed)
	}
}
