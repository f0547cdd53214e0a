package editor

import (
	"cmp"
	"os"
	"testing"
	"time"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/layout"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/model"
)

func TestMain(m *testing.M) {
	layout.ServeIfChild()
	os.Exit(m.Run())
}

const orders = `# Large orders.
millrace: 1
params: {limit: "5", unused: x}
connections:
  dw: {driver: duckdb, path: out/dw.duckdb}
stores:
  orders: {file: data/orders.csv}   # from the shop
  large: {connection: dw, table: large}
processes:
  load:
    tasks:
      read: {kind: input, store: orders} # as typed
      keep:
        kind: filter
        label: Große Aufträge
        from: read
        where: "quantity > CAST(param('limit') AS int)"

      write: {kind: output, from: keep, store: large}
      spare: {kind: sort}
layout:
  read: [100, 200]
  keep: [300, 200]  # the middle
  write: [700, 200]
  spare: [340, 500]
`

// desk is a Host without a window, worked through the real gesture machine. Its camera is at life size.
type desk struct {
	*Editor
	t              *testing.T
	history        *model.History
	machine        gesture.Machine
	now            time.Time
	lagging        bool   // the drawing does not follow edits by itself, as in a large process
	level          string // on show, in place of the first process
	latest         *design.Drawing
	shown, overlay *draw.Scene
	hidden         map[string]bool
	chosen         Choice
	refusal        error
	kind           *KindQuestion
	text           *TextQuestion
}

func newDesk(t *testing.T, path, text string) *desk {
	d := &desk{t: t, history: model.NewHistory(model.Parse(path, []byte(text))), latest: design.Read(model.New(), "", true)}
	d.Editor = New(d)
	d.machine = gesture.Machine{Handlers: d.Handlers(), Pan: func(draw.Point) {}}
	d.redraw()
	return d
}

func (d *desk) Scenario() *model.Scenario { return d.history.Current() }
func (d *desk) Viewport() (draw.Camera, draw.Point) {
	return draw.Camera{Zoom: 1}, draw.Pt(1600, 1000)
}
func (d *desk) SetScene(s *draw.Scene, hidden map[string]bool) { d.shown, d.hidden = s, hidden }
func (d *desk) SetOverlay(s *draw.Scene)                       { d.overlay = s }
func (d *desk) Reveal(draw.Rect)                               {}
func (d *desk) Chose(c Choice)                                 { d.chosen = c }
func (d *desk) Refuse(err error)                               { d.refusal = err }
func (d *desk) AskKind(q KindQuestion)                         { d.kind = &q }
func (d *desk) AskText(q TextQuestion)                         { d.text = &q }
func (d *desk) ShowMenu(draw.Point)                            {}
func (d *desk) ShowRows()                                      {}
func (d *desk) Apply(s *model.Scenario) {
	if d.history.Push(s); !d.lagging {
		d.redraw()
	}
}

func (d *desk) redraw() {
	d.latest = d.latest.Next(d.Scenario(), cmp.Or(d.level, edit.FirstProcess(d.Scenario())), true)
	if err := d.latest.Place(d.t.Context(), nil); err != nil {
		d.t.Fatal(err)
	}
	scene, err := d.latest.Scene(d.t.Context(), design.Marks{})
	if err != nil {
		d.t.Fatal(err)
	}
	d.Show(d.latest, scene)
}

func (d *desk) pointer(at draw.Point, shift bool) gesture.Pointer {
	p := gesture.Pointer{At: at, View: at, Shift: shift, Hit: d.overlay.Hit(at, 5)}
	if p.Hit == "" {
		p.Hit = d.shown.Hit(at, 5)
	}
	return p
}

// hold presses at one point and moves to another.
func (d *desk) hold(from, to draw.Point, shift bool) {
	d.machine.Move(d.pointer(from, shift))
	d.machine.Down(d.pointer(from, shift), gesture.Primary)
	d.machine.Move(d.pointer(from.Lerp(to, 0.5), shift))
	d.machine.Move(d.pointer(to, shift))
}

func (d *desk) release(at draw.Point, shift bool) {
	d.now = d.now.Add(time.Second)
	d.machine.Up(d.pointer(at, shift), d.now)
}

func (d *desk) drag(from, to draw.Point) {
	d.hold(from, to, false)
	d.release(to, false)
}

func (d *desk) click(at draw.Point) { d.drag(at, at) }

func (d *desk) tasks() model.Value { return edit.Tasks(d.Scenario(), d.process()) }

func (d *desk) at(id string) draw.Point { return d.drawing.Node(id).Center }

func (d *desk) exit(id string) draw.Point { return d.handle(d.drawing.Node(id), 0).Rect.Center() }

func (d *desk) carry(cargo Cargo, to draw.Point) {
	drag := d.Carry(cargo)
	drag.Move(d.pointer(to, false))
	drag.Drop(d.pointer(to, false))
}

func (d *desk) bytes() string {
	d.t.Helper()
	text, err := d.Scenario().Bytes()
	if err != nil {
		d.t.Fatal(err)
	}
	return string(text)
}

// want checks settings, given as task, key and value, and so on.
func (d *desk) want(settings ...string) {
	d.t.Helper()
	for ; len(settings) > 0; settings = settings[3:] {
		if got := d.tasks().Get(settings[0]).Get(settings[1]).Text(); got != settings[2] {
			d.t.Errorf("%s of %s is %q, want %q, in\n%s", settings[1], settings[0], got, settings[2], d.bytes())
		}
	}
}
