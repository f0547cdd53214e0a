// Pictures retakes the manual's pictures of the window. Run it from the top of the repository:
//
//	make pictures
package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/windowtest"
)

// scale makes the pictures sharp on a fine screen.
const scale = 2

func main() {
	dir, err := os.MkdirTemp("", "millrace-pictures")
	if err == nil {
		err = errors.Join(take(dir), os.RemoveAll(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func take(dir string) error {
	program, err := windowtest.Build(dir)
	if err != nil {
		return err
	}
	screen := windowtest.Start(program, dir, scale)
	defer screen.Close()
	shoot := func(name string) { screen.Save(filepath.Join("docs", "images", name+".png")) }
	choose := func(list, name string) {
		screen.Key(list)
		screen.Type(name)
		screen.Key("Return")
	}
	const find, command = "ctrl+f", "ctrl+k"
	stage, panel := scaled(windowtest.Stage), scaled(windowtest.Panel)

	tasks := screen.Await("the example is drawn", draw.Light[draw.Surface], stage)
	screen.Key("ctrl+r")
	screen.Await("the run has ended", draw.Light[draw.AccentSoft], stage)
	screen.Click(image.Pt(tasks.Min.X+tasks.Dx()*2/5, tasks.Min.Y+10*scale)) // the first lookup
	screen.Move(image.Pt(stage.Min.X, stage.Max.Y))
	screen.Await("the lookup's rows show", draw.Light[draw.Ink], panel)
	shoot("window")

	choose(find, "Find product")
	screen.Key("n")
	shoot("adding")
	screen.Key("Escape")

	screen.Key("ctrl+t")
	choose(command, "Database table")
	screen.Settle()
	shoot("tables")
	screen.Key("Escape")

	choose(find, "Keep shipped")
	choose(command, "Show Problems")
	screen.Key("ctrl+Return", "Tab", "ctrl+a")
	screen.Type("staus = 'shipped'")
	screen.Await("the fault is marked", draw.Dark[draw.Danger], stage)
	shoot("repairing")

	screen.Key("ctrl+z", "ctrl+t")
	choose(command, "Start screen")
	screen.Settle()
	shoot("start")

	choose(command, "Order events")
	screen.Until("the example opens", func() bool { return strings.Contains(screen.Title(), "order-events") })
	screen.Key("ctrl+shift+d")
	screen.Settle()
	screen.Key("shift+Tab", "Return") // Send all
	screen.Await("the samples have taken effect", draw.Light[draw.Success], stage)
	screen.Key("Escape")
	screen.Settle()
	shoot("events")
	return screen.Err()
}

func scaled(r image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: r.Min.Mul(scale), Max: r.Max.Mul(scale)}
}
