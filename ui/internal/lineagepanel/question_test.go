package lineagepanel

import (
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/model"
	"millrace/ui/internal/shell"
)

func design(t *testing.T, where string) *shell.Design {
	scenario := model.Parse("s.etl.yaml", []byte(`millrace: 1
stores:
  orders: {label: Orders, rows: [], columns: {shop: text, amount: int, paid: bool}}
  totals: {file: totals.csv, columns: {shop: text, total: int}}
processes:
  load:
    tasks:
      read: {kind: input, store: orders}
      keep: {kind: filter, from: read, where: `+where+`}
      add: {kind: aggregate, from: keep, by: [shop], set: {total: sum(amount)}}
      write: {kind: output, from: add, store: totals}
`))
	result := compile.Scenario(t.Context(), scenario, compile.Options{})
	return &shell.Design{Scenario: scenario, Plan: result.Plan, Diagnostics: result.Diagnostics}
}

func TestAnswers(t *testing.T) {
	d := design(t, "paid")
	sources, steps := traceEntries(ask(t.Context(), d, nil, nil, question{id: "totals", column: "TOTAL"}).trace)
	if sources[0].label != "Orders · amount" || steps[0].detail != "total = sum(amount)" {
		t.Errorf("sources %v, steps %v", sources, steps)
	}
	direct, _ := impactEntries(ask(t.Context(), d, nil, nil, question{mode: whatBreaks, id: "orders", column: "paid"}).impact)
	if len(direct) != 1 || direct[0].place.Owner != "keep" {
		t.Errorf("dropping paid breaks %v", direct)
	}
	if a := ask(t.Context(), d, nil, nil, question{mode: definition, id: "write"}); !strings.Contains(a.sql, "WHERE paid") {
		t.Errorf("definition: %s %s", a.sql, a.advice)
	}
}

func TestEveryOfferHasAnAnswer(t *testing.T) {
	for _, d := range []*shell.Design{design(t, "paid"), design(t, "no_such_column")} {
		for _, id := range []string{"orders", "totals", "read", "keep", "add", "write"} {
			first := ask(t.Context(), d, nil, nil, question{mode: whatBreaks, id: id})
			for _, c := range first.changes {
				if a := ask(t.Context(), d, first.graph, nil, question{mode: whatBreaks, id: id, change: c}); a.impact == nil {
					t.Errorf("%s, %s: %s", id, c.title(a.isStore), a.advice)
				}
			}
		}
	}
}
