package eventspanel

import (
	"testing"
	"time"

	"millrace/internal/events"
)

func TestTheChartsMoveOnAndThenRest(t *testing.T) {
	var m meter
	began := time.Unix(1000, 0)
	read := func(seconds int, handled int64) (reading, bool) {
		stats := events.Stats{Started: began, Handled: handled, ETLets: []events.ETLetStats{{ID: "a", Succeeded: handled}}}
		return m.read(stats, began.Add(time.Duration(seconds)*time.Second))
	}
	early, _ := read(0, 3)
	read(1, 5)
	later, changed := read(4, 12)
	want := trace{slots - 3: 5, slots - 1: 7}
	if !changed || later.handled != want || later.parts["a"] != want {
		t.Errorf("5 events, a pause and 7 more are drawn as %v and %v", later.handled, later.parts["a"])
	}
	if early.parts["a"] != (trace{slots - 1: 3}) {
		t.Error("a reading changed after it was handed out")
	}
	if _, changed := read(5, 12); changed {
		t.Error("the same picture was painted again")
	}
	if flat, _ := read(500, 12); flat.handled != (trace{}) {
		t.Errorf("old events still show: %v", flat.handled)
	}
	if _, changed := read(600, 12); changed {
		t.Error("an idle container repaints the window")
	}
}

func TestFiguresAreShort(t *testing.T) {
	for got, want := range map[string]string{
		figure(0): "0", figure(100): "100", figure(12.5): "12.5", figure(-12345.6): "-12,346", figure(0.00123): "0.00123",
		span(250 * time.Microsecond): "0.3 ms", span(8100 * time.Microsecond): "9 ms", span(2540 * time.Millisecond): "2.5 s", span(time.Hour): "60 min",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
