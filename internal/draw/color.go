package draw

import "image/color"

// Color is a role that a Palette turns into a colour. The zero value paints nothing.
type Color uint8

// The colour roles. A soft role is a tint, for a fill under text of the plain role.
const (
	None     Color = iota
	Paper          // the diagram's background
	Panel          // the window around the diagram
	Surface        // the inside of a shape
	Sunken         // a header band, a store, a field
	Hairline       // separators and the grid
	Border         // the outline of a shape
	Wire           // arrows
	Muted          // secondary text
	Ink            // text
	Accent
	AccentSoft
	OnAccent // text on Accent, Danger, Warning or Success
	Danger
	DangerSoft
	Warning
	WarningSoft
	Success
	SuccessSoft
	colorCount
)

// Palette gives each role its colour.
type Palette [colorCount]color.RGBA

// Light is the palette of the light theme and of exported pictures.
var Light = &Palette{
	Paper: hex(0xfbfcfd), Panel: hex(0xf4f6f8), Surface: hex(0xffffff), Sunken: hex(0xebeff3),
	Hairline: hex(0xdde2e8), Border: hex(0xa9b4c0), Wire: hex(0x748190), Muted: hex(0x5d6a79), Ink: hex(0x1b2530),
	Accent: hex(0x0b7591), AccentSoft: hex(0xdff1f6), OnAccent: hex(0xffffff),
	Danger: hex(0xc5332e), DangerSoft: hex(0xfdeceb), Warning: hex(0xa16207), WarningSoft: hex(0xfdf3d9),
	Success: hex(0x1a7f4b), SuccessSoft: hex(0xe2f5ea),
}

// Dark is the palette of the dark theme.
var Dark = &Palette{
	Paper: hex(0x13181e), Panel: hex(0x1a2028), Surface: hex(0x222a34), Sunken: hex(0x2a333f),
	Hairline: hex(0x2f3945), Border: hex(0x566475), Wire: hex(0x8492a3), Muted: hex(0x9aa8b8), Ink: hex(0xe6ebf1),
	Accent: hex(0x4cc2e0), AccentSoft: hex(0x173a47), OnAccent: hex(0x0b1a20),
	Danger: hex(0xff8078), DangerSoft: hex(0x432426), Warning: hex(0xeab54e), WarningSoft: hex(0x3d321a),
	Success: hex(0x5fd095), SuccessSoft: hex(0x183a2b),
}

func hex(v uint32) color.RGBA { return color.RGBA{uint8(v >> 16), uint8(v >> 8), uint8(v), 255} }

// Resolve returns the colour of a role, faded towards the paper if dim.
func (p *Palette) Resolve(role Color, dim bool) color.RGBA {
	c := p[role]
	if !dim || role == None {
		return c
	}
	fade := func(v, paper uint8) uint8 { return uint8((int(v)*3 + int(paper)*7) / 10) }
	return color.RGBA{fade(c.R, p[Paper].R), fade(c.G, p[Paper].G), fade(c.B, p[Paper].B), 255}
}
