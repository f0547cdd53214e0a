package exchange

import (
	"millrace/internal/edit"
	"millrace/internal/exchange/build"
	"millrace/internal/views/design"
	"millrace/model"
)

// extents measures the shapes as the Design view draws them, so that no annotation covers a neighbour.
func extents(scenario *model.Scenario) map[string]build.Extent {
	sheets := edit.Keys(scenario.Root().Get("processes"))
	if edit.HasControl(scenario) {
		sheets = append(sheets, edit.Levels(scenario)...)
	}
	measured := map[string]build.Extent{}
	for _, sheet := range sheets {
		for _, node := range design.Read(scenario, sheet, true).Nodes {
			bounds := node.Bounds()
			measured[node.ID] = build.Extent{Above: int(node.Center.Y - bounds.Y), Below: int(bounds.Bottom() - node.Center.Y)}
		}
	}
	return measured
}
