// Package ui is Millrace's window.
package ui

import (
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"millrace/assets"
	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/document"
	"millrace/ui/internal/frame"
	"millrace/ui/internal/shell"
)

const appID = "org.millrace.designer"

// Show opens the window on a scenario file, or on the first bundled example if path is empty,
// and returns when it closes. It fails if there is no display or the file cannot be read.
func Show(path string) error {
	scenario, err := open(path)
	if err != nil {
		return err
	}
	// A plain build does not carry FyneApp.toml.
	app.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: "Millrace", Migrations: map[string]bool{"fyneDo": true},
		Icon: fyne.NewStaticResource("millrace.png", assets.AppIcon()),
	})
	if cache, err := os.UserCacheDir(); err == nil {
		_ = os.MkdirAll(cache, 0o700) // Fyne complains of a new account that has none, but does without
	}
	application := app.NewWithID(appID)
	frame.ApplyTheme()
	window, prefs := application.NewWindow("Millrace"), application.Preferences()
	var arranged frame.Frame
	s := shell.New(window, &arranged)
	shell.OnFault = func() { s.Notify("A fault in Millrace kept a view from updating. Your design is unharmed.") }
	file := document.Install(s)
	for _, install := range parts {
		install(s)
	}
	arranged.Arrange(s)
	window.Resize(fyne.NewSize(float32(prefs.FloatWithFallback("width", 1280)), float32(prefs.FloatWithFallback("height", 720))))
	window.SetOnClosed(func() {
		prefs.SetFloat("width", float64(window.Canvas().Size().Width))
		prefs.SetFloat("height", float64(window.Canvas().Size().Height))
	})
	window.SetMaster()
	application.Lifecycle().SetOnStarted(func() { file.Show(scenario) })
	window.ShowAndRun()
	return nil
}

func open(path string) (*model.Scenario, error) {
	if path != "" {
		scenario, err := model.Open(path)
		if err != nil {
			return nil, err
		}
		return scenario, checkDisplay()
	}
	if err := checkDisplay(); err != nil {
		return nil, err
	}
	if scenario, err := document.Example(assets.Examples()[0].Name); err == nil {
		return scenario, nil
	}
	return edit.Blank(), nil // with nowhere to put the example, the window is still of use
}
