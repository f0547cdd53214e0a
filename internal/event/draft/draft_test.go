package draft

import (
	"strings"
	"testing"
	"time"

	"millrace/internal/event"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

func storeOf(record string, paths ...string) *plan.Store {
	store := &plan.Store{Event: true, Events: &plan.File{Record: record}}
	for i, column := range (plan.Schema{{Name: "who <&>", Type: expr.Type{Kind: expr.Text}}, {Name: "n", Type: expr.Type{Kind: expr.Int}}, {Name: "day", Type: expr.Type{Kind: expr.Date}}}) {
		store.Schema, store.Formats = append(store.Schema, column), append(store.Formats, plan.ColumnFormat{Path: paths[i]})
	}
	return store
}

func TestAStoreReadsItsDraftInEitherSyntax(t *testing.T) {
	for _, store := range []*plan.Store{
		storeOf("//Order", "@Customer", "Lines/Line[1]/Count", ""),
		storeOf("/*/Order/Line", "../@Customer", ".", "/*/Day/text()"),
		storeOf("/Event", "Who", "@n", "//Day"),
	} {
		d := New(&plan.Plan{Stores: []*plan.Store{store}}, `A"B`, time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC))
		reader, err := event.NewReader(store)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{d.XML(), d.JSON()} {
			e, err := event.Parse([]byte(text))
			if err != nil {
				t.Fatalf("%v in %s", err, text)
			}
			var got []string
			for _, record := range reader.Records(e, []int{0, 1, 2}) {
				for _, v := range record.Values {
					got = append(got, v.String())
				}
			}
			if e.Type != `A"B` || e.ID != "" || strings.Join(got, "|") != "who <&>|1|2024-03-04" {
				t.Errorf("type %q and values %q come from %s", e.Type, got, text)
			}
		}
	}
}

func TestRenamingChangesOnlyTheEventsOwnID(t *testing.T) {
	for _, text := range []string{`<E id='a'><O id="inner"/></E>`, `{"O": {"id": "inner"}, "id": 7}`} {
		e, err := event.Parse([]byte(Renamed(text)))
		if err != nil || !strings.HasPrefix(e.ID, "sample-") || !strings.Contains(string(e.Raw), "inner") {
			t.Errorf("%s became %s (%v)", text, Renamed(text), err)
		}
	}
	if text := `<E><O id="inner"/></E>`; Renamed(text) != text {
		t.Errorf("%s became %s", text, Renamed(text))
	}
}
