package refactor

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/compile"
	"millrace/internal/draw"
	"millrace/internal/drift"
	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// drifts lists how the stores differ from their data, and looks again after each repair.
type drifts struct {
	shell  *shell.Shell
	list   *fyne.Container
	worker shell.Worker
}

func showDrift(s *shell.Shell) {
	d := &drifts{shell: s, list: look.Column(8)}
	s.Ask("The stores and their data", look.Sized(680, 340, container.NewVScroll(d.list)), shell.Answer{Label: "Close", Do: d.worker.Cancel})
	d.refresh()
}

func (d *drifts) refresh() {
	scenario, options := d.shell.Scenario(), compile.Options{Sources: d.shell.Sources}
	show(d.list, paragraph("Reading the stores…", draw.Muted))
	d.worker.Start(func(ctx context.Context) func() {
		findings, err := drift.Find(ctx, scenario, options)
		return func() {
			switch {
			case err != nil:
				show(d.list, paragraph(look.Sentence(err.Error()), draw.Danger))
			case len(findings) == 0:
				show(d.list, look.Sized(660, 300, look.Empty("ok", "Every declared store matches its data.")))
			default:
				show(d.list, d.lines(scenario, findings)...)
			}
		}
	})
}

func (d *drifts) lines(scenario *model.Scenario, findings []drift.Finding) (lines []fyne.CanvasObject) {
	for i, finding := range findings {
		if i > 0 {
			lines = append(lines, look.Rule())
		}
		severity := model.Warning
		if finding.Breaks() {
			severity = model.Error
		}
		lines = append(lines, look.Row(8, look.Symbol(look.Severity(severity)), look.Grow(paragraph(edit.Name(scenario, finding.Store)+": "+finding.Message+".", draw.Ink))))
		for _, repair := range finding.Repairs {
			button := look.NewButton("", repair.Title, func() {
				if d.shell.Scenario() == scenario { // else the file was reloaded meanwhile
					d.shell.Apply(repair.Scenario)
				}
				d.refresh()
			}).As(look.Outlined)
			lines = append(lines, look.Pad(26, 0, look.Row(10, container.NewCenter(button), look.Grow(paragraph(repair.Impact, draw.Muted)))))
		}
	}
	return lines
}
