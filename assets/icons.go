package assets

import _ "embed" // for the icons

//go:embed icons/strokes.txt
var iconStrokes string

// Icons returns the line drawings of the task kinds and of the window's buttons, one a line.
func Icons() string { return iconStrokes }

//go:embed icons/app.png
var appIcon []byte

// AppIcon returns the program's icon as a PNG file. Its source is icons/app.svg.
func AppIcon() []byte { return appIcon }
