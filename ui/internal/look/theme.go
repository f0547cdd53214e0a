// Package look holds the window's theme and the small widgets that every panel is made of.
package look

import (
	"fmt"
	"image/color"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"millrace/assets"
	"millrace/internal/draw"
	"millrace/internal/draw/svg"
)

// Theme is the light or the dark look, made from a diagram palette.
type Theme struct{ Palette *draw.Palette }

// Palette returns the colours of the theme in use.
func Palette() *draw.Palette {
	if t, ok := fyne.CurrentApp().Settings().Theme().(Theme); ok {
		return t.Palette
	}
	return draw.Light
}

// Color returns a role's colour in the theme in use.
func Color(role draw.Color) color.Color { return Palette()[role] }

var roles = map[fyne.ThemeColorName]draw.Color{
	theme.ColorNameBackground: draw.Panel, theme.ColorNameButton: draw.Sunken, theme.ColorNameDisabledButton: draw.Sunken,
	theme.ColorNameDisabled: draw.Border, theme.ColorNamePlaceHolder: draw.Wire,
	theme.ColorNameHeaderBackground: draw.Panel, theme.ColorNameInputBackground: draw.Surface, theme.ColorNameInputBorder: draw.None,
	theme.ColorNameMenuBackground: draw.Sunken, theme.ColorNameOverlayBackground: draw.Surface, theme.ColorNameSeparator: draw.Hairline,
	theme.ColorNamePrimary: draw.Accent, theme.ColorNameHyperlink: draw.Accent, theme.ColorNameForegroundOnPrimary: draw.OnAccent,
	theme.ColorNameError: draw.Danger, theme.ColorNameForegroundOnError: draw.OnAccent,
	theme.ColorNameWarning: draw.Warning, theme.ColorNameForegroundOnWarning: draw.OnAccent,
	theme.ColorNameSuccess: draw.Success, theme.ColorNameForegroundOnSuccess: draw.OnAccent,
	theme.ColorNameScrollBarBackground: draw.None, theme.ColorNameForeground: draw.Ink,
}

// Color implements fyne.Theme.
func (t Theme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	if role, ok := roles[name]; ok && role == draw.None {
		return color.Transparent // the only clear colour that Fyne does not spend time on
	} else if ok {
		return t.Palette[role]
	}
	veil := func(role draw.Color, alpha uint8) color.Color {
		c := t.Palette[role]
		return color.NRGBA{c.R, c.G, c.B, alpha}
	}
	switch name {
	case theme.ColorNameHover:
		return veil(draw.Ink, 16)
	case theme.ColorNamePressed:
		return veil(draw.Ink, 36)
	case theme.ColorNameFocus, theme.ColorNameSelection:
		return veil(draw.Accent, 48)
	case theme.ColorNameScrollBar:
		return veil(draw.Wire, 90)
	case theme.ColorNameShadow:
		return color.NRGBA{A: 32}
	}
	if t.Palette == draw.Dark {
		return theme.DefaultTheme().Color(name, theme.VariantDark)
	}
	return theme.DefaultTheme().Color(name, theme.VariantLight)
}

var fonts = map[bool]fyne.Resource{
	false: fyne.NewStaticResource("Inter-Regular.ttf", assets.Font(false)),
	true:  fyne.NewStaticResource("Inter-SemiBold.ttf", assets.Font(true)),
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace || style.Symbol {
		return theme.DefaultTheme().Font(style)
	}
	return fonts[style.Bold]
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource {
	if name == theme.IconNameArrowDropDown {
		return Icon("down", draw.Muted)
	}
	return theme.DefaultTheme().Icon(name)
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText: draw.BodyText, theme.SizeNameCaptionText: draw.SmallText,
	theme.SizeNameSubHeadingText: draw.TitleText, theme.SizeNameHeadingText: 18,
	theme.SizeNameInlineIcon: 16, theme.SizeNameInnerPadding: 7, theme.SizeNameInputRadius: 6,
	theme.SizeNameSelectionRadius: 5, theme.SizeNameScrollBar: 10, theme.SizeNameScrollBarSmall: 3,
	theme.SizeNameModalBlurRadius: 0, theme.SizeNamePopupRadius: 8, theme.SizeNameDialogRadius: 8, theme.SizeNameMenuRadius: 6,
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return theme.DefaultTheme().Size(name)
}

// Icon returns one of our icons, in a colour that follows the theme.
func Icon(name string, role draw.Color) fyne.Resource { return icon{name, role} }

type icon struct {
	name string
	role draw.Color
}

// Name holds the colour because Fyne caches pictures by name.
func (i icon) Name() string { return fmt.Sprintf("%s-%x.svg", i.name, Palette()[i.role]) }

// pictures keeps each icon's file by its name, since Fyne asks for it at every refresh.
var pictures sync.Map

func (i icon) Content() []byte {
	picture, ok := pictures.Load(i.Name())
	if !ok {
		picture = svg.Icon(i.name, Palette(), i.role)
		pictures.Store(i.Name(), picture)
	}
	return picture.([]byte)
}
