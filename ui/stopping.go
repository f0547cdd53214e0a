package ui

import "fyne.io/fyne/v2"

// stopHooks is the part of Fyne's lifecycle that saves the preferences on quitting.
type stopHooks interface {
	OnStopped() func()
	SetOnStoppedHookExecuted(func())
}

// showAndRun shows the window until the program quits. Fyne 2.8 sends its last hook to the event loop just as
// that closes, and now and then waits for it for ever; so the hook is taken away, and called here afterwards.
func showAndRun(app fyne.App, window fyne.Window) {
	if hooks, ok := app.Lifecycle().(stopHooks); ok && hooks.OnStopped() != nil {
		defer hooks.OnStopped()()
		hooks.SetOnStoppedHookExecuted(nil)
	}
	window.ShowAndRun()
}
