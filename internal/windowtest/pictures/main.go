// Pictures retakes the manual's pictures of the window. Run it from the top of the repository:
//
//	go run ./internal/windowtest/pictures
package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"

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
	stage := image.Rectangle{Min: windowtest.Stage.Min.Mul(scale), Max: windowtest.Stage.Max.Mul(scale)}
	tasks := screen.Await("the example is drawn", draw.Light[draw.Surface], stage)
	screen.Key("ctrl+r")
	screen.Await("the run has ended", draw.Light[draw.AccentSoft], stage)
	screen.Click(image.Pt(tasks.Min.X+tasks.Dx()*2/5, tasks.Min.Y+10*scale)) // the first lookup
	screen.Move(image.Pt(stage.Min.X, stage.Max.Y))
	screen.Await("the lookup's rows show", draw.Light[draw.Ink], image.Rectangle{Min: windowtest.Panel.Min.Mul(scale), Max: windowtest.Panel.Max.Mul(scale)})
	screen.Save(filepath.Join("docs", "images", "window.png"))
	return screen.Err()
}
