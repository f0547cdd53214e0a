package metricspanel

import (
	"testing"

	"millrace/internal/draw"
	"millrace/internal/measure"
)

func TestAChangeShowsItsDirectionAndItsVerdict(t *testing.T) {
	count, ratio := measure.Measure{}, measure.Measure{Ratio: true}
	for _, c := range []struct {
		measure     measure.Measure
		before, now float64
		text        string
		color       draw.Color
	}{
		{count, 34, 24, "−10", draw.Success},
		{count, 3, 4.5, "+1.5", draw.Warning},
		{ratio, 0.16, 0.19, "+0.03", draw.Success},
		{ratio, 0.161, 0.162, "", draw.Muted},
	} {
		if text, color := describeChange(c.measure, c.before, c.now); text != c.text || color != c.color {
			t.Errorf("from %v to %v reads %q in colour %d, want %q in %d", c.before, c.now, text, color, c.text, c.color)
		}
	}
}
