package frame

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"millrace/internal/draw"
	"millrace/ui/internal/look"
)

const themePreference = "theme"

// ApplyTheme sets the theme that the user chose last, or else the system's.
func ApplyTheme() {
	app, palette := fyne.CurrentApp(), draw.Light
	chosen := app.Preferences().String(themePreference)
	if chosen == "dark" || chosen == "" && app.Settings().ThemeVariant() == theme.VariantDark {
		palette = draw.Dark
	}
	app.Settings().SetTheme(look.Theme{Palette: palette})
}

// toggleTheme changes between the light and the dark theme, and remembers the choice.
func toggleTheme() {
	next := "dark"
	if look.Palette() == draw.Dark {
		next = "light"
	}
	fyne.CurrentApp().Preferences().SetString(themePreference, next)
	ApplyTheme()
}
