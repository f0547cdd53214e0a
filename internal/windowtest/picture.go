package windowtest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"time"
)

// Picture returns what the display shows.
func (s *Screen) Picture() *image.RGBA {
	dump := s.dump()
	if s.err != nil {
		return &image.RGBA{}
	}
	var picture *image.RGBA
	picture, s.err = decodeDump(dump)
	return picture
}

func (s *Screen) dump() []byte {
	if s.err != nil {
		return nil
	}
	dump, err := s.command("xwd", "-root", "-silent").Output()
	if err != nil {
		s.err = fmt.Errorf("taking a picture with xwd: %w", err)
	}
	return dump
}

// decodeDump reads an X window dump of a true-colour, little-endian display.
func decodeDump(dump []byte) (*image.RGBA, error) {
	const headerWords, colorSize = 25, 12
	if len(dump) < 4*headerWords {
		return &image.RGBA{}, errors.New("the window dump has no header")
	}
	word := func(i int) int { return int(binary.BigEndian.Uint32(dump[4*i:])) }
	start, width, height, depth, stride := word(0)+colorSize*word(19), word(4), word(5), word(11)/8, word(12)
	if depth < 3 || len(dump) < start+stride*height {
		return &image.RGBA{}, errors.New("the window dump is not a whole true-colour picture")
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			p := dump[start+y*stride+x*depth:]
			picture.SetRGBA(x, y, color.RGBA{p[2], p[1], p[0], 255})
		}
	}
	return picture, nil
}

// Settle waits until the picture stops changing, but for a blinking cursor.
func (s *Screen) Settle() {
	const cursorPixels, stillFrames = 200, 3
	before, still := s.dump(), 0
	s.Until("the window is still", func() bool {
		time.Sleep(pause / 2)
		now, changed := s.dump(), 0
		for i := 0; i < min(len(now), len(before)); i += 4 {
			if now[i] != before[i] {
				changed++
			}
		}
		if before, still = now, still+1; changed > cursorPixels {
			still = 0
		}
		return still == stillFrames
	})
}

// Find returns the bounds of the pixels of one colour in an area. They are empty if there are none.
func (s *Screen) Find(c color.RGBA, area image.Rectangle) image.Rectangle {
	picture, found := s.Picture(), image.Rectangle{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if picture.RGBAAt(x, y) == c {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

// Await waits for a colour to show in an area, and returns its bounds once the window is still.
func (s *Screen) Await(what string, c color.RGBA, area image.Rectangle) image.Rectangle {
	s.Until(what, func() bool { return !s.Find(c, area).Empty() })
	s.Settle()
	return s.Find(c, area)
}

// Save writes what the display shows as a PNG file.
func (s *Screen) Save(path string) {
	picture := s.Picture()
	if s.err != nil {
		return
	}
	if s.err = os.MkdirAll(filepath.Dir(path), 0o777); s.err != nil {
		return
	}
	file, err := os.Create(path)
	if err != nil {
		s.err = err
		return
	}
	s.err = errors.Join((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(file, picture), file.Close())
}
