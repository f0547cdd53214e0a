package edit

import (
	"testing"

	"millrace/model"
)

func storeFrom(settings string) *model.Scenario {
	return model.Parse("", []byte("millrace: 1\nstores: {s: "+settings+"}\n"))
}

func TestAdoptColumnsKeepsCorrections(t *testing.T) {
	s := storeFrom("{columns: {zip: text, gone: int, Land: {type: text, path: ../Name}, Key: {type: int, path: '@k'}}}")
	found := Get(storeFrom("{k: {type: text, path: '@k'}, ZIP: int, fresh: date}"), "stores", "s").Entries()
	want := storeFrom("{columns: {Key: {type: int, path: '@k'}, zip: text, fresh: date, Land: {type: text, path: ../Name}}}")
	if got := AdoptColumns(s, "s", found); !got.Root().Equal(want.Root()) {
		t.Errorf("got %v", Keys(Get(got, "stores", "s", "columns")))
	}
}

func TestRowsFollowTheirColumns(t *testing.T) {
	s := storeFrom("{columns: {a: int, b: int}, rows: [[1, 2]]}")
	for columns, rows := range map[string]string{"{b: int}": "[[2]]", "{a: int, b: int, c: int}": "[[1, 2, null]]", "{x: int, b: int}": "[[1, 2]]"} {
		got := FitRows(storeFrom("{columns: "+columns+", rows: [[1, 2]]}"), "s", Get(s, "stores", "s", "columns"))
		if !got.Root().Equal(storeFrom("{columns: " + columns + ", rows: " + rows + "}").Root()) {
			t.Errorf("with %s the rows are not %s", columns, rows)
		}
	}
}
