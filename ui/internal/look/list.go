package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// MenuUnder opens a menu under an object.
func MenuUnder(o fyne.CanvasObject, items []*fyne.MenuItem) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(o); c != nil && len(items) > 0 {
		menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), c)
		menu.ShowAtRelativePosition(fyne.NewPos(0, o.Size().Height+2), o)
		menu.Resize(menu.Size().Max(fyne.NewSize(o.Size().Width, 0)))
	}
}

// Dense closes the gaps between the rows of a list whose rows light themselves, and drops its shadows.
func Dense(list fyne.CanvasObject) fyne.CanvasObject {
	return container.NewThemeOverride(list, dense{})
}

type dense struct{ Theme }

func (dense) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == theme.ColorNameHover || name == theme.ColorNameSelection || name == theme.ColorNameShadow {
		return color.Transparent
	}
	return Theme{Palette()}.Color(name, variant)
}

func (d dense) Size(name fyne.ThemeSizeName) float32 {
	if name == theme.SizeNamePadding {
		return 0
	}
	return d.Theme.Size(name)
}
