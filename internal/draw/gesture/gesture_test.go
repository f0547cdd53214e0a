package gesture

import (
	"strings"
	"testing"
	"time"

	"millrace/internal/draw"
)

type record []string

func (r *record) note(word string) func(Pointer) { return func(Pointer) { *r = append(*r, word) } }
func (r *record) Move(p Pointer)                 { r.note("move")(p) }
func (r *record) Drop(p Pointer)                 { r.note("drop")(p) }
func (r *record) Cancel()                        { r.note("cancel")(Pointer{}) }

func TestGestures(t *testing.T) {
	box := func(x float64) Pointer { return Pointer{View: draw.Pt(x, 0), Hit: "box"} }
	now := time.Now()
	for want, play := range map[string]func(*Machine){
		"press click":     func(m *Machine) { m.Down(box(0), Primary); m.Move(box(2)); m.Up(box(2), now) },
		"press move drop": func(m *Machine) { m.Down(box(0), Primary); m.Up(box(50), now) },
		"press move cancel": func(m *Machine) {
			m.Down(box(0), Primary)
			m.Move(box(9))
			m.Cancel()
			m.Move(box(20))
			m.Up(box(20), now)
		},
		"press pan": func(m *Machine) { m.Down(Pointer{}, Primary); m.Move(box(9)); m.Up(box(9), now) },
		"menu":      func(m *Machine) { m.Down(box(0), Secondary); m.Up(box(0), now) },
		"press click press double": func(m *Machine) {
			m.Down(box(0), Primary)
			m.Up(box(0), now)
			m.Down(box(0), Primary)
			m.Up(box(0), now)
		},
	} {
		var r record
		m := Machine{Pan: func(draw.Point) { r = append(r, "pan") }}
		m.Handlers = Handlers{Press: r.note("press"), Click: r.note("click"), DoubleClick: r.note("double"), Menu: r.note("menu")}
		m.Drag = func(start Pointer) Drag {
			if start.Hit == "" {
				return nil
			}
			return &r
		}
		if play(&m); strings.Join(r, " ") != want {
			t.Errorf("got %q, want %q", r, want)
		}
	}
}
