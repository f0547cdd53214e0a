package quality_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"millrace/internal/compile"
	"millrace/internal/quality"
	"millrace/model"
)

const sales = `stores:
  sales: {columns: {id: int, shop: int, day: date, name: text}, rows: [[1, 1, 2020-01-01, a], [1, 7, 2020-01-02, a], [1, null, null, a], [2, 7, null, a]]}
  shops: {columns: {shop: int}, rows: [[1], [1], [null]]}
  copy: {file: copy.csv}
processes:
  p: {tasks: {read: {kind: input, store: sales}, keep: {kind: filter, from: read, where: id = 1}, write: {kind: output, from: keep, store: copy}}}
goals:
  g:
    factors:
`

func TestEachMeasure(t *testing.T) {
	cases := []struct {
		settings string
		want     float64
	}{
		{"nulls, store: sales", 2}, {"nulls, store: sales, columns: [shop], share: true", 0.25},
		{"duplicates, store: sales, columns: [id]", 2}, {"duplicates, store: sales, columns: [day]", 1}, {"duplicates, store: sales", 0},
		{"orphans, store: sales, columns: [shop], parent: shops", 2}, {"orphans, store: sales, columns: [shop], parent: shops, where: id = 2", 1},
		{"nulls, store: sales, share: true, where: id = 9", 0}, {"expression, store: sales, expr: sum(shop) / count(shop)", 5},
		{"expression, store: sales, expr: max(id) = 2", 1}, {"rows, store: copy", 3}, {"rows, task: keep.rejected", 1}, {"rows", 3},
		{"reject_rate, task: keep", 0.25}, {"reject_rate", 0.25}, {"BN, of: p", 1}, {"CAC", 3},
	}
	text := sales + "      age: {measure: freshness, store: sales, column: day, max: 2d}\n"
	for i, c := range cases {
		text += fmt.Sprintf("      f%d: {measure: %s, min: %v, max: %[3]v}\n", i, c.settings, c.want)
	}
	p, outcome := refreshed(t, t.TempDir(), text)
	standings := quality.Review(p, outcome.Factors)[0].Standings
	for i, s := range standings[1:] {
		if s.State != quality.Met {
			t.Errorf("%s: got %s, want %v. %s", cases[i].settings, s.Shown(s.Value), cases[i].want, s.Note)
		}
	}
	const clockChange = 3700
	age := time.Since(time.Date(2020, 1, 2, 0, 0, 0, 0, time.Local)).Seconds()
	if s := standings[0]; s.State != quality.NotMet || math.Abs(*s.Value-age) > clockChange {
		t.Errorf("the age is %s. %s", s.Shown(s.Value), s.Note)
	}
}

func TestAFaultyFactorHasOneDiagnosticOnItsLine(t *testing.T) {
	for settings, want := range map[string]string{
		"measure: nuls, store: sales, max: 0":                                   "nulls",
		"measure: nulls, store: sale, max: 0":                                   "sales",
		"measure: nulls, max: 0":                                                "needs the store",
		"measure: nulls, store: sales, columns: [shp], max: 0":                  "shop",
		"measure: nulls, store: sales":                                          "range",
		"measure: nulls, store: sales, max: 2%":                                 "share",
		"measure: nulls, store: sales, min: 2, max: 1":                          "never",
		"measure: freshness, store: sales, column: id, max: 1d":                 "no age",
		"measure: duration, max: 5":                                             "length of time",
		"measure: duration, max: 5s, abort: true":                               "Name the process",
		"measure: expression, store: sales, expr: id, max: 1":                   "aggregate",
		"measure: expression, store: sales, expr: sum(id) + shop, max: 1":       "shop",
		"measure: expression, store: sales, expr: max(name), max: 1":            "is text",
		"measure: rows, store: sales, where: id + 1, max: 1":                    "not a condition",
		"measure: reject_rate, task: keep.rejectd, max: 1%":                     "keep.rejected",
		"measure: coupling, of: kep, max: 1":                                    "keep",
		"measure: orphans, store: sales, columns: [day], parent: shops, max: 0": "parent_columns",
	} {
		found := compile.Scenario(t.Context(), model.Parse("s.etl.yaml", []byte("millrace: 1\n"+sales+"      f: {"+settings+"}\n")), compile.Options{}).Diagnostics
		if len(found) != 1 || found[0].Line != 11 || found[0].Task != "goals/g.f" || !strings.Contains(found[0].Message+found[0].Suggestion, want) {
			t.Errorf("%s: got %+v", settings, found)
		}
	}
}

func TestBlame(t *testing.T) {
	const text = `stores:
  a: {file: a.csv, columns: {id: int, n: int}}
  b: {file: b.csv, columns: {id: int, n: int}}
  stage: {file: stage.csv}
  t: {file: t.csv}
processes:
  fetch: {tasks: {r0: {kind: input, store: a}, w0: {kind: output, from: r0, store: stage, mode: replace}}}
  first: {tasks: {r1: {kind: input, store: stage}, w1: {kind: output, from: r1, store: t}}}
  second: {tasks: {r2: {kind: input, store: b}, w2: {kind: output, from: r2, store: t}}}
goals: {g: {factors: {f: {measure: nulls, store: t, max: 0}}}}
`
	dir := t.TempDir()
	after := func(a, b string) *quality.Blame {
		put(t, dir, "a.csv", "id,n\n"+a)
		put(t, dir, "b.csv", "id,n\n"+b)
		p, _ := refreshed(t, dir, text)
		goals, err := quality.Recall(p, dir+"/s.etl.yaml", 0, nil)
		if err != nil {
			t.Fatal(err)
		}
		return goals[0].Standings[0].Blame
	}
	if b := after("1,1\n", "1,1\n"); b != nil {
		t.Errorf("nothing is worse, but got %+v", b)
	}
	if b := after("1,\n2,\n", "1,1\n"); b.Answer != "first took it from 0 to 2 in run 2." || !strings.Contains(strings.Join(b.Evidence, ""), "fetch, upstream, read 2 rows in r0, against 1") {
		t.Errorf("got %+v", b)
	}
	if b := after("1,1\n", "1,\n"); b.Process != "second" || b.Run != 3 {
		t.Errorf("got %+v", b)
	}
	put(t, dir, "t.csv", "id,n\n1,\n1,\n1,\n1,\n")
	if b := after("1,1\n", "1,1\n"); b.Process != "" || !strings.Contains(b.Answer, "from 3 to 4 outside") {
		t.Errorf("got %+v", b)
	}
}
