package windowtest

import "image"

// Places in a fresh window at scale 1.
var (
	Stage         = image.Rect(200, 112, 960, 486) // the diagram, clear of its zoom buttons
	Panel         = image.Rect(200, 574, 960, 716)
	PaletteSearch = image.Pt(80, 88)
	FirstFound    = image.Pt(70, 150)   // the first kind in the palette
	FirstStore    = image.Pt(70, 609)   // in the outline, under one process
	FirstSetting  = image.Pt(1080, 213) // the inspector's field under a task's name
)

// Middle returns the centre of a rectangle.
func Middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
