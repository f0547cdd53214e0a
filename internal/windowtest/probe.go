package windowtest

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// Probe times a window from outside. It gives input to the display server and hears from the
// server of each frame that the program presents. Its failures are its Screen's.
type Probe struct {
	screen *Screen
	conn   *xgb.Conn
	window xproto.Window
	frames chan time.Time
}

// Probe connects to the display. The connection ends with the display.
func (s *Screen) Probe() *Probe {
	p := &Probe{screen: s, frames: make(chan time.Time, 4096)}
	if s.err == nil {
		s.err = p.connect()
	}
	return p
}

func (p *Probe) connect() error {
	window, err := strconv.ParseUint(p.screen.window, 10, 32)
	if err != nil {
		return err
	}
	display := ""
	for _, setting := range p.screen.env {
		if name, ok := strings.CutPrefix(setting, "DISPLAY="); ok {
			display = name // the last is ours
		}
	}
	xgb.Logger = log.New(io.Discard, "", 0)
	if p.conn, err = xgb.NewConnDisplay(display); err != nil {
		return fmt.Errorf("connecting to the virtual display: %w", err)
	}
	if err := errors.Join(xtest.Init(p.conn), damage.Init(p.conn)); err != nil {
		return err
	}
	p.window = xproto.Window(window)
	_, errVersion := damage.QueryVersion(p.conn, 1, 1).Reply()
	watch, errID := damage.NewDamageId(p.conn)
	if err := errors.Join(errVersion, errID); err != nil {
		return err
	}
	go p.listen()
	return damage.CreateChecked(p.conn, watch, xproto.Drawable(window), damage.ReportLevelRawRectangles).Check()
}

func (p *Probe) listen() {
	for {
		event, err := p.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		// A frame may come in strips, and is whole when the last row has come.
		if e, ok := event.(damage.NotifyEvent); ok && int(e.Area.Y)+int(e.Area.Height) >= int(e.Geometry.Height) {
			select {
			case p.frames <- time.Now():
			default: // nobody is timing
			}
		}
	}
}

func (p *Probe) send(kind, detail byte, at image.Point) {
	if p.screen.err == nil {
		xtest.FakeInput(p.conn, kind, detail, 0, 0, int16(at.X), int16(at.Y), 0)
	}
}

// Move moves the pointer.
func (p *Probe) Move(to image.Point) { p.send(xproto.MotionNotify, 0, to) }

// Button is a button of the mouse, or a notch of its wheel.
type Button byte

// The buttons.
const (
	Primary   Button = 1
	Wheel     Button = 2
	WheelUp   Button = 4
	WheelDown Button = 5
)

// Press presses a button.
func (p *Probe) Press(b Button) { p.send(xproto.ButtonPress, byte(b), image.Point{}) }

// Release releases a button.
func (p *Probe) Release(b Button) { p.send(xproto.ButtonRelease, byte(b), image.Point{}) }

// Key is a key, by its code on the virtual display's keyboard.
type Key byte

// The keys.
const (
	Control Key = 37
	H       Key = 43
	Shift   Key = 50
	Z       Key = 52
	Left    Key = 113
	Right   Key = 114
	Delete  Key = 119
)

// Hold presses a key.
func (p *Probe) Hold(key Key) { p.send(xproto.KeyPress, byte(key), image.Point{}) }

// LetGo releases a key.
func (p *Probe) LetGo(key Key) { p.send(xproto.KeyRelease, byte(key), image.Point{}) }

// Chord presses keys together.
func (p *Probe) Chord(keys ...Key) {
	for _, key := range keys {
		p.Hold(key)
	}
	for i := range keys {
		p.LetGo(keys[len(keys)-1-i])
	}
}

// Pixels returns what an area of the window shows, in a form that is only good for comparing.
func (p *Probe) Pixels(area image.Rectangle) string {
	if p.screen.err != nil {
		return ""
	}
	reply, err := xproto.GetImage(p.conn, xproto.ImageFormatZPixmap, xproto.Drawable(p.window),
		int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()), 0xffffff).Reply()
	if err != nil {
		p.screen.err = fmt.Errorf("reading the window: %w", err)
		return ""
	}
	return string(reply.Data)
}

// Time gives input, and returns how long it was until a frame was presented that answers it.
func (p *Probe) Time(what string, input func(), answered func() bool) time.Duration {
	for len(p.frames) > 0 {
		<-p.frames
	}
	start, deadline := time.Now(), time.After(patience)
	input()
	for p.screen.err == nil {
		select {
		case presented := <-p.frames:
			if !answered() {
				continue
			}
			for len(p.frames) > 0 { // what was seen may have been a later frame
				presented = <-p.frames
			}
			return presented.Sub(start)
		case <-deadline:
			p.screen.err = errors.New("gave up waiting for " + what)
		}
	}
	return 0
}

// Process returns the id of the program's process.
func (s *Screen) Process() int {
	if s.program == nil || s.program.Process == nil {
		return 0
	}
	return s.program.Process.Pid
}
