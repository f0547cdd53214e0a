package probe

import (
	"os"
	"path/filepath"
	"testing"

	"millrace/internal/edit"
	"millrace/model"
)

func TestColumnsAreGuessedFromASampleEvent(t *testing.T) {
	for sample, want := range map[string]string{
		`<Event id="e1" type="T"><Order Customer="A"><Points>1</Points></Order></Event>`: `{record: //Order, columns: {Customer: {type: text, path: "@Customer"}, Points: {type: int, path: Points}}}`,
		`{"type": "T", "Order": {"Customer": "A", "Points": 1}}`:                         `{record: //Order, columns: {Customer: {type: text, path: "@Customer"}, Points: {type: int, path: "@Points"}}}`,
		`<E><Order n="1"><Line zip="05021"/><Line zip="1"/></Order></E>`:                 `{record: //Line, columns: {zip: {type: text, path: "@zip"}}}`,
		`<Ping><At>2024-01-31</At></Ping>`:                                               `{record: /*, columns: {At: {type: date, path: At}}}`,
		`<Event><Order></Event>`:                                                         "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "e.xml"), []byte(sample), 0o600); err != nil {
			t.Fatal(err)
		}
		s, id := edit.AddEventStore(model.Parse(filepath.Join(dir, "s.etl.yaml"), []byte("millrace: 1")), "", filepath.Join(dir, "e.xml"))
		outline, err := ExploreEvents(s, id)
		if (err != nil) != (want == "") {
			t.Errorf("%s: %v", sample, err)
		}
		s = outline.Adopt(s, id)
		for _, e := range model.Parse("", []byte(want)).Root().Entries() {
			if !edit.Get(s, "stores", id, e.Key).Equal(e.Value) {
				text, _ := s.Bytes()
				t.Errorf("%s gives\n%s", sample, text)
			}
		}
	}
}
