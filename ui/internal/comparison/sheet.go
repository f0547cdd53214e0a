package comparison

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/compare"
	"millrace/internal/draw"
	"millrace/internal/measure"
	"millrace/internal/words"
	"millrace/ui/internal/look"
)

const (
	nameWidth = 250
	// mostChanges is how many changes get a line. The export has them all.
	mostChanges = 100
)

// sheet shows the measures side by side, and then how the last design differs from each of the others.
func sheet(sides []side, verdict string) fyne.CanvasObject {
	var heads []fyne.CanvasObject
	for _, s := range sides {
		heads = append(heads, look.NewText(s.report.Name, look.Bold, draw.Ink, look.Elided))
	}
	content := look.Column(0, tableRow(look.Heading("Measure"), heads))
	if verdict != "" {
		banner := container.NewStack(look.NewFill(draw.AccentSoft, draw.None, 8), look.Pad(12, 8, look.NewText(verdict, look.Body, draw.Ink, look.Wrapped)))
		content.Objects = slices.Insert(content.Objects, 0, fyne.CanvasObject(banner), fyne.CanvasObject(look.Sized(0, 8, look.Row(0))))
	}
	isRanked := !slices.ContainsFunc(sides, func(s side) bool { return s.faulty })
	measures := measure.Architecture
	if !slices.ContainsFunc(sides, func(s side) bool { return s.report.Processes == nil }) { // rules have no tasks to count
		measures = slices.Concat(measures, measure.Counts)
	}
	for i, m := range measures {
		values := make([]float64, len(sides))
		for j, s := range sides {
			values[j] = s.figure(i)
		}
		if isCount := i >= len(measure.Architecture); !isCount || slices.Min(values) != slices.Max(values) {
			content.Objects = append(content.Objects, look.Rule(), figures(m, values, isRanked && !isCount))
		}
	}
	content.Objects = append(content.Objects, externalLines(sides, verdict == "")...)
	for _, s := range sides {
		if s.faulty {
			content.Add(look.Pad(0, 4, look.NewText(s.report.Name+": the design has errors, so its figures are incomplete.", look.Small, draw.Warning, look.Wrapped)))
		}
	}
	for _, s := range sides[:len(sides)-1] {
		if s.scenario != nil {
			content.Objects = append(content.Objects, changeLines(s)...)
		}
	}
	return content
}

// figure returns an overall measure or, past those, a count summed over the processes.
func (s side) figure(at int) (sum float64) {
	if at < len(measure.Architecture) {
		return s.report.Overall.Values()[at]
	}
	for _, process := range s.report.Processes {
		sum += process.Values()[at-len(measure.Architecture)]
	}
	return sum
}

func tableRow(name fyne.CanvasObject, cells []fyne.CanvasObject) fyne.CanvasObject {
	return look.Row(8, look.Sized(nameWidth, 26, name), look.Grow(container.NewGridWithColumns(len(cells), cells...)))
}

func figures(m measure.Measure, values []float64, isRanked bool) fyne.CanvasObject {
	var cells []fyne.CanvasObject
	for _, value := range values {
		isBest := isRanked && !slices.ContainsFunc(values, func(other float64) bool { return m.IsBetter(other, value) }) &&
			slices.ContainsFunc(values, func(other float64) bool { return m.Format(other) != m.Format(value) })
		cell := look.NewText(m.Format(value), look.Body, draw.Ink, look.Elided)
		if isBest {
			cell = look.NewText(m.Format(value)+"  best", look.Bold, draw.Success, look.Elided)
		}
		cells = append(cells, cell)
	}
	return tableRow(look.NewText(m.Title, look.Body, draw.Ink, look.Elided), cells)
}

var colorOf = map[compare.How]draw.Color{compare.Added: draw.Success, compare.Removed: draw.Danger, compare.Changed: draw.Warning}

func changeLines(s side) []fyne.CanvasObject {
	lines := []fyne.CanvasObject{look.Sized(0, 14, look.Row(0)), look.Sized(0, 26, look.Heading("From "+s.report.Name+" to Now"))}
	for _, c := range s.changes[:min(len(s.changes), mostChanges)] {
		name := look.Row(8, look.Sized(62, 0, look.NewText(string(c.How), look.SmallBold, colorOf[c.How], look.Natural)), look.Grow(look.NewText(c.Label, look.Body, draw.Ink, look.Elided)))
		detail := c.Kind
		if c.Settings != nil {
			detail = c.Detail("\n")
		}
		lines = append(lines, look.Rule(), tableRow(name, []fyne.CanvasObject{look.Pad(0, 4, look.NewText(detail, look.Small, draw.Ink, look.Wrapped))}))
	}
	switch more := len(s.changes) - mostChanges; {
	case len(s.changes) == 0:
		lines = append(lines, look.NewText("The tasks and stores are the same.", look.Body, draw.Muted, look.Natural))
	case more > 0:
		lines = append(lines, look.NewText("The export lists "+words.Count(more, "more change")+".", look.Body, draw.Muted, look.Natural))
	}
	return lines
}
