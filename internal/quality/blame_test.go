package quality_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/quality"
)

// Each process filters a file. MORE is room for a further task in the second.
const twoFilters = `stores:
  a: {file: a.csv, columns: {n: int}}
  b: {file: b.csv, columns: {n: int}}
  t: {file: t.csv}
processes:
  first: {tasks: {r1: {kind: input, store: a}, f1: {kind: filter, from: r1, where: n > 0}, w1: {kind: output, from: f1, store: t}}}
  second: {tasks: {r2: {kind: input, store: b}, f2: {kind: filter, from: r2, where: n > 0}, w2: {kind: output, from: f2, store: t}MORE}}
goals: {g: {factors: {f: {%s}}}}
`

// blamed runs a design on two files of numbers, and asks about its one factor.
func blamed(t *testing.T, dir, text, a, b string) quality.Blame {
	t.Helper()
	put(t, dir, "a.csv", "n\n"+strings.ReplaceAll(a, " ", "\n")+"\n")
	put(t, dir, "b.csv", "n\n"+strings.ReplaceAll(b, " ", "\n")+"\n")
	p, _ := refreshed(t, dir, strings.Replace(text, "MORE", "", 1))
	goals, err := quality.Recall(p, filepath.Join(dir, "s.etl.yaml"), 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	if blame := goals[0].Standings[0].Blame; blame != nil {
		return *blame
	}
	return quality.Blame{}
}

func TestBlameForAFactorOfTheRun(t *testing.T) {
	for factor, want := range map[string]string{
		"measure: reject_rate, max: 10%":           "second took it from 0% to 50% in run 2.",
		"measure: reject_rate, task: f2, max: 10%": "second took it from 0% to 100% in run 2.",
		"measure: rows, min: 4":                    "second took it from 4 to 2 in run 2.",
	} {
		dir, text := t.TempDir(), fmt.Sprintf(twoFilters, factor)
		if b := blamed(t, dir, text, "1 1", "1 1"); b.Answer != "" {
			t.Errorf("%s: nothing is worse, but got %+v", factor, b)
		}
		if b := blamed(t, dir, text, "1 1", "0 0"); b.Process != "second" || b.Answer != want {
			t.Errorf("%s: got %+v", factor, b)
		}
	}
	dir, text := t.TempDir(), fmt.Sprintf(twoFilters, "measure: reject_rate, max: 10%")
	blamed(t, dir, text, "1 1", "1 1")
	if b := blamed(t, dir, text, "1 0", "1 0"); b.Process != "" || !strings.Contains(b.Answer, "no one process") {
		t.Errorf("both did it alike, but got %+v", b)
	}
}

func TestBlameForAFactorOfTheDesign(t *testing.T) {
	const more = ", f3: {kind: filter, from: f2, where: n > 1}, w3: {kind: output, from: f3, store: t}"
	for factor, want := range map[string]string{"measure: BN, max: 2": "second", "measure: BN, of: second, max: 1": "second"} {
		dir, text := t.TempDir(), fmt.Sprintf(twoFilters, factor)
		blamed(t, dir, text, "1", "1")
		b := blamed(t, dir, strings.Replace(text, "MORE", more, 1), "1", "1")
		if b.Process != want || b.Run != 2 || !strings.Contains(strings.Join(b.Evidence, ""), "The design of second had changed since run 1.") {
			t.Errorf("%s: got %+v", factor, b)
		}
	}
	// When both have changed, a factor of the whole design has two suspects, and a factor of one process has that one.
	for factor, want := range map[string]string{"measure: BN, max: 2": "[first second]", "measure: BN, of: second, max: 1": "second[]"} {
		dir, text := t.TempDir(), fmt.Sprintf(twoFilters, factor)
		blamed(t, dir, text, "1", "1")
		if b := blamed(t, dir, strings.NewReplacer("MORE", more, "n > 0", "n >= 1").Replace(text), "1", "1"); b.Process+fmt.Sprint(b.Suspects) != want {
			t.Errorf("%s: got %+v", factor, b)
		}
	}
}
