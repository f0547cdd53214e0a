package main

import (
	"errors"
	"fmt"
	"image"
	"time"

	"millrace/internal/windowtest"
	"millrace/internal/words"
)

const (
	editColumns = 50
	slowestEdit = 100 // ms on the small design
	mostScaling = 12  // times that, on the large one
)

// figures is the part of the Metrics pane that holds the overall measures.
var figures = image.Rect(1070, 598, 1170, 716)

// edits times a change to the design until the window shows its new measures, which come after its diagnostics.
func edits(s *setup) (broken []string, err error) {
	fmt.Println("\n| From an edit to fresh diagnostics and metrics, ms | Median | Slowest | CPU |\n|---|--:|--:|--:|")
	var medians [2]float64
	for i, tasks := range [2]int{500, 5_000} {
		file, err := writeDrawing(s.dir, tasks, editColumns)
		if err != nil {
			return nil, err
		}
		err = inWindow(s.dir, s.millrace, []string{file}, func(w *session) error {
			t, err := w.edit()
			medians[i] = t.median
			fmt.Printf("| %s tasks of %d columns | %.0f | %.0f | %.0f |\n", words.Number(int64(tasks)), editColumns, t.median, t.p95, t.cpu)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	fmt.Printf("\nTen times the size takes %.1f times as long.\n", medians[1]/medians[0])
	if medians[0] > slowestEdit {
		broken = append(broken, "an edit of 500 tasks")
	}
	if medians[1] > mostScaling*medians[0] {
		broken = append(broken, "an edit of 5,000 tasks")
	}
	return broken, nil
}

// edit deletes two tasks, then undoes and redoes the second deletion. Neither state is the saved design, whose results the window keeps.
func (w *session) edit() (timing, error) {
	seen := map[string]bool{w.Pixels(figures): true}
	for i := 0; len(seen) < 3; i++ {
		if i == 10 {
			return timing{}, errors.New("deleting tasks did not change the metrics")
		}
		w.screen.Click(w.outlineFrom(middle.Add(image.Pt(0, 9*i))).Add(image.Pt(1, 1)))
		w.Chord(windowtest.Delete)
		w.rest()
		seen[w.Pixels(figures)] = true
	}
	keys := [2][]windowtest.Key{{windowtest.Control, windowtest.Z}, {windowtest.Control, windowtest.Shift, windowtest.Z}}
	var results [2]string
	for i := range keys {
		w.Chord(keys[i]...)
		w.rest()
		results[i] = w.Pixels(figures)
	}
	if results[0] == results[1] {
		return timing{}, errors.New("undoing did not change the metrics")
	}
	return w.series(10, func(i int) time.Duration {
		defer w.rest()
		return w.Time("fresh metrics", func() { w.Chord(keys[i%2]...) }, func() bool { return w.Pixels(figures) == results[i%2] })
	}), nil
}
