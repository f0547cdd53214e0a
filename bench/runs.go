package main

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"millrace/internal/draw"
	"millrace/internal/run/history/historytest"
	"millrace/internal/windowtest"
)

const (
	pastRuns       = 10_000
	slowestOpening = 200 // ms at the median
)

// newestRun is a bare part of the first line of the Runs panel's list, which is tinted once the runs are there.
var newestRun = image.Pt(windowtest.Panel.Min.X+212, windowtest.Panel.Min.Y+10)

// runs times the first opening of the Runs panel on a long history, each time in a new window.
func runs(s *setup) (broken []string, err error) {
	file := filepath.Join(s.dir, "past.etl.yaml")
	for path, text := range map[string]string{file: steppedScenario, filepath.Join(s.dir, "sales.csv"): "id,code,amount\n1,c1,5\n"} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	if out, err := exec.Command(s.millrace, "run", file).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the first run: %w\n%s", err, out)
	}
	if err := historytest.Repeat(file, pastRuns); err != nil {
		return nil, err
	}
	waits, spot := make([]time.Duration, s.repeats), image.Rectangle{newestRun, newestRun.Add(image.Pt(1, 1))}
	for i := range waits {
		err := inWindow(s.dir, s.millrace, []string{file}, func(w *session) error {
			before := w.Pixels(spot)
			waits[i] = w.Time("the runs to show", func() { w.Chord(windowtest.Control, windowtest.Shift, windowtest.H) }, func() bool { return w.Pixels(spot) != before })
			if w.screen.Picture().RGBAAt(newestRun.X, newestRun.Y) != draw.Light[draw.AccentSoft] {
				return fmt.Errorf("the newest run is not at %v", newestRun)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(waits)
	median := waits[len(waits)/2].Seconds() * 1e3
	fmt.Printf("\n| From a key to its frame, ms | Median | Slowest |\n|---|--:|--:|\n| Open the Runs panel on 10,000 runs | %.1f | %.1f |\n", median, waits[len(waits)-1].Seconds()*1e3)
	if median > slowestOpening {
		broken = append(broken, "opening the Runs panel")
	}
	return broken, nil
}
