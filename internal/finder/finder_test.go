package finder

import (
	"slices"
	"testing"

	"millrace/internal/compile"
	"millrace/model"
)

func TestFindingInADesign(t *testing.T) {
	s := model.Parse("", []byte(`millrace: 1
stores:
  orders: {columns: {net_price: int}, rows: [[1]]}
processes:
  load:
    tasks:
      read: {kind: input, store: orders, label: Read Köln}
      add: {kind: derive, from: read, label: Price with tax, set: {price: net_price * 2}}
      odd: {kind: nonsense, label: Half done}
`))
	places := Places(s, compile.Scenario(t.Context(), s, compile.Options{}).Plan)
	for query, want := range map[string][]string{
		"PRICE":       {"add.price", "add.", "orders.net_price"},
		"read koln":   {"read.", "read.net_price"},
		"net_pr  tax": {"add.net_price"},
		"half":        {"odd."},
		"alf":         {"odd."},
		"absent":      nil,
	} {
		var got []string
		for _, place := range Rank(places, query, 3, Place.Text) {
			got = append(got, place.ID+"."+place.Column)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
}
