package inspector

import (
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/shell"
)

// open shows the inspector on task t of a scenario with these tasks.
func open(t *testing.T, tasks string) (*shell.Shell, *inspector) {
	t.Helper()
	s := shell.New(test.NewTempApp(t).NewWindow(""), nil)
	in := install(s)
	s.Window.SetContent(s.Inspector)
	s.Window.Resize(fyne.NewSize(300, 600))
	s.Load(model.Parse("", []byte("millrace: 1\nprocesses:\n  p:\n    tasks:\n"+tasks)), "p")
	s.Select(shell.Selection{ID: "t"})
	return s, in
}

func entryOf(t *testing.T, in *inspector, key string) *form.Entry {
	t.Helper()
	in.focus(key)
	entry, ok := in.shell.Window.Canvas().Focused().(*form.Entry)
	if !ok {
		t.Fatalf("%s has no field to type in", key)
	}
	return entry
}

func TestEverySettingHasAFieldAndShowingItChangesNothing(t *testing.T) {
	for _, kind := range kinds.All {
		tasks := "      t:\n        kind: " + kind.Name + "\n"
		for _, setting := range kind.Settings {
			value := "x"
			if setting.IsMapping() || setting.Type == kinds.Nested {
				value = "{a: b}"
			}
			tasks += "        " + setting.Key + ": " + value + "\n"
		}
		s, in := open(t, tasks)
		for _, setting := range kind.Settings {
			if !slices.ContainsFunc(in.page.fields, func(f field) bool { return f.key == setting.Key && f.label == setting.Label }) {
				t.Errorf("%s has no field for %s", kind.Name, setting.Key)
			}
		}
		if s.CanUndo() {
			t.Errorf("showing a %s edited it", kind.Name)
		}
	}
}

func TestTypingInOneFieldIsOneUndoStep(t *testing.T) {
	s, in := open(t, "      t: {kind: filter}\n")
	test.Type(entryOf(t, in, "label"), "Large")
	test.Type(entryOf(t, in, "where"), "n > 5")
	if got := edit.Tasks(s.Scenario(), "p").Get("t").Get("where").Text(); got != "n > 5" {
		t.Errorf("the condition is %q", got)
	}
	s.Undo()
	if where, label := entryOf(t, in, "where").Text, entryOf(t, in, "label").Text; where != "" || label != "Large" {
		t.Errorf("after one undo the fields hold %q and %q", label, where)
	}
}

func TestArrowsFollowARenamedCase(t *testing.T) {
	s, in := open(t, "      t: {kind: route, cases: {big: n > 5}}\n      w: {kind: output, from: t.big}\n")
	entry := entryOf(t, in, "cases")
	entry.SetText("")
	test.Type(entry, "large")
	if got := edit.Tasks(s.Scenario(), "p").Get("w").Get("from").Text(); got != "t.large" {
		t.Errorf("the arrow comes from %q", got)
	}
}

func show(t *testing.T, scenario string, selection shell.Selection) (*shell.Shell, *inspector) {
	t.Helper()
	s, in := open(t, "")
	s.Load(model.Parse("", []byte("millrace: 1\n"+scenario)), "")
	s.Select(selection)
	return s, in
}

func TestATypedPasswordIsNeitherSavedNorShown(t *testing.T) {
	t.Setenv("ERP_PASSWORD", "")
	s, in := show(t, "connections: {erp: {driver: postgres}}", shell.Selection{Connection: "erp"})
	server := entryOf(t, in, "url")
	for _, r := range "postgres://ann:hunter2@db:5432/dw" {
		server.TypedRune(r)
		if text, _ := s.Scenario().Bytes(); strings.Contains(string(text), "ann:h") || strings.Contains(server.Text, "ann:") && !server.Password {
			t.Fatalf("after %q the scenario is\n%s", server.Text, text)
		}
	}
	server.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if url := edit.Get(s.Scenario(), "connections", "erp", "url").Text(); url != "postgres://ann:${env:ERP_PASSWORD}@db:5432/dw" || os.Getenv("ERP_PASSWORD") != "hunter2" {
		t.Errorf("the url is %s", url)
	}
}

func TestInlineRowsKeepTheirCellsWhileAColumnIsRenamed(t *testing.T) {
	s, in := show(t, "stores: {s: {columns: {a: int, b: text}, rows: [[1, x]]}}", shell.Selection{ID: "s"})
	name := entryOf(t, in, "columns")
	name.SetText("")
	test.Type(name, "bb")
	store := edit.Get(s.Scenario(), "stores", "s")
	if names, cells := edit.Keys(store.Get("columns")), edit.Texts(store.Get("rows").Items()[0]); !slices.Equal(append(names, cells...), []string{"bb", "b", "1", "x"}) {
		t.Errorf("got %v with %v", names, cells)
	}
}

func TestEverySettingOfAStoreHasAField(t *testing.T) {
	keys := []string{"event"} // it says which form a store has, and is chosen when the store is added
	for _, store := range []string{"event: true", "file: a.csv", "file: a.xlsx", "file: a.xml", "connection: c", "rows: []"} {
		s, in := show(t, "stores: {s: {"+store+"}}", shell.Selection{ID: "s"})
		for _, f := range in.page.fields {
			keys = append(keys, f.key)
		}
		if s.CanUndo() {
			t.Errorf("showing %s edited it", store)
		}
	}
	for _, setting := range kinds.StoreSettings {
		if !slices.Contains(keys, setting.Key) {
			t.Errorf("no store has a field for %s", setting.Key)
		}
	}
}

func TestAFormulaOutlastsANameThatIsEmptyOrAnothers(t *testing.T) {
	s, in := open(t, "      t: {kind: derive, set: {net: a - b, gross: a + b}}\n")
	for _, name := range []string{"", "gross"} {
		entry := entryOf(t, in, "set")
		entry.SetText(name)
		if s.Window.Canvas().Unfocus(); entry.Text != "net" {
			t.Errorf("the field is left showing %q", entry.Text)
		}
		if set := edit.Tasks(s.Scenario(), "p").Get("t").Get("set"); set.Get("net").Text() != "a - b" || set.Get("gross").Text() != "a + b" {
			t.Errorf("with the name %q only %v is left", name, edit.Keys(set))
		}
	}
}

func TestEachFieldOfASettingIsAnUndoStep(t *testing.T) {
	s, in := open(t, "      t: {kind: derive, set: {net: a}}\n")
	entryOf(t, in, "set").SetText("gross")
	s.Window.Canvas().FocusNext()
	s.Window.Canvas().Focused().(*form.Entry).SetText("b")
	if s.Undo(); edit.Tasks(s.Scenario(), "p").Get("t").Get("set").Get("gross").Text() != "a" {
		t.Error("one undo took back both the formula and its name")
	}
}
