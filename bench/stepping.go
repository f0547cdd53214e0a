package main

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"time"

	"millrace/internal/windowtest"
)

const (
	steppedTokens = 100_000
	fewTokens     = 100
	slowestStep   = 20 // ms at the median
)

// stepCounter is where the Petri net view says which step it shows.
var stepCounter = image.Rect(820, 476, 962, 494)

const steppedScenario = `millrace: 1
stores:
  sales: {file: sales.csv, columns: {id: int, code: text, amount: int}}
  codes: {columns: {sk: int, code: text}, rows: [[1, c0], [2, c1], [3, c2]]}
  facts: {file: facts.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: sales}
      key: {kind: lookup, from: read, store: codes, match: {code: code}, take: {code: sk}}
      positive: {kind: filter, from: key, where: amount > 0}
      write: {kind: output, from: positive, store: facts, mode: replace}
`

// stepping times a step and a step back in the Petri net view, with the Marking panel open, until the frame that shows it.
// The same window with few tokens is the baseline: it shows what a frame costs.
func stepping(s *setup) (broken []string, err error) {
	fmt.Println("\n| From a key to its frame, ms | Median | 95th percentile |\n|---|--:|--:|")
	if _, err := s.stepAmong(fewTokens); err != nil {
		return nil, err
	}
	return s.stepAmong(steppedTokens)
}

func (s *setup) stepAmong(tokens int) (broken []string, err error) {
	var rows strings.Builder
	rows.WriteString("id,code,amount\n")
	for i := range tokens {
		fmt.Fprintf(&rows, "%d,c%d,%d\n", i, i%3, i%100)
	}
	file := filepath.Join(s.dir, "stepped.etl.yaml")
	for path, text := range map[string]string{file: steppedScenario, filepath.Join(s.dir, "sales.csv"): rows.String()} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	err = inWindow(s.dir, s.millrace, []string{file}, func(w *session) error {
		w.screen.Press("ctrl+3")
		w.rest()
		w.screen.Key("ctrl+k")
		w.screen.Type("Rows to start from")
		w.screen.Key("Return")
		w.screen.Key("BackSpace", "Return") // no limit on the rows
		w.rest()
		w.screen.Key("Right") // the first step opens the panel
		for _, move := range []struct {
			name string
			key  windowtest.Key
		}{{"Step", windowtest.Right}, {"Step back", windowtest.Left}} {
			t := w.series(20, func(int) time.Duration {
				w.rest()
				before := w.Pixels(stepCounter)
				return w.Time("a step to show", func() { w.Chord(move.key) }, func() bool { return w.Pixels(stepCounter) != before })
			})
			if fmt.Printf("| %s, %d tokens | %.1f | %.1f |\n", move.name, tokens, t.median, t.p95); t.median > slowestStep {
				broken = append(broken, strings.ToLower(move.name)+" with 100,000 tokens")
			}
		}
		return nil
	})
	return broken, err
}
