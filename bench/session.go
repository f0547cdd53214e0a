package main

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"millrace/internal/windowtest"
)

// tick is the period at which the toolkit looks for input.
const tick = time.Second / 60

// session is a program's window on a virtual display of its own.
type session struct {
	screen *windowtest.Screen
	*windowtest.Probe
}

// inWindow opens a window as a new user, waits until the program is at rest, and calls use.
func inWindow(dir, program string, arguments []string, use func(*session) error) error {
	home, err := os.MkdirTemp(dir, "home")
	if err != nil {
		return err
	}
	screen := windowtest.Start(program, home, 1, arguments...)
	w := &session{screen, screen.Probe()}
	w.rest()
	err = use(w)
	if log := screen.Close(); screen.Err() != nil || err != nil {
		return fmt.Errorf("%w\n%s", errors.Join(screen.Err(), err), log)
	}
	return nil
}

// rest waits until the program has done its background work.
func (w *session) rest() {
	const span, idle = 300 * time.Millisecond, 10 // idle in CPU milliseconds
	w.screen.Until("the program is at rest", func() bool {
		before := w.cpu()
		time.Sleep(span)
		return w.cpu()-before <= idle
	})
}

// status reads a number from the program's line in /proc, by its place after the name. It is 0 where there is no /proc.
func (w *session) status(place int) float64 {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", w.screen.Process()))
	fields := strings.Fields(string(line[strings.LastIndexByte(string(line), ')')+1:]))
	if place >= len(fields) {
		return 0
	}
	value, _ := strconv.ParseFloat(fields[place], 64)
	return value
}

// cpu is the milliseconds that all the program's threads have used, software GL included.
func (w *session) cpu() float64 { return 10 * (w.status(11) + w.status(12)) }

// memory is the program's resident MB.
func (w *session) memory() float64 { return w.status(21) * float64(os.Getpagesize()) / 1e6 }

// timing sums up a series of waits, in milliseconds.
type timing struct{ median, p95, cpu float64 }

func (w *session) series(count int, one func(i int) time.Duration) timing {
	waits, before := make([]time.Duration, count), w.cpu()
	for i := range waits {
		time.Sleep(rand.N(tick)) // a hand keeps no time with the toolkit
		waits[i] = one(i)
	}
	slices.Sort(waits)
	return timing{waits[count/2].Seconds() * 1e3, waits[(count*95+99)/100-1].Seconds() * 1e3, (w.cpu() - before) / float64(count)}
}

// frames times each input until a frame shows a change in the diagram's part of the window.
func (w *session) frames(what string, count int, input func(i int)) timing {
	shown := w.Pixels(windowtest.Stage)
	return w.series(count, func(i int) time.Duration {
		return w.Time(what, func() { input(i) }, func() bool {
			before := shown
			shown = w.Pixels(windowtest.Stage)
			return shown != before
		})
	})
}

// wander returns step i of a walk that goes to and fro near a point, and never stands still.
func wander(from image.Point, i int) image.Point {
	fold := func(n, span int) int { return max(n%(2*span)-span, span-n%(2*span)) }
	return from.Add(image.Pt(10+3*fold(i+10, 10), 2*fold(i+7, 7)))
}
