package main

import (
	"errors"
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"time"

	"millrace/internal/draw"
	"millrace/internal/windowtest"
	"millrace/internal/words"
)

const (
	framesTimed  = 120
	slowestFrame = 50 // ms at the 95th percentile
	mostGrowth   = 30 // MB while zooming
)

var middle = windowtest.Middle(windowtest.Stage)

// window times panning, zooming and dragging in the Design view, beside an empty window.
func window(s *setup) (broken []string, err error) {
	empty := filepath.Join(s.dir, "emptywindow")
	if out, err := exec.Command("go", "build", "-o", empty, "millrace/ui/internal/emptywindow").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the empty window: %w\n%s", err, out)
	}
	fmt.Println("\n| From input to frame, ms | Median | 95th percentile | CPU |\n|---|--:|--:|--:|")
	row := func(name string, t timing) { fmt.Printf("| %s | %.1f | %.1f | %.1f |\n", name, t.median, t.p95, t.cpu) }
	err = inWindow(s.dir, empty, nil, func(w *session) error {
		row("Empty window", w.frames("the dot to move", framesTimed, func(i int) { w.Move(wander(middle, i)) }))
		return nil
	})
	if err != nil {
		return nil, err
	}
	memory := "\n| Memory, MB | After opening | Growth while zooming |\n|---|--:|--:|\n"
	for _, size := range []struct {
		tasks int
		limit float64
	}{{2_000, 25}, {20_000, 33}} {
		file, err := writeDrawing(s.dir, size.tasks, 5)
		if err != nil {
			return nil, err
		}
		name := words.Number(int64(size.tasks)) + " tasks"
		report := func(gesture string, t timing) {
			if row(name+", "+gesture, t); t.median > size.limit || t.p95 > slowestFrame {
				broken = append(broken, gesture+" with "+name)
			}
		}
		err = inWindow(s.dir, s.millrace, []string{file}, func(w *session) error {
			opened := w.memory()
			report("pan", w.pan())
			report("zoom", w.zoom(framesTimed, 1))
			near, growth := w.zoomAllTheWay()
			report("zoom to close up", near)
			if memory += fmt.Sprintf("| %s | %.0f | %.0f |\n", name, opened, growth); growth > mostGrowth {
				broken = append(broken, "memory while zooming with "+name)
			}
			task, err := w.findTask()
			if err == nil {
				report("drag", w.hold(windowtest.Primary, task))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	fmt.Print(memory)
	return broken, nil
}

func (w *session) pan() timing {
	defer w.fit()
	return w.hold(windowtest.Wheel, middle)
}

// hold times the moves of the pointer with a button down, from the first to the last.
func (w *session) hold(button windowtest.Button, from image.Point) timing {
	w.Move(from)
	w.rest()
	w.Press(button)
	w.rest()
	defer w.Release(button)
	return w.frames("a move to show", framesTimed, func(i int) { w.Move(wander(from, i)) })
}

// zoom turns the wheel some notches one way and as many back, again and again. One notch is outwards,
// so that every task stays in view; more are inwards.
func (w *session) zoom(count, notches int) timing {
	ways := [2]windowtest.Button{windowtest.WheelUp, windowtest.WheelDown}
	if notches == 1 {
		ways[0], ways[1] = ways[1], ways[0]
	}
	w.Move(middle)
	w.Hold(windowtest.Control)
	defer w.LetGo(windowtest.Control)
	w.rest()
	return w.frames("a zoom to show", count, func(i int) {
		w.Press(ways[i/notches%2])
		w.Release(ways[i/notches%2])
	})
}

// zoomAllTheWay goes from the whole drawing to over fifty times as near and back. It returns the
// times of the first round, which finds no letter drawn before, and the most that memory grew in two.
func (w *session) zoomAllTheWay() (first timing, growth float64) {
	const notches = 29
	before := w.memory()
	first = w.zoom(2*notches, notches)
	growth = max(0, w.memory()-before)
	w.zoom(2*notches, notches)
	return first, max(growth, w.memory()-before)
}

func (w *session) fit() {
	w.screen.Key("ctrl+0")
	w.rest()
}

// outlineFrom returns the first pixel of a shape's outline, reading on from a point.
func (w *session) outlineFrom(start image.Point) image.Point {
	picture := w.screen.Picture()
	for y := start.Y; y < windowtest.Stage.Max.Y; y++ {
		for x := start.X; x < windowtest.Stage.Max.X; x++ {
			if picture.RGBAAt(x, y) == draw.Light[draw.Border] {
				return image.Pt(x, y)
			}
		}
	}
	return start
}

// findTask returns a point where a drag moves a task, which the window's title shows as a change to the file.
func (w *session) findTask() (image.Point, error) {
	unchanged := w.screen.Title()
	for i := range 6 {
		w.fit()
		at := w.outlineFrom(middle.Add(image.Pt(0, 9*i))).Add(image.Pt(1, 1))
		w.Move(at)
		time.Sleep(5 * tick)
		w.Press(windowtest.Primary)
		for step := range 4 {
			time.Sleep(5 * tick)
			w.Move(wander(at, step))
		}
		w.rest()
		w.Release(windowtest.Primary)
		if w.rest(); w.screen.Title() != unchanged {
			w.Chord(windowtest.Control, windowtest.Z)
			w.fit()
			return at, nil
		}
	}
	return middle, errors.New("found no task to drag")
}
